/*
 * Plays the default playlist through the real kiosk on a simulated clock, and paints it as on a Pi.
 * For each frame it prints what showed, and then calls count_mark(), which count_plugin.c watches.
 */
#include "base/text.h"
#include "scene/compositor.h"
#include "unit/daemon/simulation.h"
#include "video/painter.h"

void count_mark(void);

static _Alignas(LANES_MAX) uint16_t screens[2][VGA_PIXELS];
static struct painter painters[2];

/* It must stay a call, and a single block of code. */
__attribute__((noinline)) void count_mark(void)
{
	__asm__ volatile("");
}

static void show(void)
{
	static const struct controls_present stick = {.has[CONTROL_STICK] = true};
	static struct compositor compositor;
	static int front;
	struct screen_setup setup = {true, .width = VGA_WIDTH, .height = VGA_HEIGHT,
				     .controls = &stick};
	struct layout layout = compositor_layout(&compositor, &kiosk.stage, &setup);
	bool changes = !rect_is_empty(painter_damage(&painters[front], 0, &layout));

	if (changes) {
		front = !front;
		painter_draw(&painters[front], 0, &layout);
	}
	printf("frame %s%s %s\n", kiosk.stage.shown.scene.type->name,
	       kiosk.stage.shown.beam ? "_beam" : "", changes ? "drawn" : "still");
	count_mark();
}

int main(int argc, char **argv)
{
	long long lanes, seconds;

	if (argc != 3 || !text_to_integer(argv[1], 1, LANES_MAX, &lanes) ||
	    !lanes_use((int)lanes) || !text_to_integer(argv[2], 0, 86400, &seconds)) {
		fputs("usage: bench-playlist LANES SECONDS\n", stderr);
		return 2;
	}
	for (int i = 0; i < 2; i++)
		painters[i].surface = (struct surface){screens[i], VGA_WIDTH * sizeof(**screens),
						       VGA_WIDTH, VGA_HEIGHT, PIXEL_XRGB4444};
	config_set_defaults(&config);
	sim_start(NULL);
	sim.on_show = show;
	sim_pass((uint64_t)seconds * NS_PER_S, 0);
	return 0;
}
