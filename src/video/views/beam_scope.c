/* A square for each clock around the beam, and under it each output pin's level in that clock. */
#include "video/views/beam_parts.h"

enum {
	CELL = 9,
	LEFT = BEAM_MARGIN + 80,
	CELLS = 38,
	CELLS_AHEAD = 5,
	BEAM_CELL = CELLS - CELLS_AHEAD - 1,
	LINES = 4,
	LENS_TOP = BEAM_SCOPE_TOP + 11,
	TRACES_TOP = LENS_TOP + LINES * CELL + 3,
	TRACE_PITCH = 9,
	TRACE_HEIGHT = 7,
};

/* Where the beam was `ago` clocks before now, less than a frame. */
static struct point place_ago(const struct probe *probe, int ago)
{
	int line = probe->chip->timing->horizontal.total;
	int frame = (int)vga_frame_clocks(probe->chip->timing);
	int clock = (probe->beam.y * line + probe->beam.x - ago + frame) % frame;

	return (struct point){clock % line, clock / line};
}

static uint8_t lens_colour(const struct probe *probe, int ago)
{
	struct point place = place_ago(probe, ago);
	enum zone zone =
		zone_crossing(probe_zone_across(probe, place.x), probe_zone_down(probe, place.y));

	return zone == ZONE_VISIBLE ? chip_colour(probe->chip, probe_pins(probe, ago))
				    : zone_colour(zone);
}

static void draw_lens(struct beam_view *view, const struct probe *probe)
{
	int line_clocks = probe->chip->timing->horizontal.total;

	for (int line = 0; line < LINES; line++) {
		int lines_ago = LINES - 1 - line, y = LENS_TOP + line * CELL;

		beam_print(view, BEAM_MARGIN, y + 1,
			   STYLE_SMALL(lines_ago ? INK_GREY : INK_BEAM, TEXT_LEFT), "line %d",
			   place_ago(probe, lines_ago * line_clocks).y);
		for (int cell = 0; cell < (lines_ago ? CELLS : BEAM_CELL + 1); cell++) {
			struct rect square = {LEFT + cell * CELL, y, CELL - 1, CELL - 1};
			uint8_t colour =
				lens_colour(probe, lines_ago * line_clocks + BEAM_CELL - cell);

			/* A dot tells a black pixel from one that is not drawn yet. */
			if (colour == INK_BLACK)
				draw_fill(view->drawing, (struct rect){square.x + 3, y + 3, 2, 2},
					  INK_DARK);
			else
				draw_fill(view->drawing, square, colour);
		}
	}
}

static void draw_level(struct beam_view *view, struct rect stretch, bool high, uint8_t colour)
{
	if (high) {
		draw_fill(view->drawing, stretch, colour >> 1 & INK_DARK);
		draw_fill(view->drawing, (struct rect){stretch.x, stretch.y, stretch.width, 1},
			  colour);
	} else {
		stretch.y += stretch.height - 1;
		stretch.height = 1;
		draw_fill(view->drawing, stretch, colour);
	}
}

static void draw_trace(struct beam_view *view, const struct probe *probe, const struct pin *pin,
		       int y, uint8_t colour)
{
	bool high = false;

	for (int from = 0, to = 0; from <= BEAM_CELL; from = to) {
		high = probe_pins(probe, BEAM_CELL - from) & pin->mask;
		while (to <= BEAM_CELL &&
		       (bool)(probe_pins(probe, BEAM_CELL - to) & pin->mask) == high)
			to++;

		struct rect stretch = {LEFT + from * CELL, y, (to - from) * CELL - 1, TRACE_HEIGHT};
		draw_level(view, stretch, high, colour);
		if (from > 0)
			draw_fill(view->drawing, (struct rect){stretch.x - 1, y, 1, TRACE_HEIGHT},
				  colour);
	}
	beam_print(view, LEFT + (BEAM_CELL + 1) * CELL + 6, y,
		   STYLE_SMALL(high ? INK_WHITE : INK_GREY, TEXT_LEFT), high ? "1 high" : "0 low");
}

static uint8_t trace_colour(int pin)
{
	/* Pins come in pairs: red, green, blue, sync, and then blanking. */
	static const uint8_t colours[] = {INK(3, 1, 1), INK_GREEN, INK(1, 2, 3), INK_ORANGE,
					  INK_GREY};

	return colours[pin / 2];
}

void beam_scope_draw_names(struct beam_view *view, const struct probe *probe)
{
	const struct chip *chip = probe->chip;

	beam_print(view, BEAM_MARGIN, BEAM_SCOPE_TOP, STYLE_HEADING, "THE PINS");
	beam_print(view, LEFT, BEAM_SCOPE_TOP, STYLE_LABEL,
		   "each square is one pixel, and lasts one clock: %.1f ns",
		   1e9 / chip->timing->clock_hz);
	for (int pin = 0; pin < chip->output_count; pin++)
		beam_print(view, BEAM_MARGIN, TRACES_TOP + pin * TRACE_PITCH,
			   STYLE_SMALL(trace_colour(pin), TEXT_LEFT), "%s", chip->pins[pin].name);
}

void beam_scope_draw(struct beam_view *view, const struct probe *probe)
{
	const struct chip *chip = probe->chip;
	int right = BEAM_MAIN_RECT.width, split = TRACES_TOP - 2;
	int top = LENS_TOP + (LINES - 1) * CELL;
	int bottom = TRACES_TOP + chip->output_count * TRACE_PITCH - 1;
	struct rect this_clock = {LEFT + BEAM_CELL * CELL, top, CELL - 1, bottom - top};

	draw_begin(view->drawing, (struct rect){0, LENS_TOP - 1, right, split - LENS_TOP + 1});
	draw_lens(view, probe);
	draw_frame(view->drawing, this_clock, INK_BEAM);

	draw_begin(view->drawing, (struct rect){LEFT, split, right - LEFT, VGA_HEIGHT - split});
	for (int pin = 0; pin < chip->output_count; pin++)
		draw_trace(view, probe, &chip->pins[pin], TRACES_TOP + pin * TRACE_PITCH,
			   trace_colour(pin));
	draw_frame(view->drawing, this_clock, INK_BEAM);
}
