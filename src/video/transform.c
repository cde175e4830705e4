/*
 * Scaling picks the nearest pixel, and picking in reverse gives the turns. There are three ways:
 *
 * - Unscaled and unturned, the frame paints the surface itself.
 * - Otherwise, where the picture's lines stay rows, it paints colours, and they are picked from.
 * - After a quarter turn its lines are columns. It paints their colours, and those that are
 *   picked are transposed, 16 rows at a time.
 *
 * Lines that are alike are painted once. The surface sees only whole rows, in ascending order.
 */
#include "video/transform.h"

#include <string.h>

#include "base/util.h"
#include "video/transform_rows.h"

/* One direction of the surface, and the direction of the picture that runs along it. */
struct axis {
	int start, length; /* on the surface */
	int source_start, source_length;
	bool reversed;
	uint64_t half_step; /* source pixels to half a pixel of the surface, times 2^32 */
};

/* Too large for the stack. Pages that are never used cost nothing. */
static struct {
	struct line_buffer lines[VGA_HEIGHT];
	const uint8_t *columns[SURFACE_SIDE_MAX];
	struct picks across;
	uint16_t down[SURFACE_SIDE_MAX];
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

/*
 * Lists the picture's pixel under the middle of each of the surface's, from `first` on. Returns the
 * span of the picture that they lie in.
 */
static struct span axis_pick(struct axis axis, int first, int count, uint16_t *sources)
{
	uint64_t at = (uint64_t)(2 * (first - axis.start) + 1) * axis.half_step,
		 step = 2 * axis.half_step;

	if (axis.reversed) {
		at = ((uint64_t)axis.source_length << 32) - 1 - at;
		step = -step;
	}
	at += (uint64_t)axis.source_start << 32;
#pragma GCC unroll 4
	for (int i = 0; i < count; i++, at += step)
		sources[i] = (uint16_t)(at >> 32);
	return (struct span){int_min(sources[0], sources[count - 1]),
			     int_max(sources[0], sources[count - 1]) + 1};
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

static struct rows rows_of(const struct surface *surface, struct rect area)
{
	const struct palette *palette = palette_of(surface->format);
	uint8_t *first = surface_row(surface, area.y);

	return (struct rows){first + (size_t)area.x * palette->pixel_bytes,
			     surface->pitch,
			     area.width,
			     area.height,
			     palette,
			     NULL};
}

static int lines_alike(const struct picture *picture, int y)
{
	return picture->type->lines_alike ? picture->type->lines_alike(picture->frame, y) : 1;
}

/* See struct picks. */
static void find_windows(struct picks *picks, int count)
{
	picks->has_windows = lanes_width > 1;
	for (int first = 0; picks->has_windows && first < count; first += WINDOW) {
		int last = int_min(first + WINDOW, count) - 1;
		int low = int_min(picks->source[first], picks->source[last]);
		int high = int_max(picks->source[first], picks->source[last]);
		int window = int_min(low, VGA_WIDTH - WINDOW);

		picks->has_windows = high - window < WINDOW;
		picks->window[first / WINDOW] = (uint16_t)window;
		for (int i = first; i < first + WINDOW; i++)
			picks->within[i] = (picks->source[i] - window) & (WINDOW - 1);
	}
}

static void draw_scaled(struct rows rows, const struct picture *picture, struct span span,
			struct bars *bars)
{
	const struct canvas *canvas = picture_canvas(picture);
	struct rows line = rows_of_colours(scratch.lines->colours + span.from, span.to - span.from);

	find_windows(&scratch.across, rows.width);
	for (int y = 0, count; y < rows.height; y += count) {
		int source = scratch.down[y];

		count = rows_showing(&scratch.down[y], rows.height - y,
				     lines_alike(picture, source));
		if (!canvas)
			picture->type->paint(picture->frame, NULL,
					     (struct point){span.from, source}, line);

		struct rows band = rows_part(rows, (struct rect){0, y, rows.width, count});
		LANES_CALL(rows_pick, &band,
			   canvas ? canvas->colour[source] : scratch.lines->colours,
			   &scratch.across, bars);
	}
}

/* Paints `part` of the picture, and points scratch.columns at the line that each column shows. */
static void paint_columns(const struct picture *picture, struct rect part, int count)
{
	uint16_t repeats[VGA_HEIGHT] = {0};
	struct rows lines = {scratch.lines[part.y].colours + part.x,
			     sizeof(*scratch.lines),
			     part.width,
			     part.height,
			     palette_of(PIXEL_COLOUR),
			     &repeats[part.y]};

	picture->type->paint(picture->frame, NULL, (struct point){part.x, part.y}, lines);
	for (int x = 0; x < count; x++)
		scratch.columns[x] =
			scratch.lines[scratch.across.source[x] - repeats[scratch.across.source[x]]]
				.colours;
	for (int x = count; x % LANES_MAX; x++)
		scratch.columns[x] = scratch.lines->colours;
}

static bool is_unscaled(struct transform transform)
{
	return transform.turns == 0 && transform.area.width == transform.source.width &&
	       transform.area.height == transform.source.height;
}

/* Only a picture that is scaled or turned may have bars. */
static void draw(struct transform transform, const struct picture *picture,
		 const struct surface *surface, struct rect region, struct bars *bars)
{
	region = rect_intersection(region, transform.area);
	if (rect_is_empty(region))
		return;

	struct rows rows = rows_of(surface, region);
	if (is_unscaled(transform)) {
		struct point corner = {transform.source.x + region.x - transform.area.x,
				       transform.source.y + region.y - transform.area.y};

		picture->type->paint(picture->frame, NULL, corner, rows);
		return;
	}

	struct span x = axis_pick(across(transform), region.x, region.width, scratch.across.source);
	struct span y = axis_pick(down(transform), region.y, region.height, scratch.down);
	if (is_transposed(transform)) {
		y = span_widened(y, lanes_width);
		paint_columns(picture, (struct rect){y.from, x.from, y.to - y.from, x.to - x.from},
			      rows.width);
		LANES_CALL(rows_transpose, &rows, scratch.columns, scratch.down, bars);
	} else {
		draw_scaled(rows, picture, span_widened(x, lanes_width), bars);
	}
}

void transform_draw(struct transform transform, const struct picture *picture,
		    const struct surface *surface, struct rect region)
{
	draw(transform, picture, surface, region, NULL);
}

bool transform_draw_between_bars(struct transform transform, const struct picture *picture,
				 const struct surface *surface)
{
	struct rect area = transform.area;
	size_t size = pixel_format_bytes(surface->format);
	struct bars bars = {(size_t)area.x * size,
			    (size_t)(surface->width - area.x - area.width) * size, NULL};

	/* Without vectors, copying a bar with each row costs much more than filling it apart. */
	if (lanes_width == 1 || is_unscaled(transform) || area.height < surface->height ||
	    area.width == surface->width)
		return false;
	draw(transform, picture, surface, area, &bars);
	return true;
}

void transform_update(struct transform transform, const struct picture *before,
		      const struct picture *after, const struct surface *surface)
{
	struct point corner = {transform.source.x, transform.source.y};

	if (!is_unscaled(transform) || before->generation != after->generation)
		transform_draw(transform, after, surface,
			       transform_rect(transform, picture_change(before, after)));
	else if (memcmp(before->frame, after->frame, after->type->size) != 0)
		after->type->paint(after->frame, before->frame, corner,
				   rows_of(surface, transform.area));
}

void surface_fill(const struct surface *surface, struct rect area, uint8_t colour)
{
	if (rect_is_empty(area))
		return;

	struct rows rows = rows_of(surface, area);
	LANES_CALL(rows_fill, &rows, colour);
}

void surface_copy(const struct surface *surface, struct point to, const struct surface *colours,
		  struct rect part)
{
	if (rect_is_empty(part))
		return;

	struct rows row = rows_of(surface, (struct rect){to.x, to.y, part.width, 1});
	for (int y = part.y; y < part.y + part.height; y++, row.first += row.pitch)
		LANES_CALL(rows_store, &row, (const uint8_t *)surface_row(colours, y) + part.x);
}
