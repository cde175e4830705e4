#include "video/views/beam_view.h"

#include <stdarg.h>
#include <stdio.h>

#include "video/views/beam_parts.h"

enum {
	RULE_Y = 24,
	HEADER_RIGHT = BEAM_PANEL_LEFT - 2 * BEAM_MARGIN,
	SPEED_WIDTH = 190,
	COUNTERS_TOP = 18,
	COUNTER_PITCH = 21,
};

void beam_print(struct beam_view *view, int x, int y, struct beam_style style, const char *format,
		...)
{
	struct rect clip = view->drawing->clip;
	char text[96];
	va_list arguments;

	if (y + 2 * style.size < clip.y || y - style.size > clip.y + clip.height)
		return;
	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	text_draw(view->drawing, x, y,
		  (struct text_style){{view->font, style.size, style.size > BEAM_TEXT_SMALL},
				      style.colour,
				      style.align},
		  text);
}

static void draw_speed(struct beam_view *view, uint32_t speed, uint32_t clock_hz)
{
	struct beam_style large = {INK_BEAM, BEAM_TEXT_LARGE, TEXT_RIGHT};

	draw_begin(view->drawing,
		   (struct rect){HEADER_RIGHT - SPEED_WIDTH, 0, SPEED_WIDTH, RULE_Y});
	if (speed == 0 || speed >= clock_hz) {
		beam_print(view, HEADER_RIGHT, 7, large, speed ? "full speed" : "paused");
		return;
	}
	beam_print(view, HEADER_RIGHT, 2, STYLE_VALUE, "%u %s a second", (unsigned)speed,
		   speed == 1 ? "clock" : "clocks");
	beam_print(view, HEADER_RIGHT, 13, STYLE_SMALL(INK_GREY, TEXT_RIGHT),
		   "%.*f times slower than the chip", clock_hz / speed < 10,
		   (double)clock_hz / speed);
}

static void draw_counter(struct beam_view *view, int row, const char *name, int count,
			 enum zone zone)
{
	int y = COUNTERS_TOP + row * COUNTER_PITCH;

	draw_begin(view->drawing, (struct rect){BEAM_PANEL_LEFT, y, BEAM_PANEL_WIDTH, 15});
	beam_print(view, BEAM_PANEL_LEFT, y + 2,
		   (struct beam_style){INK_GREY, BEAM_TEXT_LARGE, TEXT_LEFT}, "%s", name);
	beam_print(view, BEAM_PANEL_LEFT + 96, y + 2,
		   (struct beam_style){INK_BEAM, BEAM_TEXT_LARGE, TEXT_RIGHT}, "%d", count);
	draw_fill(view->drawing, (struct rect){BEAM_PANEL_RIGHT - 76, y, 76, 15},
		  zone_colour(zone));
	beam_print(view, BEAM_PANEL_RIGHT - 38, y + 4, STYLE_SMALL(INK_WHITE, TEXT_CENTRE), "%s",
		   zone_name(zone));
}

static void draw_fixed_parts(struct beam_view *view, const struct probe *probe)
{
	draw_begin(view->drawing, VGA_RECT);
	/* Whatever moves, the guided pace must not wait for FreeType, or have it allocate. */
	for (uint32_t letter = ' '; letter <= 'z'; letter++)
		font_glyph((struct typeface){view->font, BEAM_TEXT_SMALL, false}, letter);
	text_width((struct typeface){view->font, BEAM_TEXT_LARGE, true}, "0123456789abcdefx");

	beam_print(view, BEAM_MARGIN, 7, (struct beam_style){INK_WHITE, BEAM_TEXT_LARGE, TEXT_LEFT},
		   "%s", probe->chip->title);
	draw_fill(view->drawing, (struct rect){BEAM_MARGIN, RULE_Y, HEADER_RIGHT - BEAM_MARGIN, 1},
		  INK_DARK);
	beam_print(view, BEAM_PANEL_LEFT, 6, STYLE_HEADING, "THE BEAM");
	beam_raster_draw(view, probe);
	beam_scope_draw_names(view, probe);
}

static void draw_panel(struct beam_view *view, const struct probe *probe)
{
	const struct beam_panel *panel = probe->panel;
	struct rect figure = rect_grown(BEAM_FIGURE_RECT, 1);
	int split = BEAM_DETAILS_TOP - 2 + panel->facts_height;
	uint64_t key = panel->figure_key(probe);

	if (!view->is_drawn || key != view->figure_key) {
		draw_begin(view->drawing, (struct rect){figure.x, BEAM_PANEL_TOP - 2, figure.width,
							split - (BEAM_PANEL_TOP - 2)});
		panel->draw_figure(view, probe);
	}
	view->figure_key = key;
	draw_begin(view->drawing, (struct rect){figure.x, split, figure.width, VGA_HEIGHT - split});
	panel->draw_details(view, probe);
}

static void draw_moving_parts(struct beam_view *view, const struct probe *probe)
{
	struct point beam = probe->beam;

	draw_counter(view, 0, "clock", beam.x, probe_zone_across(probe, beam.x));
	if (!view->is_drawn || view->line != beam.y)
		draw_counter(view, 1, "line", beam.y, probe_zone_down(probe, beam.y));
	beam_scope_draw(view, probe);
	if (probe->panel)
		draw_panel(view, probe);
}

void beam_view_draw(struct beam_view *view, const struct probe *probe, uint32_t speed)
{
	bool moved = view->clocks != probe->clocks;

	if (!view->is_drawn)
		draw_fixed_parts(view, probe);
	else if (moved)
		beam_raster_update(view, probe);
	if (!view->is_drawn || moved)
		draw_moving_parts(view, probe);
	if (!view->is_drawn || view->speed != speed)
		draw_speed(view, speed, probe->chip->timing->clock_hz);
	view->is_drawn = true;
	view->speed = speed;
	view->clocks = probe->clocks;
	view->line = probe->beam.y;
}
