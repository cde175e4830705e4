/*
 * Usage: link-rate SECONDS [SERIAL]. For tests/vm/bench_link.py: gives the wired link, or that
 * board, new views as fast as it will take them, and prints its counters as JSON.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "link/board.h"
#include "link/wired.h"

static struct wired *wired;
static struct board *board;

static json_t *report(const char *name)
{
	json_t *devices = json_object();

	wired_report(wired, devices);
	board_report(board, devices);

	json_t *device = json_incref(json_object_get(devices, name));
	json_decref(devices);
	return device;
}

static bool board_is_present(void)
{
	json_t *device = report("board");
	bool present = strcmp(json_string_value(json_object_get(device, "state")), "present") == 0;

	json_decref(device);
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
	sd_event *loop;

	if (on_board)
		snprintf(settings.board, sizeof(settings.board), "%s", argv[2]);
	else
		snprintf(settings.pov, sizeof(settings.pov), "/dev/spidev0.0");
	if (argc < 2 || sd_event_default(&loop) < 0 || wired_new(loop, &settings, &wired) < 0 ||
	    board_new(loop, settings.board, &board) < 0)
		return 1;
	while (on_board && !board_is_present())
		sd_event_run(loop, US_PER_S);

	uint64_t end_ns = clock_now_ns() + strtoull(argv[1], NULL, 10) * NS_PER_S;
	while (clock_now_ns() < end_ns) {
		/* More views than a board's backlog, so that it always has a reply to wait for. */
		for (int i = 0; i < 8; i++) {
			view.registers.pov.player_x =
				(view.registers.pov.player_x + 1) & RAYBOX_PLAYER_MAX;
			wired_show(wired, &view);
			board_show(board, &view);
		}
		sd_event_run(loop, on_board ? US_PER_S : 0);
	}

	json_t *device = report(on_board ? "board" : "chip");
	json_dumpf(device, stdout, 0);
	json_decref(device);
	board_free(board);
	wired_free(wired);
	sd_event_unref(loop);
	return 0;
}
