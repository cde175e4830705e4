/*
 * A turn is a transposition or none, and then a reversal of the rows, the pixels in a row, or both.
 * Scaling picks the nearest pixel, and does the reversing as it goes. All of this happens to
 * colours in cached memory, so the surface still sees only whole rows, in ascending order.
 */
#include "video/transform.h"

#include "base/util.h"
#include "video/transform_rows.h"

/* One direction of the surface, and the direction of the picture that runs along it. */
struct axis {
	int start, length; /* on the surface */
	int source_length;
	bool reversed;
	uint64_t half_step; /* source pixels to half a pixel of the surface, times 2^32 */
};

/* A step ends at a window's end on one side or the other. */
enum {
	STRETCH_SPAN = SURFACE_SIDE_MAX + VGA_WIDTH + 2 * LANES_MAX
};

/* Too large for the stack. Pages that are never used cost nothing. */
static struct {
	struct line_buffer band[3 * TRANSPOSE_TILE];
	_Alignas(LANES_MAX) uint8_t columns[VGA_WIDTH][VGA_HEIGHT];
	_Alignas(LANES_MAX) uint8_t stretched[SURFACE_SIDE_MAX + LANES_MAX];
	struct stretch_step steps[STRETCH_SPAN / STRETCH_WINDOW_MIN];
	_Alignas(LANES_MAX) uint8_t picks[STRETCH_SPAN];
} scratch;

static bool is_transposed(struct transform transform)
{
	return transform.turns % 2;
}

static struct axis axis_of(int start, int length, int source_length, bool reversed)
{
	/* Rounded up, and by too little to reach the next whole number in any product below. */
	uint64_t half_step = ((uint64_t)source_length << 31) / (uint64_t)length + 1;

	return (struct axis){start, length, source_length, reversed, half_step};
}

static struct axis across(struct transform transform)
{
	return axis_of(transform.area.x, transform.area.width,
		       is_transposed(transform) ? VGA_HEIGHT : VGA_WIDTH,
		       transform.turns == 1 || transform.turns == 2);
}

static struct axis down(struct transform transform)
{
	return axis_of(transform.area.y, transform.area.height,
		       is_transposed(transform) ? VGA_WIDTH : VGA_HEIGHT, transform.turns >= 2);
}

/* The picture's pixel under the middle of the surface's. */
static int axis_source(struct axis axis, int at)
{
	int source = (int)((uint64_t)(2 * (at - axis.start) + 1) * axis.half_step >> 32);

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
	int window = STRETCH_WINDOW(lanes_width), count = 0;
	uint8_t *picks = scratch.picks;

	for (int at = axis.start, end = axis.start + axis.length; at < end; picks += window) {
		int from = int_clamp(axis_source(axis, at) - (axis.reversed ? window - 1 : 0), 0,
				     axis.source_length - window);
		/* Aligned stores are the quickest to read back. */
		int step_end = int_min((at + window) & -window, end);

		scratch.steps[count++] = (struct stretch_step){(uint16_t)from, (uint16_t)at};
		memset(picks, 0, (size_t)window);
		for (int i = 0;
		     at < step_end && (unsigned)(axis_source(axis, at) - from) < (unsigned)window;
		     at++)
			picks[i++] = (uint8_t)(axis_source(axis, at) - from);
	}
	return count;
}

static void paint_colours(const struct picture *picture, struct span lines,
			  struct line_buffer *buffers)
{
	struct rows rows = {buffers->colours, sizeof(*buffers), palette_of(PIXEL_COLOUR)};

	picture->type->paint(picture->frame, NULL, lines, rows);
}

/* Transposes the lines that `axis`, which is no longer than the picture, picks. */
static void transpose(const struct picture *picture, struct axis axis)
{
	bool every_line = axis.length == VGA_HEIGHT && !axis.reversed;

	for (int at = 0; at < axis.length; at += COUNT_OF(scratch.band)) {
		int count = int_min(COUNT_OF(scratch.band), axis.length - at);
		int at_once = every_line ? count : 1;

		for (int i = 0; i < count; i += at_once) {
			int y = axis_source(axis, axis.start + at + i);

			paint_colours(picture, (struct span){y, y + at_once}, &scratch.band[i]);
		}
		LANES_CALL(rows_transpose, scratch.band,
			   (count + TRANSPOSE_TILE - 1) & -TRANSPOSE_TILE, at, scratch.columns);
	}
}

/* Returns the number of steps that stretch a row, or 0 if transposing has done that already. */
static int prepare_rows(struct transform transform, const struct picture *picture)
{
	struct axis axis = across(transform);

	memset(scratch.stretched, 0, (size_t)axis.start);
	if (is_transposed(transform) && axis.length <= VGA_HEIGHT) {
		transpose(picture, axis);
		return 0;
	}
	if (is_transposed(transform))
		transpose(picture, axis_of(0, VGA_HEIGHT, VGA_HEIGHT, false));
	return plan_stretch(axis);
}

/* Puts a row in its place among black, and returns the whole. */
static const uint8_t *place_row(const uint8_t *row, struct rect area, int steps)
{
	if (steps == 0 && area.x == 0)
		return row;
	if (steps == 0)
		memcpy(scratch.stretched + area.x, row, (size_t)area.width);
	else
		LANES_CALL(rows_stretch, row, scratch.stretched, scratch.steps, scratch.picks,
			   steps);
	memset(scratch.stretched + area.x + area.width, 0, LANES_MAX);
	return scratch.stretched;
}

/* The result points into `buffer`, the picture or the transposed picture. */
static const uint8_t *source_row(struct transform transform, const struct picture *picture,
				 int source, struct line_buffer *buffer)
{
	if (is_transposed(transform))
		return scratch.columns[source];
	if (picture_canvas(picture))
		return picture_canvas(picture)->colour[source];
	paint_colours(picture, (struct span){source, source + 1}, buffer);
	return buffer->colours;
}

/*
 * How many of the surface's rows from y on, and before `end`,
 * show `sources` rows of the picture.
 */
static int rows_showing(struct axis axis, int y, int end, int sources)
{
	int first = axis_source(axis, y), count = 1;

	while (y + count < end &&
	       (unsigned)(axis_source(axis, y + count) - first) < (unsigned)sources)
		count++;
	return count;
}

void transform_draw(struct transform transform, const struct picture *picture,
		    const struct surface *surface, struct rect region)
{
	struct axis rows = down(transform);
	int top = rows.start, bottom = top + rows.length, end = region.y + region.height;
	int steps = prepare_rows(transform, picture);
	const struct palette *palette = palette_of(surface->format);
	struct span placed = {transform.area.x, transform.area.x + transform.area.width};
	struct scanline black = {0},
			shown = {.detail = steps || placed.from ? span_widened(placed, lanes_width)
								: placed};

	for (int y = region.y, count; y < end; y += count) {
		bool is_border = y < top || y >= bottom;
		struct line_buffer buffer;

		if (is_border) {
			count = (y < top ? int_min(top, end) : end) - y;
		} else {
			int source = axis_source(rows, y);
			int alike = transform.turns == 0 && picture->type->lines_alike
					    ? picture->type->lines_alike(picture->frame, source)
					    : 1;

			count = rows_showing(rows, y, int_min(bottom, end), alike);
			shown.colours = place_row(source_row(transform, picture, source, &buffer),
						  transform.area, steps);
		}
		LANES_CALL(rows_store,
			   (struct rows){surface_row(surface, y), surface->pitch, palette}, count,
			   is_border ? &black : &shown,
			   (struct span){region.x, region.x + region.width});
	}
}
