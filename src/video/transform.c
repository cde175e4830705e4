/*
 * A turn is a transposition or none, and then a reversal of the rows, the pixels in a row, or both.
 * Scaling picks the nearest pixel, and does the reversing as it goes. All of this happens to
 * colours in cached memory, so the surface still sees only whole rows, in ascending order.
 */
#include "video/transform.h"

#include "base/util.h"
#include "video/picture_lines.h"
#include "video/transform_rows.h"

/* One direction of the surface, and the direction of the picture that runs along it. */
struct axis {
	int start, length; /* on the surface */
	int source_length;
	bool reversed;
};

/* Too large for the stack. Pages that are never used cost nothing. */
static struct {
	_Alignas(LANES_MAX) uint8_t columns[VGA_WIDTH][VGA_HEIGHT];
	_Alignas(LANES_MAX) uint8_t stretched[SURFACE_SIDE_MAX + LANES_MAX];
	/* A step ends after 16 pixels on either side. */
	struct stretch_step steps[SURFACE_SIDE_MAX / 16 + VGA_WIDTH / 16 + 1];
} scratch;

static bool is_transposed(struct transform transform)
{
	return transform.turns % 2;
}

static struct axis across(struct transform transform)
{
	return (struct axis){transform.area.x, transform.area.width,
			     is_transposed(transform) ? VGA_HEIGHT : VGA_WIDTH,
			     transform.turns == 1 || transform.turns == 2};
}

static struct axis down(struct transform transform)
{
	return (struct axis){transform.area.y, transform.area.height,
			     is_transposed(transform) ? VGA_WIDTH : VGA_HEIGHT,
			     transform.turns >= 2};
}

/* The picture's pixel under the middle of the surface's. */
static int axis_source(struct axis axis, int at)
{
	int source = (2 * (at - axis.start) + 1) * axis.source_length / (2 * axis.length);

	return axis.reversed ? axis.source_length - 1 - source : source;
}

static struct span axis_cover(struct axis axis, int from, int length)
{
	if (axis.reversed)
		from = axis.source_length - from - length;
	return (struct span){
		axis.start + from * axis.length / axis.source_length,
		axis.start + ((from + length) * axis.length + axis.source_length - 1) /
				     axis.source_length,
	};
}

struct rect transform_rect(struct transform transform, struct rect part)
{
	if (is_transposed(transform))
		part = (struct rect){part.y, part.x, part.height, part.width};

	struct span x = axis_cover(across(transform), part.x, part.width);
	struct span y = axis_cover(down(transform), part.y, part.height);
	return (struct rect){x.from, y.from, x.to - x.from, y.to - y.from};
}

static int plan_stretch(struct axis axis)
{
	int count = 0;

	for (int at = axis.start, end = axis.start + axis.length; at < end; count++) {
		struct stretch_step *step = &scratch.steps[count];
		int window = axis_source(axis, at) - (axis.reversed ? 15 : 0);

		*step = (struct stretch_step){
			.from = (uint16_t)int_clamp(window, 0, axis.source_length - 16),
			.to = (uint16_t)at};
		for (int i = 0; i < 16 && at < end; i++, at++) {
			int pick = axis_source(axis, at) - step->from;

			if (pick < 0 || pick > 15)
				break;
			step->pick[i] = (uint8_t)pick;
		}
	}
	return count;
}

static void spell_out(const struct picture *picture, struct span lines, struct line_buffer *buffers)
{
	picture_paint_lines(picture, NULL, lines, buffers, sizeof(*buffers),
			    palette_of(PIXEL_COLOUR));
}

static void transpose(const struct picture *picture)
{
	for (int y = 0; y < VGA_HEIGHT; y += TRANSPOSE_LINES) {
		struct line_buffer lines[TRANSPOSE_LINES];

		spell_out(picture, (struct span){y, y + TRANSPOSE_LINES}, lines);
		LANES_PICK(rows_transpose)(lines, y, scratch.columns);
	}
}

/* The result points into `buffer`, the picture or the transposed picture. */
static const uint8_t *source_row(struct transform transform, const struct picture *picture,
				 int source, struct line_buffer *buffer)
{
	if (is_transposed(transform))
		return scratch.columns[source];
	if (picture->kind == PICTURE_CANVAS)
		return picture->canvas.pixels->colour[source];
	spell_out(picture, (struct span){source, source + 1}, buffer);
	return buffer->colours;
}

/* How many of the surface's rows from y on, and before `end`, show the same. */
static int rows_alike(struct transform transform, const struct picture *picture, int y, int end)
{
	struct axis axis = down(transform);
	int source = axis_source(axis, y), count = 1;
	int alike = transform.turns == 0 ? picture_lines_alike(picture, source) : 1;

	while (y + count < end &&
	       (unsigned)(axis_source(axis, y + count) - source) < (unsigned)alike)
		count++;
	return count;
}

static struct scanline stretch_row(struct transform transform, const struct picture *picture, int y,
				   int steps)
{
	int source = axis_source(down(transform), y);
	int left = transform.area.x, right = left + transform.area.width;
	struct line_buffer buffer;

	LANES_PICK(rows_stretch)
	(source_row(transform, picture, source, &buffer), scratch.stretched, scratch.steps, steps);
	memset(scratch.stretched + right, 0, LANES_MAX);
	return (struct scanline){.colours = scratch.stretched,
				 .detail = span_widened((struct span){left, right}, LANES_MAX)};
}

void transform_draw(struct transform transform, const struct picture *picture,
		    const struct surface *surface, struct rect region)
{
	int top = transform.area.y, bottom = top + transform.area.height;
	int steps = plan_stretch(across(transform)), end = region.y + region.height;

	if (is_transposed(transform))
		transpose(picture);
	memset(scratch.stretched, 0, (size_t)transform.area.x);
	for (int y = region.y, count; y < end; y += count) {
		struct scanline line = {0};

		if (y < top || y >= bottom) {
			count = (y < top ? int_min(top, end) : end) - y;
		} else {
			count = rows_alike(transform, picture, y, int_min(bottom, end));
			line = stretch_row(transform, picture, y, steps);
		}
		LANES_PICK(rows_store)
		(surface_row(surface, y), surface->pitch, count, &line,
		 (struct span){region.x, region.x + region.width}, palette_of(surface->format));
	}
}
