#include "input/spi/spi_in.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "input/spi/spi_gpio.h"
#include "input/spi/spi_target.h"
#include "input/spi/virtual_spi.h"

#define VIRTUAL_ABSENT "beamd-spidev.service is not running"

struct spi_in {
	struct spi_in_settings settings;
	struct spi_source target_sources[RAYBOX_PORTS], gpio_source;
	struct spi_target *targets[RAYBOX_PORTS];
	struct spi_gpio *gpio;
	struct device_state virtual_state;
	sd_event_source *dev_watch;
};

static int probe_virtual(sd_event_source *watch, const struct inotify_event *event, void *user)
{
	struct device_state *state = user;
	struct stat node;

	if (stat(VIRTUAL_SPI_BUS "0", &node) == 0 && S_ISCHR(node.st_mode))
		device_state_set(state, PRESENCE_PRESENT,
				 VIRTUAL_SPI_BUS "0 and " VIRTUAL_SPI_BUS "1");
	else
		device_state_set(state, PRESENCE_ABSENT, VIRTUAL_ABSENT);
	return 0;
}

static void report_virtual(struct device_state *state, json_t *devices)
{
	probe_virtual(NULL, NULL, state);

	struct spi_source source = {.state = *state};
	int fd = state->presence == PRESENCE_PRESENT
			 ? open(VIRTUAL_SPI_COUNTS, O_RDONLY | O_CLOEXEC)
			 : -1;

	if (fd >= 0) {
		if (read(fd, &source.counts, sizeof(source.counts)) != sizeof(source.counts))
			source.counts = (struct word_counts){0};
		close(fd);
	}
	spi_source_report(&source, devices);
}

static int start_target(struct spi_in *in, sd_event *loop, enum raybox_port port, const char *path)
{
	if (!*path)
		return 0;
	return spi_target_new(loop, path, in->settings.mode, port, &in->target_sources[port],
			      &in->targets[port]);
}

static int start_gpio(struct spi_in *in, sd_event *loop)
{
	const struct spi_in_settings *settings = &in->settings;

	if (settings->sclk == GPIO_NONE || settings->mosi == GPIO_NONE ||
	    (settings->select == GPIO_NONE && settings->register_select == GPIO_NONE))
		return 0;
	return spi_gpio_new(loop, settings, &in->gpio_source, &in->gpio);
}

int spi_in_new(sd_event *loop, const struct spi_in_settings *settings, struct command_sink sink,
	       struct spi_in **result)
{
	struct spi_in *in = malloc(sizeof(*in));

	if (!in)
		return -ENOMEM;
	*in = (struct spi_in){
		.settings = *settings,
		.target_sources[RAYBOX_PORT_POV] = {.state.name = "spi-target", .sink = sink},
		.target_sources[RAYBOX_PORT_REGISTERS] = {.state.name = "spi-register-target",
							  .sink = sink},
		.gpio_source = {.state.name = "spi-gpio", .sink = sink},
		.virtual_state = {"spi-virtual", PRESENCE_ABSENT, VIRTUAL_ABSENT},
	};
	probe_virtual(NULL, NULL, &in->virtual_state);
	/* Unlike hotplug, this never has to poll. If it fails, only the events are late. */
	(void)sd_event_add_inotify(loop, &in->dev_watch, "/dev", IN_CREATE | IN_DELETE,
				   probe_virtual, &in->virtual_state);

	int error = start_target(in, loop, RAYBOX_PORT_POV, in->settings.target);
	if (error >= 0)
		error = start_target(in, loop, RAYBOX_PORT_REGISTERS, in->settings.register_target);
	if (error >= 0)
		error = start_gpio(in, loop);
	if (error < 0)
		spi_in_free(in);
	else
		*result = in;
	return error;
}

void spi_in_free(struct spi_in *in)
{
	if (!in)
		return;
	sd_event_source_disable_unref(in->dev_watch);
	spi_gpio_free(in->gpio);
	for (int port = 0; port < RAYBOX_PORTS; port++)
		spi_target_free(in->targets[port]);
	free(in);
}

void spi_in_report(struct spi_in *in, json_t *devices)
{
	for (int port = 0; port < RAYBOX_PORTS; port++)
		spi_source_report(&in->target_sources[port], devices);
	spi_source_report(&in->gpio_source, devices);
	report_virtual(&in->virtual_state, devices);
}
