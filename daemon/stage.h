/* The chips, and the picture that the scene makes of them. */
#pragma once

#include "beam.h"
#include "config.h"

enum view {
	VIEW_CHIP,
	VIEW_COMPARE,
	VIEW_BEAM,
};

struct stage {
	struct scene scene;
	/* It runs in every scene, as the real chip follows it. Its variant is the scene's. */
	struct raybox raybox;
	struct raybox_inputs inputs;
	struct nyancat nyancat;
	struct nyancat_rom rom;
	struct nyancat_rom *animation; /* owns an imported `rom`'s images */
	struct beam beam;
	bool wants_map;

	/* Only stage_run() changes what shows, so a command never leaves half a picture. */
	enum view view;
	struct picture frame;         /* the chip's latest */
	struct picture silicon_frame; /* its twin, in the compare scene */
	bool shows_map;
	struct picture composed;
	bool canvas_is_stale;
	struct canvas canvas;
};

/* `stage` must be all zero, and may not move afterwards. It shows raybox, from reset. */
void stage_init(struct stage *stage);
void stage_finish(struct stage *stage);

/* Returns 0, or a negative errno if an animation can't be read, which changes nothing. */
int stage_set_scene(struct stage *stage, const struct scene *scene,
		    const struct animation_settings *settings, struct problem *problem);

void stage_reset(struct stage *stage);

/* Runs frames that nobody will see. */
void stage_skip(struct stage *stage, struct raybox_inputs inputs, uint64_t frames);

/*
 * Runs the frame to be shown, `elapsed_ns` after the last. Returns whether all earlier writes are
 * in it, which they are not in the first frame after a reset.
 */
bool stage_run(struct stage *stage, struct raybox_inputs inputs, uint64_t elapsed_ns);

/* Whether the picture changes though no input does. */
bool stage_is_animated(const struct stage *stage);

/* What the display should show. Like the next, it is good until the next call on the stage. */
const struct picture *stage_picture(struct stage *stage);

/* The same without the map, spelled out. */
struct canvas *stage_screenshot(struct stage *stage, bool *is_nyancat);
