/*
 * Usage: link-rate SECONDS [SERIAL]. For tests/vm/bench_link.py: gives the wired link, or that
 * board, new views as fast as it will take them, and prints its counters as JSON.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "link/link.h"

static json_t *report(const struct link *link, const char *name)
{
	json_t *devices = json_object();

	link_report(link, devices);

	json_t *device = json_incref(json_object_get(devices, name));
	json_decref(devices);
	return device;
}

static bool board_is_present(const struct link *link)
{
	json_t *board = report(link, "board");
	bool present = strcmp(json_string_value(json_object_get(board, "state")), "present") == 0;

	json_decref(board);
	return present;
}

int main(int argc, char **argv)
{
	struct link_settings settings = {.speed_hz = LINK_SPEED_HZ_DEFAULT,
					 .vblank = GPIO_NONE,
					 .reset = GPIO_NONE,
					 .debug = GPIO_NONE};
	struct link_view view = {.registers = raybox_reset_registers};
	bool on_board = argc > 2;
	struct link *link;
	sd_event *loop;

	if (on_board)
		snprintf(settings.board, sizeof(settings.board), "%s", argv[2]);
	else
		snprintf(settings.pov, sizeof(settings.pov), "/dev/spidev0.0");
	if (argc < 2 || sd_event_default(&loop) < 0 || link_new(loop, &settings, &link) < 0)
		return 1;
	while (on_board && !board_is_present(link))
		sd_event_run(loop, US_PER_S);

	uint64_t end_ns = clock_now_ns() + strtoull(argv[1], NULL, 10) * NS_PER_S;
	while (clock_now_ns() < end_ns) {
		/* More views than a board's backlog, so that it always has a reply to wait for. */
		for (int i = 0; i < 8; i++) {
			view.registers.pov.player_x =
				(view.registers.pov.player_x + 1) & RAYBOX_PLAYER_MAX;
			link_show(link, &view);
		}
		sd_event_run(loop, on_board ? US_PER_S : 0);
	}

	json_t *device = report(link, on_board ? "board" : "chip");
	json_dumpf(device, stdout, 0);
	json_decref(device);
	link_free(link);
	sd_event_unref(loop);
	return 0;
}
