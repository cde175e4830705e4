#include "video/views/beam_view.h"

#include "video/views/beam_parts.h"

static void draw_speed(struct canvas *canvas, uint32_t speed, uint32_t clock_hz)
{
	struct font_style large = {INK_BEAM, 2, FONT_RIGHT}, small = {INK_GREY, 1, FONT_RIGHT};

	if (speed == 0) {
		font_print(canvas, BEAM_PANEL_RIGHT, 5, large, "paused");
	} else if (speed >= clock_hz) {
		font_print(canvas, BEAM_PANEL_RIGHT, 5, large, "full speed");
	} else {
		font_print(canvas, BEAM_PANEL_RIGHT, 3, STYLE_VALUE, "%u %s a second",
			   (unsigned)speed, speed == 1 ? "clock" : "clocks");
		font_print(canvas, BEAM_PANEL_RIGHT, 13, small, "%.*f times slower than the chip",
			   clock_hz / speed < 10, (double)clock_hz / speed);
	}
}

static void draw_counter(struct canvas *canvas, int y, const char *name, int count, enum zone zone)
{
	font_print(canvas, BEAM_PANEL_LEFT, y, (struct font_style){INK_GREY, 2, FONT_LEFT}, "%s",
		   name);
	font_print(canvas, BEAM_PANEL_LEFT + 106, y, (struct font_style){INK_BEAM, 2, FONT_RIGHT},
		   "%d", count);
	draw_fill(canvas, (struct rect){BEAM_PANEL_RIGHT - 76, y, 76, 15}, zone_colour(zone));
	font_print(canvas, BEAM_PANEL_RIGHT - 38, y + 4,
		   (struct font_style){INK_WHITE, 1, FONT_CENTRE}, "%s", zone_name(zone));
}

void beam_view_draw(struct canvas *canvas, const struct probe *probe, uint32_t speed)
{
	struct point beam = probe->beam;

	draw_fill(canvas, VGA_RECT, INK_BLACK);
	font_print(canvas, BEAM_MARGIN, 4, (struct font_style){INK_WHITE, 2, FONT_LEFT}, "%s",
		   probe->chip->title);
	draw_speed(canvas, speed, probe->chip->timing->clock_hz);
	draw_fill(canvas, (struct rect){BEAM_MARGIN, 24, VGA_WIDTH - 2 * BEAM_MARGIN, 1}, INK_DARK);

	font_print(canvas, BEAM_PANEL_LEFT, BEAM_TOP, STYLE_HEADING, "THE BEAM");
	draw_counter(canvas, BEAM_TOP + 14, "clock", beam.x, probe_zone_across(probe, beam.x));
	draw_counter(canvas, BEAM_TOP + 35, "line", beam.y, probe_zone_down(probe, beam.y));

	beam_raster_draw(canvas, probe);
	beam_scope_draw(canvas, probe);
	if (probe->panel)
		probe->panel->draw(canvas, probe);
}
