/* The options that choose what a scene shows, for the tools that draw one without a daemon. */
#pragma once

#include "base/cli.h"
#include "scene/stage.h"

/* Starts as VIEW_OPTIONS_DEFAULT. */
struct view_options {
	char pov[200];
	const char *angle, *zoom, *pov_hex;
	struct raybox_registers registers;
	bool debug;
	const char *folder; /* of imported scenes */
	struct chip_options chip;
};

#define VIEW_OPTIONS_DEFAULT                                                                       \
	((struct view_options){.registers = raybox_reset_registers, .folder = BEAMD_ANIMATION_DIR})

/* Rows for a table of options, whose struct `type` has a member `view`. */
/* clang-format off */
#define VIEW_OPTION_ROWS(type)                                                                     \
	{"--pov", field_text, MEMBER(type, view.pov), .joins_numbers = true},                      \
	{"--angle", field_string, MEMBER(type, view.angle)},                                       \
	{"--zoom", field_string, MEMBER(type, view.zoom)},                                         \
	{"--pov-hex", field_string, MEMBER(type, view.pov_hex)},                                   \
	{"--sky", field_colour, MEMBER(type, view.registers.value[RAYBOX_SKY])},                   \
	{"--floor", field_colour, MEMBER(type, view.registers.value[RAYBOX_FLOOR])},               \
	{"--leak", field_leak, MEMBER(type, view.registers.value[RAYBOX_LEAK])},                   \
	{"--debug", field_flag, MEMBER(type, view.debug)},                                         \
	{"--animations", field_string, MEMBER(type, view.folder)},                                 \
	{"--no-tear", field_flag, MEMBER(type, view.chip.no_tear)},                                \
	{"--all-rows", field_flag, MEMBER(type, view.chip.all_rows)}
/* clang-format on */

static inline bool view_options_have_pov(const struct view_options *view)
{
	return view->pov[0] || view->pov_hex;
}

/* Refuses an option that would do nothing for this scene. Returns 0 or -EINVAL. */
int view_options_check(const struct cli *cli, const struct scene *scene, struct problem *problem);

/* Call once all options are in. It completes `registers`. Returns 0 or -EINVAL. */
int view_options_finish(struct view_options *view, struct problem *problem);

/* Writes the registers for the next frame. With no view given, the scene's own start stays. */
void view_options_apply(const struct view_options *view, struct stage *stage);
