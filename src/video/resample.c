#include "video/resample.h"

#include "base/util.h"

/* One direction of the surface, and how the source's memory runs along it. */
struct direction {
	int start, length; /* on the surface */
	int source_length;
	ptrdiff_t step; /* bytes from one source pixel to the next */
};

/* The source pixels, counted along a direction, that one pixel of the surface shows. */
static struct span sources_at(struct direction direction, int at, bool averages)
{
	int pixel = at - direction.start, length = direction.length;
	int from = (2 * pixel + !averages) * direction.source_length / (2 * length);
	int to = averages ? (pixel + 1) * direction.source_length / length : from;

	return (struct span){from, int_max(to, from + 1)};
}

/* The nearest of the four levels to sum / count, without a division, which ARMv6 lacks. */
static int mean_level(int sum, int count)
{
	return (2 * sum >= count) + (2 * sum >= 3 * count) + (2 * sum >= 5 * count);
}

static uint8_t mean_colour(const uint8_t *first, ptrdiff_t across, ptrdiff_t down, int width,
			   int height)
{
	int red = 0, green = 0, blue = 0, count = width * height;

	for (int y = 0; y < height; y++)
		for (int x = 0; x < width; x++) {
			uint8_t colour = first[y * down + x * across];

			red += colour & 3;
			green += colour >> 2 & 3;
			blue += colour >> 4;
		}
	return (uint8_t)(mean_level(red, count) | mean_level(green, count) << 2 |
			 mean_level(blue, count) << 4);
}

/* Returns the source pixel that lands at the top left of the area. */
static const uint8_t *find_directions(struct transform transform, const struct surface *colours,
				      struct direction *across, struct direction *down)
{
	struct rect source = transform.source, area = transform.area;
	int turns = transform.turns;
	ptrdiff_t pitch = (ptrdiff_t)colours->pitch;
	const ptrdiff_t steps[] = {1, -pitch, -1, pitch};
	int x = source.x + (turns >= 2 ? source.width - 1 : 0);
	int y = source.y + (turns == 1 || turns == 2 ? source.height - 1 : 0);

	*across = (struct direction){area.x, area.width, turns % 2 ? source.height : source.width,
				     steps[turns]};
	*down = (struct direction){area.y, area.height, turns % 2 ? source.width : source.height,
				   steps[(turns + 3) % 4]};
	return (const uint8_t *)surface_row(colours, y) + x;
}

static void resample(struct transform transform, bool averages, const struct surface *colours,
		     const struct surface *surface, struct rect region)
{
	static ptrdiff_t offsets[SURFACE_SIDE_MAX];
	static int widths[SURFACE_SIDE_MAX];
	static uint8_t row[SURFACE_SIDE_MAX];
	struct direction across, down;
	const uint8_t *corner = find_directions(transform, colours, &across, &down);
	const struct surface repeated = {row, 0, region.width, region.height, PIXEL_COLOUR};

	for (int x = 0; x < region.width; x++) {
		struct span columns = sources_at(across, region.x + x, averages);

		offsets[x] = columns.from * across.step;
		widths[x] = columns.to - columns.from;
	}
	for (int y = region.y, end = y + region.height, count; y < end; y += count) {
		struct span lines = sources_at(down, y, averages);
		const uint8_t *first = corner + lines.from * down.step;

		for (count = 1; y + count < end; count++)
			if (sources_at(down, y + count, averages).from != lines.from)
				break;
		for (int x = 0; !averages && x < region.width; x++)
			row[x] = first[offsets[x]];
		for (int x = 0; averages && x < region.width; x++)
			row[x] = mean_colour(first + offsets[x], across.step, down.step, widths[x],
					     lines.to - lines.from);
		surface_copy(surface, (struct point){region.x, y}, &repeated,
			     (struct rect){0, 0, region.width, count});
	}
}

void resample_draw(struct transform transform, bool averages, const struct surface *colours,
		   const struct surface *surface, struct rect region)
{
	struct rect source = transform.source, area = transform.area;

	region = rect_intersection(region, area);
	if (rect_is_empty(region))
		return;
	if (transform.turns == 0 && source.width == area.width && source.height == area.height)
		surface_copy(surface, (struct point){region.x, region.y}, colours,
			     (struct rect){source.x + region.x - area.x,
					   source.y + region.y - area.y, region.width,
					   region.height});
	else
		resample(transform, averages, colours, surface, region);
}
