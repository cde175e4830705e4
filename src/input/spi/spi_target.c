/*
 * Keeping in step with the master.
 *
 * A slave's read ends when it has its bytes, not when the select rises, and nothing tells how many
 * it has so far. The bytes of a short write, or the tail of a long one, therefore sit unseen in the
 * read and would become the head of the next word. The only cure is to abandon the read, which is
 * safe only while the master is silent. So the read is restarted after each PAUSE_NS without a
 * word, and a master that writes more often is never disturbed:
 *
 *   0 ms  word     40 ms  3 stray bytes     93 ms  restart drops them     150 ms  word, intact
 *
 * The kernel logs each restart, and a write that meets one is lost, so after LIVELY_NS they slow to
 * one a second. Any slower, and stray bytes would tear a word that came long after them.
 */
#include "input/spi/spi_target.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/clock.h"
#include "base/hotplug.h"
#include "base/spidev.h"
#include "base/timer.h"
#include "input/spi/spi_reader.h"

/* Its multiples miss the round periods at which slow masters write. */
#define PAUSE_NS (93 * NS_PER_MS)
#define LIVELY_NS (2 * NS_PER_S)

struct spi_target {
	sd_event *loop;
	const char *path;
	int mode;
	enum raybox_port port;
	struct spi_source *source;
	struct hotplug *hotplug;
	sd_event_source *pause, *words;
	struct spi_reader *reader; /* NULL unless the device is open */
	uint64_t heard_ns;         /* the last word, or the opening */
	bool on_trial;             /* until a wait or a real word shows that it is not a master */
	bool is_master;
	bool read_failed; /* so opening it again proves nothing */
};

static size_t word_bytes(const struct spi_target *target)
{
	return target->port == RAYBOX_PORT_POV ? RAYBOX_POV_BYTES : RAYBOX_REGISTER_BYTES;
}

static void close_device(struct spi_target *target)
{
	timer_stop(target->pause);
	target->words = sd_event_source_disable_unref(target->words);
	spi_reader_free(target->reader);
	target->reader = NULL;
}

static void fail(struct spi_target *target, int error)
{
	close_device(target);
	spidev_report_failure(target->path, error, &target->source->state);
	target->read_failed = target->source->state.presence == PRESENCE_BLOCKED;
	hotplug_keep_trying(target->hotplug, true);
}

static void report_present(struct spi_target *target)
{
	target->read_failed = false;
	device_state_set(&target->source->state, PRESENCE_PRESENT, "%s, mode %d", target->path,
			 target->mode);
}

/* A master's reads return at once with the idle level of MISO, and would never stop. */
static bool reads_like_master(const struct spi_target *target, const uint8_t *word)
{
	return (word[0] == 0 || word[0] == UINT8_MAX) &&
	       memcmp(word, word + 1, word_bytes(target) - 1) == 0;
}

static void refuse_master(struct spi_target *target)
{
	close_device(target);
	target->is_master = true;
	device_state_set(&target->source->state, PRESENCE_BLOCKED,
			 "%s is a master; only a slave can receive (see beamd's spi.md)",
			 target->path);
}

static void note_life(struct spi_target *target)
{
	target->heard_ns = clock_now_ns();
	timer_start_at(target->pause, target->heard_ns + PAUSE_NS);
}

/* Returns whether the reader had anything to say. */
static bool collect(struct spi_target *target)
{
	struct spi_batch batch;

	spi_reader_collect(target->reader, &batch);
	target->on_trial &= !batch.has_waited;
	if (batch.count > 0 && target->on_trial && reads_like_master(target, batch.words[0])) {
		refuse_master(target);
		return true;
	}
	target->on_trial &= batch.count == 0;
	if (target->read_failed && (batch.has_waited || batch.count > 0))
		report_present(target);
	target->source->counts.dropped += batch.overrun;
	for (size_t i = 0; i < batch.count; i++)
		spi_source_deliver(target->source, target->port, batch.words[i],
				   8 * word_bytes(target));
	if (batch.error < 0)
		fail(target, batch.error);
	else if (batch.count > 0)
		note_life(target);
	return batch.error < 0 || batch.count > 0;
}

static int on_words(sd_event_source *source, int fd, uint32_t events, void *user)
{
	collect(user);
	return 0;
}

uint64_t spi_target_next_restart(uint64_t heard_ns, uint64_t now_ns)
{
	uint64_t silent_ns = now_ns - heard_ns;

	if (silent_ns < LIVELY_NS)
		return heard_ns + (silent_ns / PAUSE_NS + 1) * PAUSE_NS;
	/* With the shared chore. */
	return (now_ns / NS_PER_S + 1) * NS_PER_S;
}

static int on_pause(sd_event_source *timer, uint64_t now_us, void *user)
{
	struct spi_target *target = user;

	if (collect(target))
		return 0;
	spi_reader_restart(target->reader);
	timer_start_at(timer, spi_target_next_restart(target->heard_ns, clock_now_ns()));
	return 0;
}

static bool kernel_calls_it_slave(int fd)
{
	struct stat node;
	sd_device *device = NULL;
	const char *path;
	bool slave = fstat(fd, &node) == 0 &&
		     sd_device_new_from_devnum(&device, 'c', node.st_rdev) >= 0 &&
		     sd_device_get_syspath(device, &path) >= 0 && strstr(path, "/spi_slave/");

	sd_device_unref(device);
	return slave;
}

static int start_reading(struct spi_target *target, int fd)
{
	target->on_trial = !kernel_calls_it_slave(fd);

	int error = spi_reader_new(fd, word_bytes(target), &target->reader);
	if (error < 0)
		return error;
	note_life(target);
	return sd_event_add_io(target->loop, &target->words, spi_reader_fd(target->reader), EPOLLIN,
			       on_words, target);
}

static void look(void *user, sd_device *device)
{
	struct spi_target *target = user;
	struct device_state *state = &target->source->state;

	/* Each try clocks a master's bus, so only news of a device is worth another. */
	if (target->reader || (target->is_master && !device))
		return;
	target->is_master = false;

	int fd = spidev_open(target->path, target->mode, 0, state);
	hotplug_keep_trying(target->hotplug, fd < 0 && state->presence == PRESENCE_BLOCKED);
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
	struct spi_target *target = malloc(sizeof(*target));

	if (!target)
		return -ENOMEM;
	*target = (struct spi_target){
		.loop = loop, .path = path, .mode = mode, .port = port, .source = source};

	int error = timer_new(loop, on_pause, target, &target->pause);
	if (error >= 0)
		error = hotplug_new(loop, "spidev", look, target, &target->hotplug);
	if (error < 0) {
		spi_target_free(target);
		return error;
	}
	look(target, NULL);
	*result = target;
	return 0;
}

void spi_target_free(struct spi_target *target)
{
	if (!target)
		return;
	close_device(target);
	hotplug_free(target->hotplug);
	sd_event_source_disable_unref(target->pause);
	free(target);
}
