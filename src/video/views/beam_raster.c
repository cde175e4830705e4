/* The whole raster at half size: the picture, the blanking around it, and the beam. */
#include <string.h>

#include "video/views/beam_parts.h"

enum {
	LEFT = BEAM_MARGIN,
	TOP = BEAM_TOP + 12,
	PICTURE_WIDTH = VGA_WIDTH / PROBE_SHRINK,
	TRACE_GAP = 3,
	TRACE_SWING = 5,
	TICK = 10,
	SPOT_REACH = 5,
	LEGEND_TOP = TOP + PROBE_RASTER_HEIGHT + 18,
};

/* A zone's stretch along one axis, in pixels of the raster. */
static struct span zone_span(const struct vga_axis *axis, int first, enum zone zone)
{
	const int edges[] = {0, axis->visible, axis->sync_start, axis->sync_end, axis->total};
	int from = (first + edges[zone]) % axis->total, to = from + edges[zone + 1] - edges[zone];

	return (struct span){(from + 1) / PROBE_SHRINK, (to + 1) / PROBE_SHRINK};
}

static struct rect zone_rect(const struct chip *chip, enum zone across, enum zone down)
{
	struct span x = zone_span(&chip->timing->horizontal, chip->first_pixel.x, across);
	struct span y = zone_span(&chip->timing->vertical, chip->first_pixel.y, down);

	return (struct rect){LEFT + x.from, TOP + y.from, x.to - x.from, y.to - y.from};
}

static void draw_zones(struct beam_view *view, const struct chip *chip)
{
	for (enum zone down = ZONE_VISIBLE; down <= ZONE_BACK_PORCH; down++)
		for (enum zone across = ZONE_VISIBLE; across <= ZONE_BACK_PORCH; across++)
			if (across != ZONE_VISIBLE || down != ZONE_VISIBLE)
				draw_fill(view->drawing, zone_rect(chip, across, down),
					  zone_colour(zone_crossing(across, down)));
}

/* Each channel's level is halved, eight pixels at a time. */
static void copy_faded(uint8_t *to, const uint8_t *from)
{
	for (int x = 0; x < PICTURE_WIDTH; x += 8) {
		uint64_t pixels;

		memcpy(&pixels, from + x, sizeof(pixels));
		pixels = pixels >> 1 & UINT64_C(0x1515151515151515);
		memcpy(to + x, &pixels, sizeof(pixels));
	}
}

/* The clip takes in the picture's whole width, or none of it. */
static void draw_picture(struct beam_view *view, const struct probe *probe, struct rect picture)
{
	struct rect part = rect_intersection(picture, view->drawing->clip);
	int left = picture.x - LEFT;

	for (int y = part.y; y < part.y + part.height; y++) {
		const uint8_t *from = &probe->raster[y - TOP][left];
		uint8_t *to = drawing_pixel(view->drawing, picture.x, y);
		int ahead = y - TOP - probe->beam.y / PROBE_SHRINK;
		int passed = int_clamp(probe->beam.x / PROBE_SHRINK + 1 - left, 0, PICTURE_WIDTH);

		if (ahead >= 0)
			copy_faded(to, from);
		if (ahead <= 0)
			memcpy(to, from, ahead < 0 ? PICTURE_WIDTH : (size_t)passed);
	}
}

/* A sync pin's level beside its axis: a line with a dip. `down` swaps the axes. */
static void draw_sync_trace(struct beam_view *view, struct span whole, struct span pulse, int edge,
			    bool down)
{
	int high = edge + TRACE_GAP, low = high + TRACE_SWING;
	const struct point corners[] = {{whole.from, high},   {pulse.from, high},
					{pulse.from, low},    {pulse.to - 1, low},
					{pulse.to - 1, high}, {whole.to - 1, high}};

	for (size_t i = 1; i < COUNT_OF(corners); i++) {
		struct rect line =
			rect_union((struct rect){corners[i - 1].x, corners[i - 1].y, 1, 1},
				   (struct rect){corners[i].x, corners[i].y, 1, 1});

		draw_fill(view->drawing,
			  down ? (struct rect){line.y, line.x, line.height, line.width} : line,
			  INK_ORANGE);
	}
}

static void name_sync_traces(struct beam_view *view, struct rect picture, struct point corner)
{
	struct beam_style style = STYLE_SMALL(INK_ORANGE, TEXT_LEFT);
	static const char name[] = "vsync";

	beam_print(view, picture.x, corner.y + TRACE_GAP + 2, style, "hsync");
	for (int i = 0; name[i]; i++)
		beam_print(view, corner.x + TRACE_GAP + 3, picture.y + i * (BEAM_TEXT_SMALL - 1),
			   style, "%c", name[i]);
}

static void draw_sync_traces(struct beam_view *view, const struct chip *chip, struct rect whole)
{
	struct rect sync = zone_rect(chip, ZONE_SYNC, ZONE_SYNC);
	int right = whole.x + whole.width, bottom = whole.y + whole.height;

	draw_sync_trace(view, (struct span){whole.x, right},
			(struct span){sync.x, sync.x + sync.width}, bottom, false);
	draw_sync_trace(view, (struct span){whole.y, bottom},
			(struct span){sync.y - 1, sync.y + sync.height + 1}, right, true);
	name_sync_traces(view, zone_rect(chip, ZONE_VISIBLE, ZONE_VISIBLE),
			 (struct point){right, bottom});
}

static void draw_legend(struct beam_view *view)
{
	int x = LEFT + 60;

	beam_print(view, LEFT, LEGEND_TOP, STYLE_LABEL, "blanking:");
	for (enum zone zone = ZONE_FRONT_PORCH; zone <= ZONE_BACK_PORCH; zone++) {
		draw_fill(view->drawing, (struct rect){x, LEGEND_TOP - 1, 9, 9}, zone_colour(zone));
		beam_print(view, x + 12, LEGEND_TOP, STYLE_LABEL, "%s", zone_name(zone));
		x += 20 + text_width((struct typeface){view->font, BEAM_TEXT_SMALL, false},
				     zone_name(zone));
	}
	beam_print(view, x + 8, LEGEND_TOP, STYLE_LABEL, "dim: last frame");
}

/* A spot, the line that it has drawn so far, and a tick on each sync trace. */
static void draw_beam(struct beam_view *view, const struct probe *probe, struct rect whole)
{
	int x = LEFT + probe->beam.x / PROBE_SHRINK, y = TOP + probe->beam.y / PROBE_SHRINK;

	draw_fill(view->drawing, (struct rect){LEFT, y + 1, x - LEFT, 1}, INK_BEAM);
	draw_fill(view->drawing, (struct rect){x, whole.y + whole.height + 1, 1, TICK}, INK_BEAM);
	draw_fill(view->drawing, (struct rect){whole.x + whole.width + 1, y, TICK, 1}, INK_BEAM);
	draw_frame(view->drawing, (struct rect){x - 4, y - 4, 9, 9}, INK_BLACK);
	draw_frame(view->drawing, (struct rect){x - 3, y - 3, 7, 7}, INK_BEAM);
	draw_frame(view->drawing, (struct rect){x - 2, y - 2, 5, 5}, INK_BEAM);
	draw_fill(view->drawing, (struct rect){x - 1, y - 1, 3, 3}, INK_WHITE);
}

static struct rect whole_raster(const struct chip *chip)
{
	return (struct rect){LEFT, TOP, chip->timing->horizontal.total / PROBE_SHRINK,
			     (chip->timing->vertical.total + 1) / PROBE_SHRINK};
}

void beam_raster_draw(struct beam_view *view, const struct probe *probe)
{
	const struct chip *chip = probe->chip;
	int clocks = chip->timing->horizontal.total, lines = chip->timing->vertical.total;
	struct rect whole = whole_raster(chip);

	beam_print(view, LEFT, BEAM_TOP, STYLE_HEADING, "THE RASTER");
	beam_print(view, LEFT + 80, BEAM_TOP, STYLE_LABEL,
		   "%d clocks by %d lines, of which %d by %d are seen", clocks, lines, VGA_WIDTH,
		   VGA_HEIGHT);
	draw_zones(view, chip);
	draw_picture(view, probe, zone_rect(chip, ZONE_VISIBLE, ZONE_VISIBLE));
	draw_frame(view->drawing, whole, INK_DARK);
	/* A dim picture may have a porch's colour. */
	draw_frame(view->drawing, zone_rect(chip, ZONE_VISIBLE, ZONE_VISIBLE), INK_GREY);
	draw_sync_traces(view, chip, whole);
	draw_legend(view);
	draw_beam(view, probe, whole);
}

static void redraw_rows(struct beam_view *view, const struct probe *probe, int from, int to)
{
	draw_begin(view->drawing, (struct rect){0, from, BEAM_MAIN_RECT.width, to - from});
	beam_raster_draw(view, probe);
}

void beam_raster_update(struct beam_view *view, const struct probe *probe)
{
	const struct vga_timing *timing = probe->chip->timing;
	int bottom = TOP + whole_raster(probe->chip).height;
	/* Once it has been round to the top, or has gone back, any line may have to change. */
	bool wrapped = probe->beam.y < view->line || probe->clocks < view->clocks ||
		       probe->clocks - view->clocks >
			       vga_frame_clocks(timing) - (uint32_t)timing->horizontal.total;
	int from = wrapped ? TOP : TOP + view->line / PROBE_SHRINK;
	int to = wrapped ? bottom : TOP + probe->beam.y / PROBE_SHRINK;

	redraw_rows(view, probe, from - SPOT_REACH, to + SPOT_REACH + 1);
	redraw_rows(view, probe, bottom + 1, bottom + 1 + TICK);
}
