#include "input/spi/spi_in.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/text_file.h"
#include "input/spi/spi_gpio.h"
#include "input/spi/spi_target.h"
#include "input/spi/virtual_spi.h"

#define VIRTUAL_ABSENT "beamd-spidev.service is not running"

struct spi_in {
	struct spi_in_settings settings;
	struct spi_source target_sources[RAYBOX_PORTS], gpio_source, virtual_source;
	struct spi_target *targets[RAYBOX_PORTS];
	struct spi_gpio *gpio;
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

int spi_in_new(sd_event *loop, const struct spi_in_settings *settings, struct command_sink sink,
	       struct spi_in **result)
{
	struct spi_in *in = *result = malloc(sizeof(*in));

	if (!in)
		return -ENOMEM;
	*in = (struct spi_in){
		.settings = *settings,
		.target_sources[RAYBOX_PORT_POV] = {.state.name = "spi-target", .sink = sink},
		.target_sources[RAYBOX_PORT_REGISTERS] = {.state.name = "spi-register-target",
							  .sink = sink},
		.gpio_source = {.state.name = "spi-gpio", .sink = sink},
		.virtual_source.state = {"spi-virtual", PRESENCE_ABSENT, VIRTUAL_ABSENT},
	};
	probe_virtual(NULL, NULL, &in->virtual_source.state);
	/* Unlike hotplug, this never has to poll. If it fails, only the events are late. */
	(void)sd_event_add_inotify(loop, &in->dev_watch, "/dev", IN_CREATE | IN_DELETE,
				   probe_virtual, &in->virtual_source.state);

	int error = 0;
	for (int port = 0; port < RAYBOX_PORTS && error >= 0; port++) {
		const char *path = port == RAYBOX_PORT_POV ? in->settings.target
							   : in->settings.register_target;

		if (*path)
			error = spi_target_new(loop, path, settings->mode, port,
					       &in->target_sources[port], &in->targets[port]);
	}
	if (error >= 0 && settings->sclk != GPIO_NONE)
		error = spi_gpio_new(loop, settings, &in->gpio_source, &in->gpio);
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

	struct spi_source *source = &in->virtual_source;
	probe_virtual(NULL, NULL, &source->state);
	source->counts = (struct word_counts){0};
	if (source->state.presence == PRESENCE_PRESENT)
		small_file_read(VIRTUAL_SPI_COUNTS, &source->counts, sizeof(source->counts));
	spi_source_report(source, devices);
}
