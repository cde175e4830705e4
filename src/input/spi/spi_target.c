#include "input/spi/spi_target.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/hotplug.h"
#include "base/spidev.h"
#include "input/spi/spi_reader.h"

struct spi_target {
	sd_event *loop;
	const char *path;
	int mode;
	enum raybox_port port;
	struct spi_source *source;
	struct hotplug *hotplug;
	sd_event_source *words;
	struct spi_reader *reader; /* NULL unless the device is open */
	bool is_master;
	bool read_failed; /* so opening it again proves nothing */
};

static size_t word_bytes(const struct spi_target *target)
{
	return target->port == RAYBOX_PORT_POV ? RAYBOX_POV_BYTES : RAYBOX_REGISTER_BYTES;
}

static void close_device(struct spi_target *target)
{
	target->words = sd_event_source_disable_unref(target->words);
	spi_reader_free(target->reader);
	target->reader = NULL;
}

static void fail(struct spi_target *target, int error)
{
	struct device_state *state = &target->source->state;

	close_device(target);
	target->is_master = error == -EMEDIUMTYPE;
	if (target->is_master)
		device_state_set(state, PRESENCE_BLOCKED,
				 "%s is a master; only a target can receive (see beamd's spi.md)",
				 target->path);
	else
		spidev_report_failure(target->path, error, state);
	target->read_failed = state->presence == PRESENCE_BLOCKED;
	hotplug_keep_trying(target->hotplug, !target->is_master);
}

static void report_present(struct spi_target *target)
{
	target->read_failed = false;
	hotplug_keep_trying(target->hotplug, false);
	device_state_set(&target->source->state, PRESENCE_PRESENT, "%s, mode %d", target->path,
			 target->mode);
}

static int on_words(sd_event_source *source, int fd, uint32_t events, void *user)
{
	struct spi_target *target = user;
	struct spi_batch batch;

	spi_reader_collect(target->reader, &batch);
	target->source->counts.dropped += batch.overrun;
	for (size_t i = 0; i < batch.count; i++)
		spi_source_deliver(target->source, target->port, batch.words[i],
				   word_bytes(target) * 8);
	if (batch.error < 0)
		fail(target, batch.error);
	return 0;
}

static bool kernel_calls_it_target(int fd)
{
	struct stat node;
	sd_device *device = NULL;
	const char *path;
	bool is_target = fstat(fd, &node) == 0 &&
			 sd_device_new_from_stat_rdev(&device, &node) >= 0 &&
			 sd_device_get_syspath(device, &path) >= 0 && strstr(path, "/spi_slave/");

	sd_device_unref(device);
	return is_target;
}

static int start_reading(struct spi_target *target, int fd)
{
	int error = spi_reader_new(fd, word_bytes(target), !kernel_calls_it_target(fd),
				   &target->reader);

	if (error < 0)
		return error;
	return sd_event_add_io(target->loop, &target->words, spi_reader_fd(target->reader), EPOLLIN,
			       on_words, target);
}

static void probe(void *user, sd_device *device)
{
	struct spi_target *target = user;
	struct device_state *state = &target->source->state;

	/* A read that has lasted from one retry to the next is working. */
	if (target->reader && !device)
		report_present(target);
	/* Each try clocks a master's bus, so only a udev event is worth another. */
	if (target->reader || (target->is_master && !device))
		return;
	target->is_master = false;

	int fd = spidev_open(target->path, target->mode, 0, state);
	hotplug_keep_trying(target->hotplug, state->presence == PRESENCE_BLOCKED);
	if (fd < 0)
		return;

	int error = start_reading(target, fd);
	if (error < 0)
		fail(target, error);
	else if (!target->read_failed)
		report_present(target);
}

int spi_target_new(sd_event *loop, const char *path, int mode, enum raybox_port port,
		   struct spi_source *source, struct spi_target **result)
{
	struct spi_target *target = *result = malloc(sizeof(*target));

	if (!target)
		return -ENOMEM;
	*target = (struct spi_target){
		.loop = loop, .path = path, .mode = mode, .port = port, .source = source};

	int error = hotplug_new(loop, "spidev", probe, target, &target->hotplug);
	if (error >= 0)
		probe(target, NULL);
	return error;
}

void spi_target_free(struct spi_target *target)
{
	if (!target)
		return;
	close_device(target);
	hotplug_free(target->hotplug);
	free(target);
}
