/* The placard: sets its words in the largest type that fits, and leaves room for a figure. */
#pragma once

#include "scene/hints.h"
#include "video/views/text.h"

enum {
	PLACARD_COUNTDOWN_MAX = 10,
	PLACARD_PARAGRAPHS = 4 + 2 * HINTS_MAX,
};

struct placard_words {
	const struct captions *captions; /* for the exhibit's title and the countdown */
	const char *title, *caption;     /* of the scene */
	const char *legend;              /* for the walker on the map; may be empty */
	struct hints hints;
};

struct placard {
	/* Set these, and call placard_plan(). */
	struct font *font;
	struct placard_words words;
	int width, height;
	int figure_step; /* the figure is a square whose side is a multiple of this; 0 for none */

	int size; /* of the caption's type */
	int hint_count;
	struct rect banner; /* the exhibit's title, which the countdown replaces */
	struct rect figure; /* empty if there was no room */
	int text_width, hints_top;
	struct caption banner_text; /* for a terminal */
};

/* Returns false if the words don't fit even in the smallest type. What fits is still drawn. */
bool placard_plan(struct placard *placard);

/* Draws all but the figure. */
void placard_draw(const struct placard *placard, struct drawing *drawing);

/* Redraws only the banner: the seconds until the tour resumes, or with 0 the title. */
void placard_draw_banner(const struct placard *placard, struct drawing *drawing, int seconds);

/* The words alone, for a terminal to set in `area`. It needs no plan. Returns their count. */
int placard_list_paragraphs(struct placard *placard, struct rect area, int seconds,
			    struct layout_text *paragraphs);
