/*
 * A device names its pin groups by phandle in `pinctrl-0`. The groups are the controller's child
 * nodes, and they or their own children list the pins in one of two ways:
 *
 *     dpi_pins { brcm,pins = <20 21>; brcm,function = <6>; };       0 and 1 are GPIO
 *     dpi_pins { pins = "gpio20", "gpio21"; function = "dpi"; };
 */
#include "base/gpio/pinctrl.h"

#include <endian.h>
#include <fts.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "base/text_file.h"

enum {
	FUNCTION_GPIO_OUT = 1
};

/* Big-endian cells, or strings that each end in a NUL. */
struct property {
	size_t size;
	union {
		uint32_t cells[PINCTRL_PINS];
		char text[PINCTRL_PINS * sizeof("gpio63") + 1];
	};
};

static struct property read_property(const char *node, const char *name)
{
	struct property property = {.text = ""};
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/%s", node, name);

	property.size = small_file_read(path, property.text, sizeof(property.text) - 1);
	return property;
}

static size_t cell_count(const struct property *property)
{
	size_t count = property->size / sizeof(uint32_t);

	return count < PINCTRL_PINS ? count : PINCTRL_PINS;
}

static void note_pins(struct pinctrl *pinctrl, const char *node, const char *user)
{
	struct property pins = read_property(node, "brcm,pins");
	struct property function = read_property(node, "brcm,function");

	/* There is a function for each pin, or one for all. */
	for (size_t i = 0; i < cell_count(&pins); i++)
		if (be32toh(pins.cells[i]) < PINCTRL_PINS &&
		    be32toh(function.cells[cell_count(&function) > 1 ? i : 0]) > FUNCTION_GPIO_OUT)
			snprintf(pinctrl->users[be32toh(pins.cells[i])], GPIO_MAX_NAME_SIZE, "%s",
				 user);

	long long pin;
	pins = read_property(node, "pins");
	function = read_property(node, "function");
	if (function.size == 0 || strncmp(function.text, "gpio", 4) == 0)
		return;
	for (const char *name = pins.text; name < pins.text + pins.size; name += strlen(name) + 1)
		if (strncmp(name, "gpio", 4) == 0 &&
		    text_to_integer(name + 4, 0, PINCTRL_PINS - 1, &pin))
			snprintf(pinctrl->users[pin], GPIO_MAX_NAME_SIZE, "%s", user);
}

static glob_t find_nodes(const char *node, const char *below)
{
	char pattern[PATH_MAX];
	glob_t found = {0};

	snprintf(pattern, sizeof(pattern), "%s/%s", node, below);
	glob(pattern, GLOB_BRACE, NULL, &found);
	return found;
}

static void note_group(struct pinctrl *pinctrl, const char *group, const char *user)
{
	glob_t parts = find_nodes(group, "{,*/}"); /* itself and its children */

	for (size_t i = 0; i < parts.gl_pathc; i++)
		note_pins(pinctrl, parts.gl_pathv[i], user);
	globfree(&parts);
}

static void note_device(struct pinctrl *pinctrl, const FTSENT *device, const glob_t *groups)
{
	struct property wanted = read_property(device->fts_path, "pinctrl-0");

	for (size_t group = 0; wanted.size > 0 && group < groups->gl_pathc; group++) {
		uint32_t phandle = read_property(groups->gl_pathv[group], "phandle").cells[0];

		for (size_t i = 0; i < cell_count(&wanted); i++)
			if (phandle != 0 && wanted.cells[i] == phandle)
				note_group(pinctrl, groups->gl_pathv[group], device->fts_name);
	}
}

static bool is_enabled(const char *node)
{
	struct property status = read_property(node, "status");

	return status.size == 0 || strncmp(status.text, "ok", 2) == 0;
}

void pinctrl_read(struct pinctrl *pinctrl, const char *tree, const char *controller)
{
	char root[PATH_MAX];
	glob_t groups = find_nodes(controller, "*/");

	memset(pinctrl, 0, sizeof(*pinctrl));
	snprintf(root, sizeof(root), "%s", tree);

	int options = FTS_PHYSICAL | FTS_NOCHDIR | FTS_NOSTAT;
	FTS *walk = groups.gl_pathc ? fts_open((char *[]){root, NULL}, options, NULL) : NULL;
	for (FTSENT *node; walk && (node = fts_read(walk));)
		if (node->fts_info == FTS_D && is_enabled(node->fts_path))
			note_device(pinctrl, node, &groups);
		else if (node->fts_info == FTS_D)
			fts_set(walk, node, FTS_SKIP);
	if (walk)
		fts_close(walk);
	globfree(&groups);
}
