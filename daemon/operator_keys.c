#include "operator_keys.h"

#include <inttypes.h>
#include <linux/input-event-codes.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "base/log.h"
#include "video/files/still_file.h"
#include "video/painter.h"

/* As it stands in the window, under a name that no earlier picture has. */
static void save_picture(struct kiosk *kiosk, const struct display_settings *settings)
{
	struct orientation orientation = {settings->quarter_turns, settings->upright != UPRIGHT_NO};
	struct picture picture = stage_picture(&kiosk->stage);
	struct layout layout = layout_of_picture(&picture, orientation.upright);
	int width = orientation.quarter_turns % 2 ? layout.height : layout.width;
	struct surface surface = {malloc(VGA_PIXELS), (size_t)width, width, VGA_PIXELS / width,
				  PIXEL_COLOUR};
	struct problem problem = {"out of memory"};
	char name[64];

	snprintf(name, sizeof(name), "beamd-%lld-%" PRIu64 ".png", (long long)time(NULL),
		 kiosk->frame);
	if (surface.pixels)
		paint(&surface, orientation, &picture);
	if (surface.pixels && still_file_write(name, &surface, ORDER_BBGGRR, &problem) == 0)
		log_info("saved %s", name);
	else
		log_error("%s", problem.text);
	free(surface.pixels);
}

bool operator_key(sd_event *loop, struct frame_loop *frames,
		  const struct display_settings *settings, unsigned code, bool down)
{
	struct problem unused;

	if (down && code == KEY_P) {
		save_picture(frame_loop_kiosk(frames), settings);
	} else if (down && code == KEY_ESC) {
		frame_loop_sink(frames).take(frames, &(struct command){.kind = COMMAND_RESET},
					     ORIGIN_VISITOR, "the Esc key", &unused);
	} else if (down && code == KEY_Q) {
		sd_event_exit(loop, 0);
	}
	return code == KEY_P || code == KEY_ESC || code == KEY_Q;
}
