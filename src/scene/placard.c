/*
 * From the top: the exhibit's title, the scene's title, its caption, the figure, and what to press.
 * On a wide placard the figure stands to the right. All sizes follow from that of the caption.
 */
#include "scene/placard.h"

#include <math.h>
#include <stdio.h>

enum {
	TYPE_MIN = 9,
	WIDTH_EMS_MIN = 10,
	FIGURE_EMS_MIN = 6,
	FIGURE_EMS = 10,
};

static int margin(const struct placard *placard)
{
	return int_max(placard->size * 2 / 3, (int_min(placard->width, placard->height) - 60) / 14);
}

static int gap(const struct placard *placard)
{
	return placard->size / 2;
}

static struct text_style style_of(const struct placard *placard, int percent, bool bold,
				  uint8_t colour)
{
	return (struct text_style){
		{placard->font, (placard->size * percent + 50) / 100, bold}, colour, TEXT_LEFT};
}

static struct text_column column_at(const struct placard *placard, struct drawing *drawing, int y)
{
	return (struct text_column){drawing, {margin(placard), y, placard->text_width, 0}, false};
}

static struct caption banner_text(const struct placard *placard, int seconds)
{
	char number[16] = "{}";

	if (seconds)
		snprintf(number, sizeof(number), "%d", seconds);
	return captions_fill(placard->words.captions, seconds ? WORD_COUNTDOWN : WORD_TITLE,
			     number);
}

static uint8_t banner_colour(int seconds)
{
	return seconds ? INK_ORANGE : INK_CYAN;
}

static void add_banner(const struct placard *placard, struct text_column *column, int seconds)
{
	text_add_paragraph(column, style_of(placard, 100, seconds, banner_colour(seconds)),
			   banner_text(placard, seconds).text);
}

static void add_story(const struct placard *placard, struct text_column *column)
{
	text_add_paragraph(column, style_of(placard, 150, true, INK_WHITE), placard->words.title);
	column->rect.height += gap(placard);
	text_add_paragraph(column, style_of(placard, 100, false, INK_WHITE),
			   placard->words.caption);
}

static struct text_style control_style(const struct placard *placard)
{
	return style_of(placard, 100, true, INK_YELLOW);
}

static struct text_style legend_style(const struct placard *placard)
{
	return style_of(placard, 85, false, INK_GREY);
}

static int control_width(const struct placard *placard, const struct hint *hint)
{
	struct typeface typeface = control_style(placard).typeface;

	return text_width(typeface, hint->control.text) + text_width(typeface, " ");
}

/* The actions go beside their controls if all fit there, and else beneath them. */
static void add_hints(const struct placard *placard, struct text_column *column)
{
	const struct hint *hints = placard->words.hints.list;
	struct text_style action = style_of(placard, 100, false, INK_WHITE);
	bool one_line = true;

	for (int i = 0; i < placard->hint_count; i++)
		one_line &= control_width(placard, &hints[i]) +
				    text_width(action.typeface, hints[i].action) <=
			    column->rect.width;
	for (int i = 0; i < placard->hint_count; i++) {
		column->rect.height += gap(placard) * (i == 0 ? 3 : 2 - one_line) / 2;

		struct text_column beside = *column;
		beside.rect.x += control_width(placard, &hints[i]);
		text_add_paragraph(column, control_style(placard), hints[i].control.text);
		text_add_paragraph(one_line ? &beside : column, action, hints[i].action);
	}
}

/* Returns the side of the largest figure within `room`, or 0 if that is too small to read. */
static int figure_side(const struct placard *placard, int room)
{
	int step = placard->figure_step;
	int side =
		int_min(room, int_max(FIGURE_EMS * placard->size + step / 2, step)) / step * step;

	return side >= FIGURE_EMS_MIN * placard->size ? side : 0;
}

/* Places everything for the present size and hints, and returns whether it fits. */
static bool try_plan(struct placard *placard, bool with_figure)
{
	int edge = margin(placard), bottom = placard->height - edge;
	bool is_wide = 3 * placard->width > 4 * placard->height;
	int legend = placard->words.legend[0] ? placard->size * 4 / 3 : 0;
	int side = with_figure && is_wide ? figure_side(placard, bottom - edge - legend) : 0;

	placard->figure = (struct rect){placard->width - edge - side,
					(placard->height - side - legend) / 2, side, side};
	placard->text_width = placard->width - 2 * edge - (side ? side + edge : 0);

	struct text_column title = column_at(placard, NULL, edge), countdown = title;
	struct text_column story = title, hints = title;

	add_banner(placard, &title, 0);
	add_banner(placard, &countdown, PLACARD_COUNTDOWN_MAX);
	add_story(placard, &story);
	add_hints(placard, &hints);
	placard->banner = (struct rect){0, edge, edge + placard->text_width + 1,
					int_max(title.rect.height, countdown.rect.height)};
	placard->hints_top = bottom - hints.rect.height;

	int story_end = edge + placard->banner.height + story.rect.height + gap(placard);
	int room = placard->hints_top - story_end - (with_figure && !is_wide ? legend : 0);
	if (with_figure && !is_wide) {
		side = figure_side(placard,
				   int_min(room - 3 * gap(placard), placard->width - gap(placard)));
		placard->figure = (struct rect){int_min(edge, (placard->width - side) / 2),
						story_end + (room - side) / 2, side, side};
	}
	placard->hints_top = int_max(placard->hints_top, story_end);
	if (with_figure && legend &&
	    placard->figure.x + 3 * gap(placard) +
			    text_width(legend_style(placard).typeface, placard->words.legend) >
		    placard->width)
		return false;
	return room >= 0 && (side > 0 || !with_figure) && !title.split_word &&
	       !countdown.split_word && !story.split_word && !hints.split_word;
}

/* With fewer hints than `needed` it fails. Of the rest, it shows those that there is room for. */
static bool try_sizes(struct placard *placard, int largest, int smallest, int needed,
		      bool with_figure)
{
	for (int size = largest; size >= smallest; size -= 1 + size / 20) {
		placard->size = size;
		placard->hint_count = needed;
		if (!try_plan(placard, with_figure))
			continue;
		placard->hint_count = placard->words.hints.count;
		while (!try_plan(placard, with_figure))
			placard->hint_count--;
		return true;
	}
	return false;
}

/* The type shrinks by up to a third. Then the lesser hints go, and then the figure. */
bool placard_plan(struct placard *placard)
{
	const struct hints *hints = &placard->words.hints;
	bool has_figure = placard->figure_step;
	/* 13 pixels on a 640x480 screen, and about 40 on 1920x1080. */
	double by_area = 3.5 + sqrt(placard->width * placard->height) / (has_figure ? 29 : 26);
	int largest = int_min((int)lround(by_area), (placard->width + 6) / WIDTH_EMS_MIN);

	largest = int_max(largest, TYPE_MIN + 1);

	int smallest = int_max(largest * 2 / 3, TYPE_MIN + 1);
	return try_sizes(placard, largest, smallest, hints->count, has_figure) ||
	       try_sizes(placard, largest, smallest, hints->needed, has_figure) ||
	       try_sizes(placard, largest, TYPE_MIN, hints->needed, false);
}

void placard_draw_banner(const struct placard *placard, struct drawing *drawing, int seconds)
{
	struct text_column column = column_at(placard, drawing, placard->banner.y);

	draw_begin(drawing, placard->banner);
	add_banner(placard, &column, seconds);
}

/* Under the map: a white square like the walker's, and what that is. */
static void draw_legend(const struct placard *placard, struct drawing *drawing)
{
	struct text_style style = legend_style(placard);
	int mark = text_capitals(style.typeface.size);
	int x = placard->figure.x, y = placard->figure.y + placard->figure.height + gap(placard);

	draw_fill(drawing, (struct rect){x, y, mark, mark}, INK_WHITE);
	text_draw(drawing, x + mark + gap(placard), y, style, placard->words.legend);
}

void placard_draw(const struct placard *placard, struct drawing *drawing)
{
	struct text_column story =
		column_at(placard, drawing, placard->banner.y + placard->banner.height);
	struct text_column hints = column_at(placard, drawing, placard->hints_top);

	draw_begin(drawing, drawing_bounds(drawing));
	add_story(placard, &story);
	if (placard->figure.width && placard->words.legend[0])
		draw_legend(placard, drawing);
	if (placard->hint_count)
		draw_fill(drawing,
			  (struct rect){hints.rect.x, hints.rect.y, hints.rect.width,
					1 + placard->size / 24},
			  INK_DARK);
	add_hints(placard, &hints);
}

int placard_list_paragraphs(struct placard *placard, struct rect area, int seconds,
			    struct layout_text *paragraphs)
{
	const struct placard_words *words = &placard->words;
	struct layout_text *next = paragraphs;

	placard->banner_text = banner_text(placard, seconds);
	*next++ = (struct layout_text){area, placard->banner_text.text,
				       .colour = banner_colour(seconds)};
	*next++ = (struct layout_text){area, words->title, .colour = INK_WHITE};
	*next++ = (struct layout_text){area, words->caption, .colour = INK_GREY};
	*next++ = (struct layout_text){area, .text = ""};
	for (int i = 0; i < words->hints.count; i++) {
		const struct hint *hint = &words->hints.list[i];

		*next++ = (struct layout_text){area, hint->control.text, .colour = INK_YELLOW};
		*next++ = (struct layout_text){area, hint->action, INK_WHITE, .runs_on = true};
	}
	return (int)(next - paragraphs);
}
