/* Every word of the placard, and the [captions] section that replaces them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "base/problem.h"

enum {
	CAPTION_KEY_MAX = 80,
	CAPTION_BYTES_MAX = 1000,
	CAPTIONS_BYTES_MAX = 16384,
};

/* A plain value. All zero has our own words and font. */
struct captions {
	char font[256];
	size_t length;
	char pairs[CAPTIONS_BYTES_MAX]; /* a key and its text in turn, each ending in a zero */
};

/* The words that belong to no scene. */
enum word {
	WORD_TITLE,
	WORD_COUNTDOWN,
	WORD_BEAM_TITLE,
	WORD_BEAM_HEADING,
	WORD_BEAM_SPOT,
	WORD_BEAM_LEGEND,
	WORD_BEAM_WIRES,
	WORD_WALKER,
	WORD_DESIGNED,
	WORD_FABRICATED,

	WORD_STICK,
	WORD_ARROWS,
	WORD_DRAG,
	WORD_TAP,
	WORD_MOUSE,
	WORD_BUTTONS,
	WORD_BUTTON,
	WORD_NAMED,
	WORD_NUMBERED,

	WORD_WALK,
	WORD_ENTER,
	WORD_NEXT,
	WORD_TOUR,
	WORD_BEAM,
	WORD_FULL_SPEED,
	WORD_PAUSE,
	WORD_MAP,
	WORD_DEBUG,
	WORD_RESET,
	WORD_DRIFT,
	WORD_SAVE,
	WORD_FULLSCREEN,
	WORD_QUIT,
	WORDS,
};

/* Text that is ready to draw. */
struct caption {
	char text[CAPTION_BYTES_MAX + 1];
};

/* Whether `key` is that of one of the words above. */
bool captions_is_word(const char *key);

/* Whether it is that, or NAME, NAME.title or NAME.beam for any name that a scene may have. */
bool captions_takes_key(const char *key);

/* Empty text leaves the words out. Returns 0, or -EINVAL with the fix and no change. */
int captions_set(struct captions *captions, const char *key, const char *text,
		 struct problem *problem);

/* Returns the text for the key `name` + `ending`, in any letter case, or else `otherwise`. */
const char *captions_find(const struct captions *captions, const char *name, const char *ending,
			  const char *otherwise);

const char *captions_word_key(enum word word);
const char *captions_word(const struct captions *captions, enum word word);

/* The word with `value` in place of its first {}. Nothing else in either has a meaning. */
struct caption captions_fill(const struct captions *captions, enum word word, const char *value);

/* Gives the keys in turn, starting from NULL and ending in it. */
const char *captions_next_key(const struct captions *captions, const char *key);
