#include "operator_keys.h"

#include <inttypes.h>
#include <linux/input-event-codes.h>
#include <stdio.h>
#include <time.h>

#include "base/log.h"
#include "video/files/still_file.h"

/* As it stands in the window, under a name that no earlier picture has. */
static void save_picture(struct kiosk *kiosk, struct screen_layout *screen,
			 const struct display *display)
{
	const struct surface *surface = screen_layout_capture(screen, display, kiosk, true);
	struct problem problem = {"out of memory"};
	char name[64];

	snprintf(name, sizeof(name), "beamd-%lld-%" PRIu64 ".png", (long long)time(NULL),
		 kiosk->frame);
	if (surface->width && still_file_write(name, surface, ORDER_BBGGRR, &problem) == 0)
		log_info("saved %s", name);
	else
		log_error("%s", problem.text);
}

bool operator_key(sd_event *loop, struct frame_loop *frames, struct screen_layout *screen,
		  const struct display *display, unsigned code, bool down)
{
	struct problem unused;

	if (down && code == KEY_P) {
		save_picture(frame_loop_kiosk(frames), screen, display);
	} else if (down && code == KEY_ESC) {
		frame_loop_sink(frames).take(frames, &(struct command){.kind = COMMAND_RESET},
					     ORIGIN_VISITOR, "the Esc key", &unused);
	} else if (down && code == KEY_Q) {
		sd_event_exit(loop, 0);
	}
	return code == KEY_P || code == KEY_ESC || code == KEY_Q;
}
