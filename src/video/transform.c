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
	int source_start, source_length;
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

static struct axis axis_of(int start, int length, int source_start, int source_length,
			   bool reversed)
{
	/* Rounded up, and by too little to reach the next whole number in any product below. */
	uint64_t half_step = ((uint64_t)source_length << 31) / (uint64_t)length + 1;

	return (struct axis){start, length, source_start, source_length, reversed, half_step};
}

static struct rect as_turned(struct transform transform, struct rect part)
{
	return is_transposed(transform) ? (struct rect){part.y, part.x, part.height, part.width}
					: part;
}

static struct axis across(struct transform transform)
{
	struct rect source = as_turned(transform, transform.source);

	return axis_of(transform.area.x, transform.area.width, source.x, source.width,
		       transform.turns == 1 || transform.turns == 2);
}

static struct axis down(struct transform transform)
{
	struct rect source = as_turned(transform, transform.source);

	return axis_of(transform.area.y, transform.area.height, source.y, source.height,
		       transform.turns >= 2);
}

/* The picture's pixel under the middle of the surface's. */
static int axis_source(struct axis axis, int at)
{
	int source = (int)((uint64_t)(2 * (at - axis.start) + 1) * axis.half_step >> 32);

	return axis.source_start + (axis.reversed ? axis.source_length - 1 - source : source);
}

static struct span axis_cover(struct axis axis, int from, int length)
{
	from -= axis.source_start;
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
	part = as_turned(transform, rect_intersection(part, transform.source));
	if (rect_is_empty(part))
		return part;

	struct span x = axis_cover(across(transform), part.x, part.width);
	struct span y = axis_cover(down(transform), part.y, part.height);
	return (struct rect){x.from, y.from, x.to - x.from, y.to - y.from};
}

static int plan_stretch(struct axis axis, int row_length)
{
	int window = STRETCH_WINDOW(lanes_width), count = 0;
	uint8_t *picks = scratch.picks;

	for (int at = axis.start, end = axis.start + axis.length; at < end; picks += window) {
		int from = int_clamp(axis_source(axis, at) - (axis.reversed ? window - 1 : 0), 0,
				     row_length - window);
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
	bool every_line = axis.length == axis.source_length && !axis.reversed;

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

	if (is_transposed(transform) && axis.length <= VGA_HEIGHT) {
		transpose(picture, axis);
		return 0;
	}
	if (is_transposed(transform))
		transpose(picture, axis_of(0, VGA_HEIGHT, 0, VGA_HEIGHT, false));
	return plan_stretch(axis, is_transposed(transform) ? VGA_HEIGHT : VGA_WIDTH);
}

/* Puts a row in its place, and returns the whole. */
static const uint8_t *place_row(const uint8_t *row, struct rect area, int steps)
{
	if (steps == 0 && area.x == 0)
		return row;
	if (steps == 0)
		memcpy(scratch.stretched + area.x, row, (size_t)area.width);
	else
		LANES_CALL(rows_stretch, row, scratch.stretched, scratch.steps, scratch.picks,
			   steps);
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

static struct rows rows_at(const struct surface *surface, int x, int y)
{
	return (struct rows){(uint8_t *)surface_row(surface, y) +
				     (size_t)x * pixel_format_bytes(surface->format),
			     surface->pitch, palette_of(surface->format)};
}

static bool is_plain(struct transform transform)
{
	return transform.turns == 0 && transform.source.width == VGA_WIDTH &&
	       transform.area.width == VGA_WIDTH &&
	       transform.area.height == transform.source.height;
}

static void draw_plain(struct transform transform, const struct picture *picture,
		       const void *before, const struct surface *surface)
{
	picture->type->paint(
		picture->frame, before,
		(struct span){transform.source.y, transform.source.y + transform.source.height},
		rows_at(surface, transform.area.x, transform.area.y));
}

void transform_draw(struct transform transform, const struct picture *picture,
		    const struct surface *surface, struct rect region)
{
	region = rect_intersection(region, transform.area);
	if (rect_is_empty(region))
		return;
	if (is_plain(transform) && memcmp(&region, &transform.area, sizeof(region)) == 0) {
		draw_plain(transform, picture, NULL, surface);
		return;
	}

	struct axis rows = down(transform);
	int end = region.y + region.height, steps = prepare_rows(transform, picture);
	struct scanline shown = {.detail = {region.x, region.x + region.width}};

	for (int y = region.y, count; y < end; y += count) {
		struct line_buffer buffer;
		int source = axis_source(rows, y);
		int alike = transform.turns == 0 && picture->type->lines_alike
				    ? picture->type->lines_alike(picture->frame, source)
				    : 1;

		count = rows_showing(rows, y, end, alike);
		shown.colours = place_row(source_row(transform, picture, source, &buffer),
					  transform.area, steps);
		LANES_CALL(rows_store, rows_at(surface, 0, y), count, &shown, shown.detail);
	}
}

void transform_update(struct transform transform, const struct picture *before,
		      const struct picture *after, const struct surface *surface)
{
	if (!is_plain(transform) || before->generation != after->generation)
		transform_draw(transform, after, surface,
			       transform_rect(transform, picture_change(before, after)));
	else if (memcmp(before->frame, after->frame, after->type->size) != 0)
		draw_plain(transform, after, before->frame, surface);
}

void surface_fill(const struct surface *surface, struct rect area, uint8_t colour)
{
	if (!rect_is_empty(area))
		LANES_CALL(rows_store, rows_at(surface, area.x, area.y), area.height,
			   &(struct scanline){.right = colour}, (struct span){0, area.width});
}

void surface_copy(const struct surface *surface, struct point to, const struct surface *colours,
		  struct rect part)
{
	for (int y = 0; y < part.height; y++) {
		struct scanline line = {rows_at(colours, part.x, part.y + y).first,
					.detail = {0, part.width}};

		LANES_CALL(rows_store, rows_at(surface, to.x, to.y + y), 1, &line, line.detail);
	}
}
