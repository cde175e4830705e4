/*
 * The one way from a scene to pixels: it runs the scene's chip, and gives its bare picture.
 * The compositor lays that out for a screen. The daemon, `render` and `bench` all use both.
 */
#pragma once

#include "chips/raybox/raybox.h"
#include "scene/beam.h"
#include "scene/scene.h"

enum canvas_content {
	CANVAS_NOTHING,
	CANVAS_FRAME,
	CANVAS_PAIR,
	CANVAS_BEAM,
};

/* Anyone may read the fields. */
struct stage {
	struct scene scene;
	/* It runs in every scene, because commands steer it and the real chip follows it. */
	struct raybox raybox;
	struct raybox_inputs inputs;
	/* A state that a frame with these inputs is known to leave as it is. */
	struct {
		struct raybox raybox;
		struct raybox_inputs inputs;
	} settled;
	struct chip_state other_chip; /* the scene's, unless that is the ray caster */
	struct beam beam;
	bool wants_map;

	/* Only stage_run() changes what shows, so that a command never leaves half a picture. */
	struct {
		struct scene
			scene; /* which keeps its ROM alive for as long as the frames need it */
		struct picture picture, twin; /* of the chips */
		bool beam, map;
	} shown;
	struct chip_frame frames[2], twin_frame; /* the first two take turns */
	uint64_t scene_generation, canvas_generation;
	bool canvas_is_stale;
	enum canvas_content canvas_holds;
	struct canvas canvas;
	struct drawing drawing; /* on the canvas */
	struct font *font;
	bool font_failed;
};

/* `stage` must be all zero, and may not move afterwards. It has the default scene, from reset. */
void stage_init(struct stage *stage);
void stage_finish(struct stage *stage);

/*
 * The stage will unload `scene`. The ray caster keeps its registers, but goes to the start of a new
 * maze, and any other chip starts afresh.
 */
void stage_set_scene(struct stage *stage, struct scene scene, struct chip_options options);

/* The same for a scene of the same type, whose chip goes on from where it is. */
void stage_reload_scene(struct stage *stage, struct scene scene, struct chip_options options);

void stage_reset(struct stage *stage);

/* The state of the scene's chip, and its input pins while the ray caster's have `inputs`. */
void *stage_chip_state(struct stage *stage);
uint32_t stage_chip_inputs(const struct stage *stage, struct raybox_inputs inputs);

/* Runs frames that nobody will see. */
void stage_skip(struct stage *stage, struct raybox_inputs inputs, uint64_t frames);

/*
 * Runs the frame to be shown, `elapsed_ns` after the last. Returns whether all earlier writes are
 * in it, which they are not in the first frame after a reset.
 */
bool stage_run(struct stage *stage, struct raybox_inputs inputs, uint64_t elapsed_ns);

/* Whether the picture changes though no input does. */
bool stage_is_animated(struct stage *stage);

/* The packaged font, which is read when it is first needed. It is NULL if it can't be. */
struct font *stage_font(struct stage *stage);

/* Whether the maze shows, and not its beam view or another chip. */
bool stage_shows_maze(const struct stage *stage);

/* The bare picture. Like the next, it is good until the next call on the stage. */
struct picture stage_picture(struct stage *stage);

/* The same as colours. */
struct canvas *stage_screenshot(struct stage *stage);

/* Gives back the canvas's memory, for as long as chips' frames go straight to the screen. */
void stage_release_canvas(struct stage *stage);

/* The chip's own if its frame is what shows, and else ours. */
enum colour_order stage_colour_order(const struct stage *stage);
