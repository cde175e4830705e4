/* Inside nyancat: the frame ROM with its address, and the two stages after it. */
#include <string.h>

#include "chips/nyancat/nyancat.h"
#include "video/views/beam_parts.h"

enum {
	ROM_TOP = BEAM_FIGURE_TOP,
	ROM_CELL = BEAM_PANEL_WIDTH / NYANCAT_CELLS,
	STAGE_HEIGHT = 36,
	STAGE_PITCH = 62,
	PADDING = 5,
	SWATCH = 8,
};

struct insides {
	const struct nyancat_rom *rom;
	struct nyancat_pipeline pipeline;
};

static struct insides insides_of(const struct probe *probe)
{
	const struct nyancat *chip = (const void *)&probe->state;

	return (struct insides){chip->rom, nyancat_pipeline(chip)};
}

static uint8_t palette_colour(const struct insides *nyancat, int index)
{
	return colour_swap_red_blue(nyancat->rom->palette[index]);
}

static struct point cell_of(int address)
{
	return (struct point){address % NYANCAT_CELLS, address / NYANCAT_CELLS % NYANCAT_CELLS};
}

static void draw_rom(struct beam_view *view, const struct insides *nyancat)
{
	const struct nyancat_image *image = &nyancat->rom->images[nyancat->pipeline.image];
	uint8_t line[BEAM_PANEL_WIDTH];

	for (int row = 0; row < NYANCAT_CELLS; row++) {
		for (size_t column = 0; column < NYANCAT_CELLS; column++)
			memset(&line[column * ROM_CELL],
			       palette_colour(nyancat, image->index[row][column]), ROM_CELL);
		for (int i = 0; i < ROM_CELL; i++)
			memcpy(drawing_pixel(view->drawing, BEAM_PANEL_LEFT,
					     ROM_TOP + row * ROM_CELL + i),
			       line, sizeof(line));
	}
	draw_frame(view->drawing,
		   (struct rect){BEAM_PANEL_LEFT, ROM_TOP, BEAM_PANEL_WIDTH, BEAM_PANEL_WIDTH},
		   INK_DARK);
}

static void draw_cross_hairs(struct beam_view *view, struct point cell)
{
	struct rect mark = {BEAM_PANEL_LEFT + cell.x * ROM_CELL, ROM_TOP + cell.y * ROM_CELL,
			    ROM_CELL, ROM_CELL};

	draw_fill(view->drawing,
		  (struct rect){BEAM_PANEL_LEFT, mark.y + 1, mark.x - BEAM_PANEL_LEFT, 1},
		  INK_BEAM);
	draw_fill(view->drawing, (struct rect){mark.x + 1, ROM_TOP, 1, mark.y - ROM_TOP}, INK_BEAM);
	draw_frame(view->drawing, mark, INK_BEAM);
	draw_frame(view->drawing, (struct rect){mark.x - 1, mark.y - 1, ROM_CELL + 2, ROM_CELL + 2},
		   INK_BLACK);
}

static struct rect stage_box(int stage)
{
	return (struct rect){BEAM_PANEL_LEFT, BEAM_DETAILS_TOP + stage * STAGE_PITCH,
			     BEAM_PANEL_WIDTH, STAGE_HEIGHT};
}

/* Returns where the stage's details go. */
static struct point draw_stage(struct beam_view *view, int stage, const char *name, int value)
{
	struct rect box = stage_box(stage);
	struct point text = {box.x + PADDING, box.y + PADDING};
	struct beam_style large = {INK_WHITE, BEAM_TEXT_LARGE, TEXT_LEFT};

	draw_frame(view->drawing, box, value < 0 ? INK_DARK : INK_GREY);
	beam_print(view, text.x, text.y - 1, STYLE_HEADING, "%s", name);
	if (value < 0)
		beam_print(view, text.x, text.y + 15, STYLE_LABEL, "outside the picture");
	else
		beam_print(view, text.x, text.y + 14, large, stage == 2 ? "0x%02x" : "%d", value);
	return (struct point){box.x + box.width - PADDING, text.y + 12};
}

static void draw_arrow(struct beam_view *view, int stage, const char *caption)
{
	struct rect box = stage_box(stage);
	int x = box.x + 12, from = box.y + box.height + 3, to = box.y + STAGE_PITCH - 4;

	draw_fill(view->drawing, (struct rect){x, from, 1, to - from}, INK_GREY);
	for (int i = 0; i < 4; i++)
		draw_fill(view->drawing, (struct rect){x - i, to - i, 2 * i + 1, 1}, INK_GREY);
	beam_print(view, x + 10, from + 6, STYLE_LABEL, "%s", caption);
}

/* The palette, ending at `corner`, with the entry that is being read framed. */
static void draw_palette(struct beam_view *view, const struct insides *nyancat, struct point corner)
{
	int size = SWATCH, left = corner.x - NYANCAT_COLOURS * size;

	for (int i = 0; i < NYANCAT_COLOURS; i++)
		draw_fill(view->drawing, (struct rect){left + i * size, corner.y, size - 1, 14},
			  palette_colour(nyancat, i));
	draw_frame(view->drawing,
		   (struct rect){left + nyancat->pipeline.index * size, corner.y - 1, size - 1, 16},
		   INK_BEAM);
}

static void draw_stages(struct beam_view *view, const struct probe *probe)
{
	const struct insides insides = insides_of(probe), *nyancat = &insides;
	const struct nyancat_pipeline *pipeline = &nyancat->pipeline;
	struct point at = draw_stage(view, 0, "ADDRESS", pipeline->address);
	struct point cell = cell_of(pipeline->address);

	if (pipeline->address >= 0)
		beam_print(view, at.x, at.y + 6, STYLE_VALUE, "row %d, column %d", cell.y, cell.x);
	draw_arrow(view, 0, "frame ROM, a clock later");

	at = draw_stage(view, 1, "STAGE 1: COLOUR INDEX", pipeline->index);
	if (pipeline->index >= 0)
		draw_palette(view, nyancat, at);
	draw_arrow(view, 1, "palette ROM, a clock later");

	at = draw_stage(view, 2, "STAGE 2: RRGGBB, ON THE PINS", pipeline->rrggbb);
	if (pipeline->rrggbb >= 0) {
		struct rect swatch = {at.x - 64, at.y, 64, 14};

		draw_fill(view->drawing, swatch, colour_swap_red_blue((uint8_t)pipeline->rrggbb));
		draw_frame(view->drawing, swatch, INK_DARK);
	}
}

static void draw_figure(struct beam_view *view, const struct probe *probe)
{
	const struct insides insides = insides_of(probe), *nyancat = &insides;

	beam_print(view, BEAM_PANEL_LEFT, BEAM_PANEL_TOP, STYLE_HEADING, "THE FRAME ROM");
	beam_print(view, BEAM_PANEL_RIGHT, BEAM_PANEL_TOP, STYLE_VALUE, "image %d",
		   nyancat->pipeline.image);
	draw_rom(view, nyancat);
	if (nyancat->pipeline.address >= 0)
		draw_cross_hairs(view, cell_of(nyancat->pipeline.address));
}

static uint64_t figure_key(const struct probe *probe)
{
	struct nyancat_pipeline pipeline = insides_of(probe).pipeline;

	return (uint64_t)pipeline.image << 32 | (uint32_t)pipeline.address;
}

static json_t *report(const struct probe *probe)
{
	struct nyancat_pipeline pipeline = insides_of(probe).pipeline;

	return json_pack("{si si si}", "address", pipeline.address, "index", pipeline.index,
			 "rrggbb", pipeline.rrggbb);
}

const struct beam_panel nyancat_panel = {draw_figure, figure_key, draw_stages, .report = report};
