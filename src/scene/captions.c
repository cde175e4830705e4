#include "scene/captions.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"
#include "control/values.h"

/* A scene's name has no dot, so these keys can't be taken for one. */
static const struct {
	const char *key, *text;
} words[WORDS] = {
	[WORD_TITLE] = {"title", "CHIPS THAT DRAW"},
	[WORD_COUNTDOWN] = {"tour.countdown", "Tour resumes in {}"},
	[WORD_BEAM_TITLE] = {"beam.title", "The chip in slow\u00a0motion"},
	[WORD_BEAM_HEADING] = {"label.beam", ""}, /* our own words are the scene's */
	[WORD_BEAM_SPOT] = {"label.spot",
			    "The yellow spot is the dot that the chip is drawing now."},
	[WORD_BEAM_LEGEND] =
		{"label.legend",
		 "Dim: not redrawn yet. Stripes: a rest after each line, and each picture."},
	[WORD_BEAM_WIRES] =
		{"label.wires",
		 "Below: the last few dots, and the wires that take them to the screen."},
	[WORD_WALKER] = {"label.walker", "You are here"},
	[WORD_DESIGNED] = {"label.designed", "As it was designed"},
	[WORD_FABRICATED] = {"label.fabricated", "As it came from the factory"},

	[WORD_STICK] = {"control.stick", "Push the stick"},
	[WORD_ARROWS] = {"control.arrows", "Press the arrows"},
	[WORD_DRAG] = {"control.drag", "Drag the picture"},
	[WORD_TAP] = {"control.tap", "Tap here"},
	[WORD_MOUSE] = {"control.mouse", "Hold the right mouse button"},
	[WORD_BUTTONS] = {"control.buttons", "Use the buttons"},
	[WORD_BUTTON] = {"control.button", "Press the button"},
	[WORD_NAMED] = {"control.named", "Press {}"},
	[WORD_NUMBERED] = {"control.numbered", "Press button {}"},

	[WORD_WALK] = {"action.walk", "to walk"},
	[WORD_ENTER] = {"action.enter", "to play a 3D\u00a0maze"},
	[WORD_NEXT] = {"action.next", "for the next scene"},
	[WORD_TOUR] = {"action.tour", "for the tour"},
	[WORD_BEAM] = {"action.beam", "for slow motion"},
	[WORD_FULL_SPEED] = {"action.full_speed", "for full speed"},
	[WORD_PAUSE] = {"action.pause", "to pause"},
	[WORD_MAP] = {"action.map", "for a larger map"},
	[WORD_DEBUG] = {"action.debug", "to see the chip's numbers"},
	[WORD_RESET] = {"action.reset", "to restart the chip"},
	[WORD_DRIFT] = {"action.drift", "to drift sideways"},
	[WORD_SAVE] = {"action.save", "to save a picture"},
	[WORD_FULLSCREEN] = {"action.fullscreen", "to fill the screen"},
	[WORD_QUIT] = {"action.quit", "to quit"},
};

bool captions_is_word(const char *key)
{
	for (int i = 0; i < WORDS; i++)
		if (strcasecmp(key, words[i].key) == 0)
			return true;
	return false;
}

bool captions_takes_key(const char *key)
{
	const char *ending = key + strcspn(key, ".");
	char name[CAPTION_KEY_MAX];
	struct scene_name parsed;
	struct problem unused;

	if (captions_is_word(key))
		return true;
	snprintf(name, sizeof(name), "%.*s", (int)(ending - key), key);
	return scene_name_parse(name, &parsed, &unused) == 0 &&
	       (!*ending || strcasecmp(ending, ".title") == 0 || strcasecmp(ending, ".beam") == 0);
}

static const char *after(const char *text)
{
	return text + strlen(text) + 1;
}

const char *captions_next_key(const struct captions *captions, const char *key)
{
	const char *next = key ? after(after(key)) : captions->pairs;

	return next < captions->pairs + captions->length ? next : NULL;
}

static const char *find_key(const struct captions *captions, const char *name, const char *ending)
{
	size_t length = strlen(name);
	const char *key = NULL;

	while ((key = captions_next_key(captions, key)))
		if (strncasecmp(key, name, length) == 0 && strcasecmp(key + length, ending) == 0)
			break;
	return key;
}

/* Copies the text, with spaces for tabs. */
static int read_text(const char *key, const char *text, struct caption *caption,
		     struct problem *problem)
{
	if (strlen(text) > CAPTION_BYTES_MAX)
		return problem_set(problem, -EINVAL, "%s must be at most %d bytes long", key,
				   CAPTION_BYTES_MAX);
	snprintf(caption->text, sizeof(caption->text), "%s", text);
	for (char *tab = caption->text; (tab = strchr(tab, '\t'));)
		*tab = ' ';

	struct caption printable = *caption;
	text_make_printable(printable.text);
	if (strcmp(printable.text, caption->text) != 0)
		return problem_set(
			problem, -EINVAL,
			"%s must be printable UTF-8, not '%.100s'; save the file as UTF-8", key,
			printable.text);
	return 0;
}

int captions_set(struct captions *captions, const char *key, const char *text,
		 struct problem *problem)
{
	const char *old = find_key(captions, key, "");
	size_t at = old ? (size_t)(old - captions->pairs) : 0;
	size_t old_size = old ? (size_t)(after(after(old)) - old) : 0;
	size_t size = strlen(key) + strlen(text) + 2;
	struct caption caption;

	if (read_text(key, text, &caption, problem) < 0)
		return -EINVAL;
	if (captions->length - old_size + size > CAPTIONS_BYTES_MAX)
		return problem_set(problem, -EINVAL, "[captions] holds at most %d bytes in all",
				   CAPTIONS_BYTES_MAX);
	captions->length -= old_size;
	memmove(captions->pairs + at, captions->pairs + at + old_size, captions->length - at);
	memset(captions->pairs + captions->length, 0, old_size);
	stpcpy(stpcpy(captions->pairs + captions->length, key) + 1, caption.text);
	captions->length += size;
	return 0;
}

const char *captions_find(const struct captions *captions, const char *name, const char *ending,
			  const char *otherwise)
{
	const char *key = find_key(captions, name, ending);

	return key ? after(key) : otherwise;
}

const char *captions_word_key(enum word word)
{
	return words[word].key;
}

const char *captions_word(const struct captions *captions, enum word word)
{
	return captions_find(captions, words[word].key, "", words[word].text);
}

struct caption captions_fill(const struct captions *captions, enum word word, const char *value)
{
	const char *text = captions_word(captions, word), *gap = strstr(text, "{}");
	struct caption filled;

	snprintf(filled.text, sizeof(filled.text), "%.*s%s%s",
		 gap ? (int)(gap - text) : CAPTION_BYTES_MAX, text, gap ? value : "",
		 gap ? gap + 2 : "");
	/* The end may have been cut off in the middle of a letter. */
	text_make_printable(filled.text);
	return filled;
}
