/* What spi-link can't show of a target: a controller whose reads fail. */
#include "unit.h"

#include <sys/socket.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/spidev.h"
#include "fake_hotplug.h"
#include "input/spi/spi_target.h"

static int master;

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
static void a_failing_target_stays_blocked_until_a_read_works(void **state)
{
	struct spi_source source = {.state.name = "spi-target"};
	struct spi_target *target;
	sd_event *loop;

	assert_true(sd_event_new(&loop) >= 0);
	assert_int_equal(spi_target_new(loop, "target", 0, RAYBOX_PORT_POV, &source, &target), 0);
	assert_int_equal(source.state.presence, PRESENCE_PRESENT);
	close(master);
	run_until(loop, &source, PRESENCE_BLOCKED);

	fake_hotplug_retry();
	assert_int_equal(source.state.presence, PRESENCE_BLOCKED);
	fake_hotplug_retry();
	assert_int_equal(source.state.presence, PRESENCE_PRESENT);
	spi_target_free(target);
	close(master);
	sd_event_unref(loop);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_failing_target_stays_blocked_until_a_read_works),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
