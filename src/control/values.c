#include "control/values.h"

#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"
#include "chips/vga.h"

enum {
	POV_FIELDS = 6,
	LEAK_MAX = 63,
};

static const char hex_digits[] = "0123456789abcdefABCDEF";

/* A number is in range if the nearest step of the register is. */
static int parse_fixed(const char *name, const char *text, int low, int high, double *value,
		       struct problem *problem)
{
	if (text_to_real(text, (low - 0.499) / RAYBOX_POV_ONE, (high + 0.499) / RAYBOX_POV_ONE,
			 value))
		return 0;
	return problem_set(problem, -EINVAL, "%s must be a number in %.3g..%.5g, not '%.40s'", name,
			   ceil(1000.0 * low / RAYBOX_POV_ONE) / 1000,
			   floor(1000.0 * high / RAYBOX_POV_ONE) / 1000, text);
}

/* Reads the first `count` of X Y FX FY VX VY. */
static int parse_fields(int count, char **argv, double *values, struct problem *problem)
{
	static const char *const names[POV_FIELDS] = {"X", "Y", "FX", "FY", "VX", "VY"};

	for (int i = 0; i < count; i++) {
		int low = i < 2 ? 0 : RAYBOX_VECTOR_MIN;
		int high = i < 2 ? RAYBOX_PLAYER_MAX : RAYBOX_VECTOR_MAX;

		if (parse_fixed(names[i], argv[i], low, high, &values[i], problem) < 0)
			return -EINVAL;
	}
	return 0;
}

static int16_t to_fixed(double value)
{
	return (int16_t)lround(value * RAYBOX_POV_ONE);
}

static int parse_vectors(char **argv, struct raybox_pov *pov, struct problem *problem)
{
	double values[POV_FIELDS];

	if (parse_fields(POV_FIELDS, argv, values, problem) < 0)
		return -EINVAL;
	*pov = (struct raybox_pov){to_fixed(values[0]), to_fixed(values[1]), to_fixed(values[2]),
				   to_fixed(values[3]), to_fixed(values[4]), to_fixed(values[5])};
	return 0;
}

/* Takes `NAME VALUE` or `NAME=VALUE` at argv[*at], if it is there and `value` is still NULL. */
static bool take_option(const char *name, int argc, char **argv, int *at, const char **value)
{
	size_t length = strlen(name);
	const char *word = argv[*at];

	if (*value || strncasecmp(word, name, length) != 0)
		return false;
	if (word[length] == '=')
		*value = word + length + 1;
	else if (word[length] == '\0' && *at + 1 < argc)
		*value = argv[++*at];
	return *value != NULL;
}

static int pov_usage(struct problem *problem)
{
	return problem_set(problem, -EINVAL,
			   "a view is X Y FX FY VX VY, or X Y --angle DEG [--zoom Z]");
}

static int parse_look(int argc, char **argv, struct raybox_pov *pov, struct problem *problem)
{
	const char *angle_text = NULL, *zoom_text = NULL;
	double place[2], degrees, zoom = 1;

	for (int at = 2; at < argc; at++)
		if (!take_option("--angle", argc, argv, &at, &angle_text) &&
		    !take_option("--zoom", argc, argv, &at, &zoom_text))
			return pov_usage(problem);
	if (!angle_text)
		return pov_usage(problem);
	if (parse_fields(2, argv, place, problem) < 0)
		return -EINVAL;
	if (!text_to_real(angle_text, -DBL_MAX, DBL_MAX, &degrees))
		return problem_set(
			problem, -EINVAL,
			"--angle must be a number of degrees, such as 0..360, not '%.40s'",
			angle_text);
	if (zoom_text && parse_fixed("--zoom", zoom_text, 1, RAYBOX_VECTOR_MAX, &zoom, problem) < 0)
		return -EINVAL;
	*pov = raybox_pov_look(place[0], place[1], fmod(degrees, 360) * M_PI / 180, zoom);
	return 0;
}

int pov_parse(int argc, char **argv, struct raybox_pov *pov, struct problem *problem)
{
	if (argc == POV_FIELDS && strncmp(argv[2], "--", 2) != 0)
		return parse_vectors(argv, pov, problem);
	return parse_look(argc, argv, pov, problem);
}

static int hex_value(char digit)
{
	return digit <= '9' ? digit - '0' : (digit | 0x20) - 'a' + 10;
}

int hex_parse(const char *text, uint8_t *bytes, size_t room, struct problem *problem)
{
	const char *digits = strncasecmp(text, "0x", 2) == 0 ? text + 2 : text;
	size_t count = strspn(digits, hex_digits);

	if (digits[count] != '\0' || count == 0 || count % 2 != 0)
		return problem_set(problem, -EINVAL,
				   "HEX must be whole bytes, two of 0-9 a-f each, not '%.40s'",
				   text);
	if (count / 2 > room)
		return problem_set(problem, -EINVAL, "HEX has %zu bytes, and only %zu fit",
				   count / 2, room);
	for (size_t i = 0; i < count / 2; i++)
		bytes[i] = (uint8_t)(hex_value(digits[2 * i]) << 4 | hex_value(digits[2 * i + 1]));
	return (int)(count / 2);
}

int pov_parse_hex(const char *text, struct raybox_pov *pov, struct problem *problem)
{
	uint8_t word[RAYBOX_POV_BYTES];

	if (hex_parse(text, word, sizeof(word), problem) != RAYBOX_POV_BYTES)
		return problem_set(problem, -EINVAL, "a POV word is %d hex digits, not '%.40s'",
				   2 * RAYBOX_POV_BYTES, text);
	*pov = raybox_pov_unpack(word);
	return 0;
}

int colour_parse(const char *text, uint8_t *colour, struct problem *problem)
{
	long long number;
	uint32_t rgb;

	if (text[0] == '#' && text_to_rgb(text + 1, &rgb))
		*colour = colour_from_rgb(rgb);
	else if (text_to_integer(text, 0, VGA_COLOURS - 1, &number))
		*colour = (uint8_t)number;
	else
		return problem_set(problem, -EINVAL,
				   "a colour is 0..63, 0x00..0x3f or #rrggbb, not '%.40s'", text);
	return 0;
}

int leak_parse(const char *text, uint8_t *leak, struct problem *problem)
{
	long long number;

	if (!text_to_integer(text, 0, LEAK_MAX, &number))
		return problem_set(problem, -EINVAL,
				   "leak must be a whole number in 0..%d, not '%.40s'", LEAK_MAX,
				   text);
	*leak = (uint8_t)number;
	return 0;
}

int scene_name_parse(const char *text, struct scene_name *name, struct problem *problem)
{
	size_t length =
		strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_");

	if (length == 0 || length >= SCENE_NAME_SIZE || text[length] != '\0')
		return problem_set(
			problem, -EINVAL,
			"a scene's name has up to %d letters, digits, '-' and '_', not '%.70s'",
			SCENE_NAME_SIZE - 1, text);
	*name = (struct scene_name){0};
	memcpy(name->text, text, length);
	return 0;
}

int field_colour(const struct field *field, const char *text, void *member, struct problem *problem)
{
	return colour_parse(text, member, problem);
}

int field_leak(const struct field *field, const char *text, void *member, struct problem *problem)
{
	return leak_parse(text, member, problem);
}

int field_scene_name(const struct field *field, const char *text, void *member,
		     struct problem *problem)
{
	return scene_name_parse(text, member, problem);
}
