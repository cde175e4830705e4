/* The whole raster at half size: the picture, the blanking around it, and the beam. */
#include <string.h>

#include "video/views/beam_parts.h"

enum {
	LEFT = BEAM_MARGIN,
	TOP = BEAM_TOP + 12,
	PICTURE_WIDTH = VGA_WIDTH / PROBE_SHRINK,
	PICTURE_HEIGHT = VGA_HEIGHT / PROBE_SHRINK,
	TRACE_GAP = 3,
	TRACE_SWING = 5,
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

static void draw_zones(struct canvas *canvas, const struct chip *chip)
{
	for (enum zone down = ZONE_VISIBLE; down <= ZONE_BACK_PORCH; down++)
		for (enum zone across = ZONE_VISIBLE; across <= ZONE_BACK_PORCH; across++)
			if (across != ZONE_VISIBLE || down != ZONE_VISIBLE)
				draw_fill(canvas, zone_rect(chip, across, down),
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

static void draw_picture(struct canvas *canvas, const struct probe *probe, struct rect picture)
{
	int left = picture.x - LEFT;

	for (int y = picture.y; y < picture.y + PICTURE_HEIGHT; y++) {
		const uint8_t *from = &probe->raster[y - TOP][left];
		uint8_t *to = &canvas->colour[y][picture.x];
		int ahead = y - TOP - probe->beam.y / PROBE_SHRINK;
		int passed = int_clamp(probe->beam.x / PROBE_SHRINK + 1 - left, 0, PICTURE_WIDTH);

		if (ahead >= 0)
			copy_faded(to, from);
		if (ahead <= 0)
			memcpy(to, from, ahead < 0 ? PICTURE_WIDTH : (size_t)passed);
	}
}

/* A sync pin's level beside its axis: a line with a dip. `down` swaps the axes. */
static void draw_sync_trace(struct canvas *canvas, struct span whole, struct span pulse, int edge,
			    bool down)
{
	int high = edge + TRACE_GAP, low = high + TRACE_SWING;
	const struct point corners[] = {{whole.from, high},   {pulse.from, high},
					{pulse.from, low},    {pulse.to - 1, low},
					{pulse.to - 1, high}, {whole.to - 1, high}};

	for (size_t i = 1; i < COUNT_OF(corners); i++) {
		struct point a = corners[i - 1], b = corners[i];

		draw_line(canvas, VGA_RECT, down ? (struct point){a.y, a.x} : a,
			  down ? (struct point){b.y, b.x} : b, INK_ORANGE);
	}
}

static void name_sync_traces(struct canvas *canvas, struct rect picture, struct point corner)
{
	struct font_style style = {INK_ORANGE, 1, FONT_LEFT};
	static const char name[] = "vsync";

	font_print(canvas, picture.x, corner.y + TRACE_GAP + 2, style, "hsync");
	for (int i = 0; name[i]; i++)
		font_print(canvas, corner.x + TRACE_GAP + 3, picture.y + i * (FONT_HEIGHT - 1),
			   style, "%c", name[i]);
}

static void draw_sync_traces(struct canvas *canvas, const struct chip *chip, struct rect whole)
{
	struct rect sync = zone_rect(chip, ZONE_SYNC, ZONE_SYNC);
	int right = whole.x + whole.width, bottom = whole.y + whole.height;

	draw_sync_trace(canvas, (struct span){whole.x, right},
			(struct span){sync.x, sync.x + sync.width}, bottom, false);
	draw_sync_trace(canvas, (struct span){whole.y, bottom},
			(struct span){sync.y - 1, sync.y + sync.height + 1}, right, true);
	name_sync_traces(canvas, zone_rect(chip, ZONE_VISIBLE, ZONE_VISIBLE),
			 (struct point){right, bottom});
}

static void draw_legend(struct canvas *canvas)
{
	int x = LEFT + 60;

	font_print(canvas, LEFT, LEGEND_TOP, STYLE_LABEL, "blanking:");
	for (enum zone zone = ZONE_FRONT_PORCH; zone <= ZONE_BACK_PORCH; zone++) {
		draw_fill(canvas, (struct rect){x, LEGEND_TOP - 1, 9, 9}, zone_colour(zone));
		font_print(canvas, x + 12, LEGEND_TOP, STYLE_LABEL, "%s", zone_name(zone));
		x += 19 + FONT_ADVANCE * (int)strlen(zone_name(zone));
	}
	font_print(canvas, x + 8, LEGEND_TOP, STYLE_LABEL, "dim: last frame");
}

/* A spot, the line that it has drawn so far, and a tick on each sync trace. */
static void draw_beam(struct canvas *canvas, const struct probe *probe, struct rect whole)
{
	int x = LEFT + probe->beam.x / PROBE_SHRINK, y = TOP + probe->beam.y / PROBE_SHRINK;

	draw_fill(canvas, (struct rect){LEFT, y + 1, x - LEFT, 1}, INK_BEAM);
	draw_fill(canvas, (struct rect){x, whole.y + whole.height + 1, 1, 10}, INK_BEAM);
	draw_fill(canvas, (struct rect){whole.x + whole.width + 1, y, 10, 1}, INK_BEAM);
	draw_frame(canvas, (struct rect){x - 4, y - 4, 9, 9}, INK_BLACK);
	draw_frame(canvas, (struct rect){x - 3, y - 3, 7, 7}, INK_BEAM);
	draw_frame(canvas, (struct rect){x - 2, y - 2, 5, 5}, INK_BEAM);
	draw_fill(canvas, (struct rect){x - 1, y - 1, 3, 3}, INK_WHITE);
}

void beam_raster_draw(struct canvas *canvas, const struct probe *probe)
{
	const struct chip *chip = probe->chip;
	int clocks = chip->timing->horizontal.total, lines = chip->timing->vertical.total;
	struct rect whole = {LEFT, TOP, clocks / PROBE_SHRINK, (lines + 1) / PROBE_SHRINK};

	font_print(canvas, LEFT, BEAM_TOP, STYLE_HEADING, "THE RASTER");
	font_print(canvas, LEFT + 72, BEAM_TOP, STYLE_LABEL,
		   "%d clocks by %d lines, of which %d by %d are seen", clocks, lines, VGA_WIDTH,
		   VGA_HEIGHT);
	draw_zones(canvas, chip);
	draw_picture(canvas, probe, zone_rect(chip, ZONE_VISIBLE, ZONE_VISIBLE));
	draw_frame(canvas, whole, INK_DARK);
	/* A dim picture may have a porch's colour. */
	draw_frame(canvas, zone_rect(chip, ZONE_VISIBLE, ZONE_VISIBLE), INK_GREY);
	draw_sync_traces(canvas, chip, whole);
	draw_legend(canvas);
	draw_beam(canvas, probe, whole);
}
