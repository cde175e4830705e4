/* What spi-link can't show of a slave: a controller whose reads fail. */
#include "unit.h"

#include <sys/socket.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/hotplug.h"
#include "base/spidev.h"
#include "input/spi/spi_target.h"

static int master;
static struct hotplug {
	hotplug_handler *handler;
	void *user;
} retry;

int hotplug_new(sd_event *loop, const char *subsystem, hotplug_handler *handler, void *user,
		struct hotplug **result)
{
	retry = (struct hotplug){handler, user};
	*result = &retry;
	return 0;
}

void hotplug_free(struct hotplug *hotplug)
{
}

void hotplug_keep_trying(struct hotplug *hotplug, bool trying)
{
}

int spidev_open(const char *path, int mode, uint32_t speed_hz, struct device_state *state)
{
	int ends[2];

	assert_int_equal(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends), 0);
	master = ends[1];
	return ends[0];
}

void spidev_report_failure(const char *path, int error, struct device_state *state)
{
	state->presence = PRESENCE_BLOCKED;
}

static void run_until(sd_event *loop, const struct spi_source *source, enum presence presence)
{
	while (source->state.presence != presence)
		assert_int_equal(sd_event_run(loop, 60 * US_PER_S), 1);
}

/* Or the log would get two lines at each try. */
static void a_failing_slave_stays_blocked_until_a_read_works(void **state)
{
	struct spi_source source = {.state.name = "spi-target"};
	struct spi_target *target;
	sd_event *loop;

	assert_true(sd_event_new(&loop) >= 0);
	assert_int_equal(spi_target_new(loop, "slave", 0, RAYBOX_PORT_POV, &source, &target), 0);
	assert_int_equal(source.state.presence, PRESENCE_PRESENT);
	close(master);
	run_until(loop, &source, PRESENCE_BLOCKED);

	retry.handler(retry.user, NULL);
	assert_int_equal(source.state.presence, PRESENCE_BLOCKED);
	retry.handler(retry.user, NULL);
	assert_int_equal(source.state.presence, PRESENCE_PRESENT);
	spi_target_free(target);
	close(master);
	sd_event_unref(loop);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_failing_slave_stays_blocked_until_a_read_works),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
