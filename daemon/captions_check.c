#include "captions_check.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/log.h"
#include "base/text.h"
#include "scene/exhibit.h"

struct check {
	const struct config *config;
	struct stage stage;
	struct exhibit exhibit;
	struct font *font;
	int mistakes;
};

/* The screen that `mode` names; or if it names none, the usual one of its kind. */
static struct point screen_size(const struct display_settings *display)
{
	struct display_mode mode = display->mode;
	struct point size = mode.kind == MODE_EXACT       ? (struct point){mode.width, mode.height}
			    : mode.kind == MODE_PREFERRED ? (struct point){1920, 1080}
							  : (struct point){VGA_WIDTH, VGA_HEIGHT};

	return display->quarter_turns % 2 ? (struct point){size.y, size.x} : size;
}

static bool has_letters(struct check *check, const char *key, const char *text)
{
	for (const char *at = text, *start = at; *at; start = at) {
		uint32_t letter = text_next_letter(&at);

		if (font_has(check->font, letter))
			continue;
		log_error(
			"captions.%s: the font has no glyph for '%.*s' (U+%04X); captions.font can "
			"name one that has",
			key, (int)(at - start), start, (unsigned)letter);
		check->mistakes++;
		return false;
	}
	return true;
}

/* A stick or a pad is the likeliest thing to be plugged in, and each button may be wired. */
static struct controls_present likely_controls(const struct config *config, enum control_kind kind)
{
	struct wired_button buttons[BUTTONS_MAX];
	struct controls_present present = {
		.button_count = controls_settings_list_buttons(&config->controls, buttons),
	};

	present.has[kind] = true;
	snprintf(present.keys[kind][PURPOSE_WALK], PRESENT_NAME_SIZE, "UP");
	snprintf(present.keys[kind][PURPOSE_NEXT], PRESENT_NAME_SIZE, "%s",
		 kind == CONTROL_STICK ? "10" : "START");
	for (int i = 0; i < present.button_count; i++) {
		present.buttons[i].line = (uint16_t)buttons[i].line;
		present.buttons[i].purpose = PURPOSE_OTHER;
		snprintf(present.buttons[i].action, PRESENT_NAME_SIZE, "%s", buttons[i].action);
	}
	return present;
}

/* Our own words matter too, as another font may lack their letters. */
static bool check_placard(struct check *check, const char *key, enum control_kind kind)
{
	struct controls_present controls = likely_controls(check->config, kind);
	struct point size = screen_size(&check->config->display);
	const struct placard_words *words = &check->exhibit.placard.words;

	exhibit_layout(&check->exhibit, &check->stage,
		       &(struct screen_setup){.width = size.x, size.y, .controls = &controls});
	if (check->exhibit.overflows) {
		log_error("captions.%s: with its titles and the controls, the text can't fit the "
			  "placard at %dx%d; shorten it or its longest word, or set a larger "
			  "display.mode",
			  key, size.x, size.y);
		check->mistakes++;
		return false;
	}
	return has_letters(check, key, words->title) && has_letters(check, key, words->caption);
}

static void check_scene(struct check *check, struct scene scene)
{
	char key[CAPTION_KEY_MAX];
	bool good = true;

	stage_set_scene(&check->stage, scene, (struct chip_options){0});
	for (int beam = 0; beam < 2 && good; beam++) {
		snprintf(key, sizeof(key), "%s%s", scene.name.text, beam ? ".beam" : "");
		beam_take(&check->stage.beam,
			  &(struct beam_command){.action = beam ? BEAM_ON : BEAM_OFF});
		stage_run(&check->stage, RAYBOX_INPUTS_IDLE, 0);
		for (enum control_kind kind = 0; kind < CONTROL_KINDS && good; kind++)
			good = check_placard(check, key, kind);
	}
}

/* An imported scene is checked once, at the first of its keys. */
static void check_import(struct check *check, const char *key)
{
	const struct captions *captions = &check->config->captions;
	size_t length = strcspn(key, ".");
	struct scene_name name = {0};
	struct scene scene;
	struct problem problem;

	snprintf(name.text, sizeof(name.text), "%.*s", (int)length, key);
	if (captions_is_word(key) || hints_is_button_key(key) || strcmp(key, "beam") == 0 ||
	    scene_find_built_in(name.text))
		return;
	for (const char *other = NULL; (other = captions_next_key(captions, other)) != key;)
		if (strcspn(other, ".") == length && strncmp(other, key, length) == 0)
			return;
	/* Keys come in lower case, and a folder's name need not. */
	for (int i = 0; i < check->config->kiosk.playlist_length; i++)
		if (strcasecmp(check->config->kiosk.playlist[i].scene.text, name.text) == 0)
			name = check->config->kiosk.playlist[i].scene;
	if (scene_search(&check->config->animations.folders, &name, &scene, &problem) == 0)
		check_scene(check, scene);
	else
		log_warning("captions.%s is of no use yet: %s", key, problem.text);
}

static void check_words(struct check *check)
{
	const struct captions *captions = &check->config->captions;
	const struct scene_type *type;
	struct scene scene;
	struct problem problem;

	for (const char *key = NULL; (key = captions_next_key(captions, key));)
		has_letters(check, key, captions_find(captions, key, "", ""));
	for (enum word word = 0; word < WORDS && !check->mistakes; word++)
		has_letters(check, captions_word_key(word),
			    captions_fill(captions, word, "0123456789").text);
	/* What follows would only say the same again. */
	if (check->mistakes)
		return;
	for (size_t i = 0; (type = scene_type_at(i)); i++) {
		struct scene_name name;

		if (type->name && scene_name_parse(type->name, &name, &problem) == 0 &&
		    scene_load(NULL, &name, &scene, &problem) == 0)
			check_scene(check, scene);
	}
	for (const char *key = NULL; (key = captions_next_key(captions, key));)
		check_import(check, key);
}

int captions_check(const struct config *config)
{
	static struct check check;
	struct problem problem;

	if (!config->captions.length && !config->captions.font[0])
		return 0;
	check.config = config;
	if (exhibit_set_captions(&check.exhibit, &config->captions, &problem) < 0) {
		log_error("captions.font: %s", problem.text);
		return 1;
	}
	stage_init(&check.stage);
	check.font = check.exhibit.font ? check.exhibit.font : stage_font(&check.stage);
	if (check.font)
		check_words(&check);
	exhibit_finish(&check.exhibit);
	stage_finish(&check.stage);
	return check.mistakes;
}
