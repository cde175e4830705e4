#include "video/views/compare.h"

#include <string.h>

#include "video/painter.h"
#include "video/views/draw.h"
#include "video/views/font.h"

/* Two upright pictures in their own shape, 3 by 4, under their labels. */
enum {
	HALF_WIDTH = 315,
	HALF_HEIGHT = 420,
	LABEL_HEIGHT = VGA_HEIGHT - HALF_HEIGHT,
	GAP = VGA_WIDTH - 2 * HALF_WIDTH,
};

struct half {
	int x;
	uint8_t colour;
	const char *title, *caption;
};

static const struct half left = {0, INK_GREEN, "AS DESIGNED", "smooth walls"};
static const struct half right = {HALF_WIDTH + GAP, INK_ORANGE, "AS FABRICATED",
				  "two arithmetic faults"};

static void draw_label(struct canvas *canvas, const struct half *half)
{
	int centre = half->x + HALF_WIDTH / 2;

	font_print(canvas, centre, 7, (struct font_style){half->colour, 3, FONT_CENTRE}, "%s",
		   half->title);
	font_print(canvas, centre, 35, (struct font_style){INK_WHITE, 2, FONT_CENTRE}, "%s",
		   half->caption);
	draw_fill(canvas, (struct rect){half->x, LABEL_HEIGHT - 3, HALF_WIDTH, 3}, half->colour);
}

/* They are the same in every frame, so they are lettered once. */
static void draw_labels(struct canvas *canvas)
{
	static uint8_t lettered[LABEL_HEIGHT][VGA_WIDTH];
	static bool is_lettered;

	if (!is_lettered) {
		draw_fill(canvas, (struct rect){0, 0, VGA_WIDTH, LABEL_HEIGHT}, INK_BLACK);
		draw_label(canvas, &left);
		draw_label(canvas, &right);
		memcpy(lettered, canvas->colour, sizeof(lettered));
		is_lettered = true;
	}
	memcpy(canvas->colour, lettered, sizeof(lettered));
}

static void draw_view(struct canvas *canvas, const struct half *half, const struct picture *picture)
{
	struct surface surface =
		canvas_part(canvas, (struct rect){half->x, LABEL_HEIGHT, HALF_WIDTH, HALF_HEIGHT});

	paint(&surface, (struct orientation){.upright = true}, picture);
}

void compare_draw(struct canvas *canvas, const struct picture *design,
		  const struct picture *silicon)
{
	draw_labels(canvas);
	draw_view(canvas, &left, design);
	draw_view(canvas, &right, silicon);
	/* A size that the compiler knows makes each of these two stores, and not a call. */
	for (int y = LABEL_HEIGHT; y < VGA_HEIGHT; y++)
		memset(&canvas->colour[y][HALF_WIDTH], INK_BLACK, GAP);
}
