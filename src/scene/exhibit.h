/* The exhibit layout: the scene the right way up, and a placard that says what it is. */
#pragma once

#include "scene/arrangement.h"
#include "scene/label.h"
#include "scene/placard.h"
#include "scene/stage.h"
#include "video/views/map_view.h"

enum {
	EXHIBIT_LABELS_MAX = 4,
	EXHIBIT_PARAGRAPHS = EXHIBIT_LABELS_MAX + PLACARD_PARAGRAPHS,
};

/* All that a layout depends on, beside the stage and the captions. */
struct screen_setup {
	bool is_exhibit;
	bool upright; /* of the bare picture, which needs nothing below */
	bool is_text; /* a terminal, which is given words as text and not as pixels */

	int width, height;                       /* as the viewer sees them */
	bool on_desktop;                         /* in a window or a terminal */
	const struct controls_present *controls; /* may be NULL */
	bool is_borrowed;                        /* a visitor or a script has the screen */
	int seconds_until_home;                  /* 0 for no countdown */
};

/* What the placard and the arrangement were made for. Its padding is zero. */
struct exhibit_key {
	const struct scene_type *type;
	struct scene_name name;
	bool beam, on_desktop;
	bool is_guided;  /* the beam goes at its own pace */
	bool is_studied; /* someone has paused it, or set its speed */
	enum placard_kind placard;
	int width, height;
	struct controls_present controls;
};

/* All zero is ready, with our own words. Anyone may read the fields. */
struct exhibit {
	const struct captions *captions;
	struct font *font; /* the operator's, or NULL */

	struct exhibit_key key;
	struct arrangement arrangement;
	struct placard placard;
	bool overflows; /* some words don't fit */
	int seconds;    /* on the banner */
	struct little_map map;
	struct drawing drawing;
	int label_count;
	struct label labels[EXHIBIT_LABELS_MAX];
	struct drawing label_drawings[EXHIBIT_LABELS_MAX];
};

/*
 * Borrows `captions` until the next call. Returns 0, or a negative errno if their font is no good:
 * the packaged one then stands in.
 */
int exhibit_set_captions(struct exhibit *exhibit, const struct captions *captions,
			 struct problem *problem);
void exhibit_finish(struct exhibit *exhibit);

/* Redraws the placard only where it changes. A very large screen gets a layout to be enlarged. */
struct layout exhibit_layout(struct exhibit *exhibit, struct stage *stage,
			     const struct screen_setup *setup);

/* For a terminal, after that: fills up to EXHIBIT_PARAGRAPHS, and returns how many. */
int exhibit_list_paragraphs(struct exhibit *exhibit, int seconds, struct layout_text *paragraphs);

/* Whether a screen of this size shows the scene, or all of its beam view, without shrinking it. */
bool exhibit_fits(const struct scene_type *type, bool beam, int width, int height);
