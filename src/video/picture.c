#include "video/picture.h"

#include "base/util.h"
#include "chips/nyancat/paint.h"
#include "chips/raybox/paint.h"
#include "video/picture_lines.h"

static const struct span whole_line = {0, VGA_WIDTH};

bool picture_is_sideways(const struct picture *picture)
{
	return picture->kind == PICTURE_RAYBOX ||
	       (picture->kind == PICTURE_CANVAS && picture->canvas.sideways);
}

/* How many lines, from the top, may differ in more than their columns. */
static int raybox_lines_restyled(const struct raybox_frame *a, const struct raybox_frame *b)
{
	if (memcmp(a->registers.value, b->registers.value, sizeof(a->registers.value)) != 0)
		return VGA_HEIGHT;
	if (a->debug != b->debug ||
	    (a->debug && !raybox_pov_equal(&a->registers.pov, &b->registers.pov)))
		return RAYBOX_OVERLAY_LINES;
	return 0;
}

bool picture_equal(const struct picture *a, const struct picture *b)
{
	if (a->kind != b->kind)
		return false;
	switch (a->kind) {
	case PICTURE_RAYBOX:
		return raybox_lines_restyled(&a->raybox, &b->raybox) == 0 &&
		       memcmp(a->raybox.columns, b->raybox.columns, sizeof(a->raybox.columns)) == 0;
	case PICTURE_NYANCAT:
		return memcmp(&a->nyancat, &b->nyancat, sizeof(a->nyancat)) == 0;
	default:
		return a->canvas.edition == b->canvas.edition &&
		       a->canvas.sideways == b->canvas.sideways;
	}
}

int picture_lines_alike(const struct picture *picture, int y)
{
	return picture->kind == PICTURE_NYANCAT ? nyancat_lines_alike(&picture->nyancat, y) : 1;
}

/* Lines from some y on, which are alike within each of two pictures. */
struct band {
	int lines;
	struct span change; /* covers the pixels that differ between the two */
};

static struct band band_at(const struct picture *before, const struct picture *after, int y)
{
	struct band band = {picture_lines_alike(after, y), whole_line};

	if (before && after->kind == PICTURE_NYANCAT) {
		band.lines = int_min(band.lines, picture_lines_alike(before, y));
		band.change = nyancat_line_change(&before->nyancat, &after->nyancat, y);
	}
	return band;
}

static struct rect raybox_change(const struct raybox_frame *before,
				 const struct raybox_frame *after)
{
	struct span lines = {0, VGA_HEIGHT};
	struct raybox_column tallest = {0};
	int restyled = raybox_lines_restyled(before, after);

	while (lines.to > restyled &&
	       raybox_column_change(&before->columns[lines.to - 1], &after->columns[lines.to - 1])
			       .to == 0)
		lines.to--;
	if (restyled > 0 || lines.to == 0)
		return (struct rect){0, 0, VGA_WIDTH, lines.to};
	while (raybox_column_change(&before->columns[lines.from], &after->columns[lines.from]).to ==
	       0)
		lines.from++;
	for (int y = lines.from; y < lines.to; y++)
		tallest.size = (uint16_t)int_max(
			tallest.size, int_max(before->columns[y].size, after->columns[y].size));

	struct span x = raybox_wall_span(&tallest);
	return (struct rect){x.from, lines.from, x.to - x.from, lines.to - lines.from};
}

struct rect picture_change(const struct picture *before, const struct picture *after)
{
	struct span x = {VGA_WIDTH, 0}, lines = {VGA_HEIGHT, 0};
	struct band band;

	if (after->kind == PICTURE_RAYBOX)
		return raybox_change(&before->raybox, &after->raybox);
	for (int y = 0; y < VGA_HEIGHT; y += band.lines) {
		band = band_at(before, after, y);
		if (band.change.from < band.change.to) {
			x = (struct span){int_min(x.from, band.change.from),
					  int_max(x.to, band.change.to)};
			lines = (struct span){int_min(lines.from, y), y + band.lines};
		}
	}
	return (struct rect){x.from, lines.from, x.to - x.from, lines.to - lines.from};
}

/* The result points into `buffer` or the picture. */
static struct scanline line_at(const struct picture *picture, int y, struct line_buffer *buffer)
{
	const struct raybox_frame *raybox = &picture->raybox;

	switch (picture->kind) {
	case PICTURE_RAYBOX:
		return raybox_paint_line(&raybox->columns[y], &raybox->registers, raybox->debug, y,
					 buffer);
	case PICTURE_NYANCAT:
		return nyancat_paint_line(&picture->nyancat, y, buffer);
	default:
		return (struct scanline){.colours = picture->canvas.pixels->colour[y],
					 .detail = whole_line};
	}
}

void picture_paint_lines(const struct picture *picture, const struct picture *before,
			 struct span lines, void *row, size_t pitch, const struct palette *palette)
{
	bool is_raybox = picture->kind == PICTURE_RAYBOX;
	int restyled = is_raybox && before
			       ? raybox_lines_restyled(&before->raybox, &picture->raybox)
			       : VGA_HEIGHT;
	bool has_overlay = is_raybox && (picture->raybox.debug || restyled == RAYBOX_OVERLAY_LINES);
	/* The ray caster's lines below its overlay need no stop in a line buffer. */
	int direct_from =
		is_raybox ? int_min(has_overlay ? RAYBOX_OVERLAY_LINES : 0, lines.to) : lines.to;
	struct line_buffer buffer;

	while (lines.from < direct_from) {
		struct band band = band_at(before, picture, lines.from);

		band.lines = int_min(band.lines, lines.to - lines.from);
		if (band.change.from < band.change.to) {
			struct scanline line = line_at(picture, lines.from, &buffer);

			LANES_CALL(rows_store, row, pitch, band.lines, &line,
				   span_widened(band.change, lanes_width), palette);
		}
		lines.from += band.lines;
		row = (uint8_t *)row + pitch * (size_t)band.lines;
	}
	if (is_raybox)
		LANES_CALL(rows_paint_raybox, row, pitch, lines, &picture->raybox,
			   restyled < VGA_HEIGHT ? before->raybox.columns : NULL, palette);
}
