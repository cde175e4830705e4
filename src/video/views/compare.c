#include "video/views/compare.h"

#include "video/views/text.h"

/* Two upright pictures in their own shape, 3 by 4, under their labels. */
enum {
	HALF_WIDTH = 315,
	HALF_HEIGHT = 420,
	LABEL_HEIGHT = VGA_HEIGHT - HALF_HEIGHT,
	RIGHT_HALF = VGA_WIDTH - HALF_WIDTH,
};

static void draw_label(struct drawing *drawing, struct font *font, int x, uint8_t colour,
		       const char *title, const char *caption)
{
	int centre = x + HALF_WIDTH / 2;

	text_draw(drawing, centre, 8, (struct text_style){{font, 26, true}, colour, TEXT_CENTRE},
		  title);
	text_draw(drawing, centre, 36,
		  (struct text_style){{font, 18, false}, INK_WHITE, TEXT_CENTRE}, caption);
	draw_fill(drawing, (struct rect){x, LABEL_HEIGHT - 3, HALF_WIDTH, 3}, colour);
}

void compare_draw_labels(struct drawing *drawing, struct font *font)
{
	draw_begin(drawing, VGA_RECT);
	draw_label(drawing, font, 0, INK_DESIGNED, "AS DESIGNED", "smooth walls");
	draw_label(drawing, font, RIGHT_HALF, INK_FABRICATED, "AS FABRICATED",
		   "two arithmetic faults");
}

static void draw_view(const struct surface *surface, int x, const struct picture *picture)
{
	struct rect area = {x, LABEL_HEIGHT, HALF_WIDTH, HALF_HEIGHT};

	transform_draw((struct transform){VGA_RECT, 3, area}, picture, surface, area);
}

void compare_draw_views(const struct surface *surface, const struct picture *design,
			const struct picture *silicon)
{
	draw_view(surface, 0, design);
	draw_view(surface, RIGHT_HALF, silicon);
}
