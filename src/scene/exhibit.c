#include "scene/exhibit.h"

#include <string.h>

#include "video/views/compare.h"

enum {
	/* A screen with twice this on its shorter side is laid out at half its size, and so on. */
	SHORT_SIDE_ENOUGH = 1080
};

static const struct captions our_own;

void exhibit_finish(struct exhibit *exhibit)
{
	font_free(exhibit->font);
	drawing_free(&exhibit->drawing);
	for (int i = 0; i < EXHIBIT_LABELS_MAX; i++)
		drawing_free(&exhibit->label_drawings[i]);
	exhibit->font = NULL;
	exhibit->key.type = NULL;
	exhibit->overflows = false;
}

int exhibit_set_captions(struct exhibit *exhibit, const struct captions *captions,
			 struct problem *problem)
{
	exhibit_finish(exhibit);
	exhibit->captions = captions;
	return captions->font[0] ? font_open(captions->font, &exhibit->font, problem) : 0;
}

static struct point turned(struct point size, bool sideways)
{
	return sideways ? (struct point){size.y, size.x} : size;
}

static struct subject subject_of_scene(const struct scene_type *type)
{
	struct point all =
		turned((struct point){VGA_WIDTH, VGA_HEIGHT}, type->chip->frame->sideways);
	struct point whole = type->whole.x ? type->whole : all;

	return (struct subject){whole, type->least.x ? type->least : whole, .is_pair = type->twin};
}

static struct subject subject_of_beam(struct rect part)
{
	struct point size = {part.width, part.height};

	return (struct subject){size, size, .has_text = true};
}

bool exhibit_fits(const struct scene_type *type, bool beam, int width, int height)
{
	struct subject subject = beam ? subject_of_beam(VGA_RECT) : subject_of_scene(type);

	return arrange(&subject, width, height, beam ? PLACARD_NONE : PLACARD_PIXELS).fit !=
	       FIT_SHRUNK;
}

/*
 * The placard takes the place of the column of details where they don't both fit, or where a
 * passer-by then gets a clearly larger raster. Someone who works the beam gets the details back.
 */
static struct arrangement arrange_beam(const struct exhibit_key *key)
{
	struct subject all = subject_of_beam(VGA_RECT), main = subject_of_beam(BEAM_MAIN_RECT);
	struct arrangement whole = arrange(&all, key->width, key->height, key->placard);
	struct arrangement part = arrange(&main, key->width, key->height, key->placard);

	if (whole.fit == FIT_SHRUNK && key->is_studied)
		whole = arrange(&all, key->width, key->height, PLACARD_NONE);
	if (key->is_guided && 7 * part.pictures[0].height > 8 * whole.pictures[0].height)
		return part;
	return whole.fit == FIT_SHRUNK ? part : whole;
}

static void choose_words(struct exhibit *exhibit)
{
	const struct exhibit_key *key = &exhibit->key;
	const struct scene_type *type = key->type;
	const struct captions *captions = exhibit->captions ? exhibit->captions : &our_own;
	struct placard_words *words = &exhibit->placard.words;
	const char *name = key->name.text;

	words->captions = captions;
	if (key->beam) {
		words->title = captions_word(captions, WORD_BEAM_TITLE);
		words->caption =
			captions_find(captions, name, ".beam",
				      captions_find(captions, "beam", "", type->beam_caption));
	} else {
		words->title =
			captions_find(captions, name, ".title", type->title ? type->title : name);
		words->caption = captions_find(captions, name, "", type->caption);
	}
	words->legend = key->beam ? "" : captions_word(captions, WORD_WALKER);
	if (!words->caption)
		words->caption = "";
	hints_list(&words->hints, &(struct hints_context){captions, &key->controls, key->on_desktop,
							  key->placard == PLACARD_TEXT,
							  type->steerable, key->beam});
}

/* At its own pace the beam view is for passers-by, so plain words cover its headings. */
static void list_beam_labels(struct exhibit *exhibit)
{
	static const struct rect headings[EXHIBIT_LABELS_MAX] = BEAM_HEADING_RECTS;
	const struct captions *captions = exhibit->placard.words.captions;
	const struct arrangement *arrangement = &exhibit->arrangement;
	struct transform view = {
		{0, 0, arrangement->crop.x, arrangement->crop.y}, 0, arrangement->pictures[0]};

	for (int i = 0; i < EXHIBIT_LABELS_MAX; i++) {
		const char *text = captions_word(captions, WORD_BEAM_HEADING + i);

		if (i == 0 && !text[0] && exhibit->key.type->beam_heading)
			text = exhibit->key.type->beam_heading;
		exhibit->labels[exhibit->label_count++] =
			(struct label){transform_rect(view, headings[i]), text,
				       i == 1 ? INK_YELLOW : INK_WHITE, i == 0, TEXT_LEFT};
	}
}

static void list_labels(struct exhibit *exhibit)
{
	static const uint8_t colours[] = {INK_DESIGNED, INK_FABRICATED};
	const struct captions *captions = exhibit->placard.words.captions;

	exhibit->label_count = 0;
	if (exhibit->key.is_guided && exhibit->key.placard == PLACARD_PIXELS)
		list_beam_labels(exhibit);
	for (int i = 0; i < 2 && exhibit->key.type->twin && !exhibit->key.beam; i++)
		exhibit->labels[exhibit->label_count++] = (struct label){
			exhibit->arrangement.labels[i], captions_word(captions, WORD_DESIGNED + i),
			colours[i], true, TEXT_CENTRE};
}

static bool shows_beam_figure(const struct exhibit *exhibit)
{
	return exhibit->key.beam && exhibit->key.type->panel &&
	       exhibit->arrangement.crop.x < VGA_WIDTH;
}

static bool shows_map(const struct exhibit *exhibit)
{
	return exhibit->key.type->steerable && !exhibit->key.beam;
}

/* Returns whether its words fit. */
static bool draw_placard(struct exhibit *exhibit)
{
	struct placard *placard = &exhibit->placard;
	struct rect area = exhibit->arrangement.placard;

	placard->figure = (struct rect){0};
	if (!drawing_resize(&exhibit->drawing, area.width, area.height))
		return true;
	placard->width = area.width;
	placard->height = area.height;
	placard->figure_step = shows_beam_figure(exhibit) ? BEAM_FIGURE_RECT.width
			       : shows_map(exhibit)       ? RAYBOX_MAP_SIZE
							  : 0;

	bool fits = placard_plan(placard);
	placard_draw(placard, &exhibit->drawing);
	exhibit->seconds = -1;
	exhibit->map = (struct little_map){
		.view = {&exhibit->drawing,
			 {placard->figure.x, placard->figure.y},
			 .cell_size = placard->figure.width / RAYBOX_MAP_SIZE},
	};
	return fits;
}

static void rearrange(struct exhibit *exhibit, struct stage *stage)
{
	const struct exhibit_key *key = &exhibit->key;
	struct subject subject = subject_of_scene(key->type);

	exhibit->arrangement = key->beam ? arrange_beam(key)
					 : arrange(&subject, key->width, key->height, key->placard);
	choose_words(exhibit);
	list_labels(exhibit);
	if (key->placard == PLACARD_TEXT) {
		drawing_resize(&exhibit->drawing, 0, 0);
		return;
	}
	exhibit->placard.font = exhibit->font ? exhibit->font : stage_font(stage);
	exhibit->overflows = !draw_placard(exhibit);
	for (int i = 0; i < exhibit->label_count; i++)
		exhibit->overflows |= !label_draw(&exhibit->labels[i], exhibit->placard.font,
						  &exhibit->label_drawings[i]);
}

/* Returns whether it differs from the last. */
static bool update_key(struct exhibit *exhibit, const struct stage *stage,
		       const struct screen_setup *setup)
{
	int shrink = int_max(int_min(setup->width, setup->height) / SHORT_SIDE_ENOUGH, 1);
	struct exhibit_key key;

	memset(&key, 0, sizeof(key));
	key.type = stage->shown.scene.type;
	key.name = stage->shown.scene.name;
	key.beam = stage->shown.beam;
	key.is_guided = key.beam && !stage->beam.paused && !stage->beam.speed;
	key.is_studied = key.beam && !key.is_guided && setup->is_borrowed;
	key.placard = setup->is_text ? PLACARD_TEXT : PLACARD_PIXELS;
	key.on_desktop = setup->on_desktop;
	key.width = setup->width / shrink;
	key.height = setup->height / shrink;
	if (setup->controls)
		memcpy(&key.controls, setup->controls, sizeof(key.controls));
	// NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the padding is zero.
	if (memcmp(&key, &exhibit->key, sizeof(key)) == 0)
		return false;
	if (key.width != exhibit->key.width || key.height != exhibit->key.height)
		font_forget_glyphs(exhibit->font ? exhibit->font : stage->font);
	memcpy(&exhibit->key, &key, sizeof(key));
	return true;
}

static void add_pictures(struct layout *layout, const struct exhibit *exhibit,
			 const struct stage *stage)
{
	const struct arrangement *arrangement = &exhibit->arrangement;
	bool sideways = exhibit->key.type->chip->frame->sideways;
	struct point crop = turned(arrangement->crop, sideways);
	struct rect source = {(VGA_WIDTH - crop.x) / 2 + exhibit->key.type->off_centre,
			      (VGA_HEIGHT - crop.y) / 2, crop.x, crop.y};

	for (int i = 0; i < 2; i++)
		layout_add(layout,
			   (struct tile){{source, sideways ? 3 : 0, arrangement->pictures[i]},
					 .picture = i ? stage->shown.twin : stage->shown.picture});
}

static void add_labels(struct layout *layout, const struct exhibit *exhibit)
{
	for (int i = 0; i < exhibit->label_count && exhibit->key.placard == PLACARD_PIXELS; i++) {
		const struct drawing *drawing = &exhibit->label_drawings[i];

		if (drawing->surface.width)
			layout_add(layout, (struct tile){{drawing_bounds(drawing), 0,
							  exhibit->labels[i].area},
							 .drawing = drawing});
	}
}

static void add_beam_view(struct layout *layout, const struct exhibit *exhibit, struct stage *stage)
{
	const struct arrangement *arrangement = &exhibit->arrangement;
	struct rect source = {0, 0, arrangement->crop.x, arrangement->crop.y};

	stage_picture(stage);
	layout_add(layout, (struct tile){{source, 0, arrangement->pictures[0]},
					 .drawing = &stage->drawing});
}

static void add_placard(struct layout *layout, struct exhibit *exhibit, const struct stage *stage,
			int seconds)
{
	struct rect area = exhibit->arrangement.placard, figure = exhibit->placard.figure;

	if (rect_is_empty(drawing_bounds(&exhibit->drawing)))
		return;
	if (seconds != exhibit->seconds)
		placard_draw_banner(&exhibit->placard, &exhibit->drawing, seconds);
	exhibit->seconds = seconds;
	if (shows_map(exhibit) && !rect_is_empty(figure))
		little_map_draw(&exhibit->map, &stage->raybox, stage->scene_generation);
	layout_add(layout, (struct tile){{drawing_bounds(&exhibit->drawing), 0, area},
					 .drawing = &exhibit->drawing});
	figure.x += area.x;
	figure.y += area.y;
	if (shows_beam_figure(exhibit))
		layout_add(layout, (struct tile){{BEAM_FIGURE_RECT, 0, figure},
						 .drawing = &stage->drawing});
}

struct layout exhibit_layout(struct exhibit *exhibit, struct stage *stage,
			     const struct screen_setup *setup)
{
	if (update_key(exhibit, stage, setup))
		rearrange(exhibit, stage);

	struct layout layout = {exhibit->key.width, exhibit->key.height, .averages = true};
	if (exhibit->key.beam)
		add_beam_view(&layout, exhibit, stage);
	else
		add_pictures(&layout, exhibit, stage);
	add_labels(&layout, exhibit);
	add_placard(&layout, exhibit, stage, setup->seconds_until_home);
	return layout;
}

int exhibit_list_paragraphs(struct exhibit *exhibit, int seconds, struct layout_text *paragraphs)
{
	struct rect area = rect_grown(exhibit->arrangement.placard, -1);
	int count = exhibit->label_count;

	for (int i = 0; i < count; i++)
		paragraphs[i] =
			(struct layout_text){exhibit->labels[i].area, exhibit->labels[i].text,
					     .colour = exhibit->labels[i].colour};
	return count +
	       placard_list_paragraphs(&exhibit->placard, area, seconds, paragraphs + count);
}
