#include "video/picture.h"

#include "base/util.h"
#include "video/picture_lines.h"

bool picture_is_sideways(const struct picture *picture)
{
	return picture->kind == PICTURE_RAYBOX ||
	       (picture->kind == PICTURE_CANVAS && picture->canvas.sideways);
}

/* Whether everything but the columns paints alike, in the overlay's lines or below them. */
static bool raybox_settings_equal(const struct raybox_frame *a, const struct raybox_frame *b,
				  bool in_overlay)
{
	if (memcmp(a->registers.value, b->registers.value, sizeof(a->registers.value)) != 0)
		return false;
	return !in_overlay ||
	       (a->debug == b->debug &&
		(!a->debug || raybox_pov_equal(&a->registers.pov, &b->registers.pov)));
}

static struct span raybox_line_change(const struct raybox_frame *before,
				      const struct raybox_frame *after, int y)
{
	const struct raybox_column *old = &before->columns[y], *new = &after->columns[y];

	if (!raybox_settings_equal(before, after, y < RAYBOX_OVERLAY_LINES))
		return (struct span){0, VGA_WIDTH};
	if (memcmp(old, new, sizeof(*new)) == 0)
		return (struct span){0, 0};
	return raybox_wall_span(old->size > new->size ? old : new);
}

bool picture_equal(const struct picture *a, const struct picture *b)
{
	if (a->kind != b->kind)
		return false;
	switch (a->kind) {
	case PICTURE_RAYBOX:
		return raybox_settings_equal(&a->raybox, &b->raybox, true) &&
		       memcmp(a->raybox.columns, b->raybox.columns, sizeof(a->raybox.columns)) == 0;
	case PICTURE_NYANCAT:
		return memcmp(&a->nyancat, &b->nyancat, sizeof(a->nyancat)) == 0;
	default:
		return a->canvas.edition == b->canvas.edition &&
		       a->canvas.sideways == b->canvas.sideways;
	}
}

struct band picture_band(const struct picture *before, const struct picture *after, int y)
{
	struct band band = {picture_lines_alike(after, y), {0, VGA_WIDTH}};

	if (before && after->kind == PICTURE_RAYBOX) {
		band.change = raybox_line_change(&before->raybox, &after->raybox, y);
	} else if (before && after->kind == PICTURE_NYANCAT) {
		band.lines = int_min(band.lines, picture_lines_alike(before, y));
		band.change = nyancat_line_change(&before->nyancat, &after->nyancat, y);
	}
	return band;
}
