#include "stage.h"

#include <errno.h>

#include "art/animation.h"
#include "video/painter.h"
#include "video/views/compare.h"
#include "video/views/map_view.h"

void stage_init(struct stage *stage)
{
	stage->scene = (struct scene){SCENE_RAYBOX, "raybox"};
	stage->inputs = RAYBOX_INPUTS_IDLE;
	stage->rom = nyancat_stock_rom;
	stage->nyancat.rom = &stage->rom;
	stage->composed.kind = PICTURE_CANVAS;
	stage->composed.canvas.pixels = &stage->canvas;
	raybox_power_up(&stage->raybox, RAYBOX_DESIGN);
	stage_reset(stage);
}

void stage_finish(struct stage *stage)
{
	animation_free(stage->animation);
}

int stage_set_scene(struct stage *stage, const struct scene *scene,
		    const struct animation_settings *settings, struct problem *problem)
{
	struct nyancat_rom *animation = NULL;

	if (scene->kind == SCENE_ANIMATION) {
		int error = animation_load(settings->folder, scene->name, &animation, problem);

		if (error < 0)
			return error == -ENOENT ? scene_explain_unknown(problem) : error;
	}
	animation_free(stage->animation);
	stage->animation = animation;
	stage->rom = animation ? *animation : nyancat_stock_rom;
	if (settings->frame_ms)
		stage->rom.image_ms = settings->frame_ms;
	nyancat_reset(&stage->nyancat, &stage->rom, settings->options);
	stage->raybox.variant = scene_variant(scene);
	stage->scene = *scene;
	beam_restart(&stage->beam);
	return 0;
}

void stage_reset(struct stage *stage)
{
	raybox_reset(&stage->raybox);
	nyancat_reset(&stage->nyancat, &stage->rom, stage->nyancat.options);
	beam_restart(&stage->beam);
}

void stage_skip(struct stage *stage, struct raybox_inputs inputs, uint64_t frames)
{
	raybox_run(&stage->raybox, inputs, frames * RAYBOX_FRAME_CLOCKS);
	nyancat_run(&stage->nyancat, frames * NYANCAT_FRAME_CLOCKS);
}

static void run_chips(struct stage *stage, struct picture *frame)
{
	if (stage->scene.kind == SCENE_COMPARE) {
		struct raybox twin = stage->raybox;

		twin.variant = RAYBOX_SILICON;
		raybox_run_frame(&twin, stage->inputs, &stage->silicon_frame.raybox);
	}
	raybox_run_frame(&stage->raybox, stage->inputs, &frame->raybox);
	if (!scene_shows_maze(&stage->scene)) {
		frame->kind = PICTURE_NYANCAT;
		nyancat_run_frame(&stage->nyancat, &frame->nyancat);
	}
}

static bool advance_beam(struct stage *stage, uint64_t elapsed_ns)
{
	bool maze = scene_shows_maze(&stage->scene);
	struct beam_subject subject = {
		.raybox = maze ? &stage->raybox : NULL,
		.inputs = stage->inputs,
		.nyancat = maze ? NULL : &stage->nyancat,
	};

	return beam_advance(&stage->beam, &subject, elapsed_ns);
}

static bool frame_differs(const struct picture *a, const struct picture *b)
{
	/* A view can move and leave the same pixels, but the map and the twin would show it. */
	return !picture_equal(a, b) ||
	       (a->kind == PICTURE_RAYBOX &&
		!raybox_pov_equal(&a->raybox.registers.pov, &b->raybox.registers.pov));
}

static void choose_view(struct stage *stage, bool changed)
{
	enum view view = stage->scene.kind == SCENE_COMPARE ? VIEW_COMPARE : VIEW_CHIP;
	bool shows_map = stage->wants_map && scene_shows_maze(&stage->scene) && !stage->beam.on;

	if (stage->beam.on)
		view = VIEW_BEAM;
	if (changed || view != stage->view || shows_map != stage->shows_map) {
		stage->composed.canvas.edition++;
		stage->canvas_is_stale = true;
	}
	stage->view = view;
	stage->shows_map = shows_map;
	stage->composed.canvas.sideways = view == VIEW_CHIP;
}

bool stage_run(struct stage *stage, struct raybox_inputs inputs, uint64_t elapsed_ns)
{
	bool latches = stage->raybox.y != 0;
	/* All zero is black, which is what a monitor makes of a chip that is held in reset. */
	struct picture frame = {.kind = PICTURE_RAYBOX};

	stage->inputs = inputs;
	if (inputs.rst_n) {
		run_chips(stage, &frame);
	} else {
		stage_reset(stage);
		stage->silicon_frame = frame;
	}
	choose_view(stage, stage->beam.on ? advance_beam(stage, elapsed_ns)
					  : frame_differs(&frame, &stage->frame));
	stage->frame = frame;
	return latches || !inputs.rst_n;
}

bool stage_is_animated(const struct stage *stage)
{
	if (stage->beam.on)
		return beam_is_moving(&stage->beam);
	return !scene_shows_maze(&stage->scene) && stage->rom.image_count > 1 &&
	       stage->inputs.rst_n;
}

static void draw_canvas(struct stage *stage)
{
	if (stage->view == VIEW_CHIP)
		paint_canvas(&stage->canvas, &stage->frame);
	else if (stage->view == VIEW_BEAM)
		beam_draw(&stage->beam, &stage->canvas);
	else
		compare_draw(&stage->canvas, &stage->frame, &stage->silicon_frame);
}

const struct picture *stage_picture(struct stage *stage)
{
	if (stage->view == VIEW_CHIP && !stage->shows_map)
		return &stage->frame;
	if (stage->canvas_is_stale) {
		draw_canvas(stage);
		if (stage->shows_map)
			map_view_overlay(&stage->canvas, &stage->raybox.registers.pov,
					 stage->composed.canvas.sideways);
		stage->canvas_is_stale = false;
	}
	return &stage->composed;
}

struct canvas *stage_screenshot(struct stage *stage, bool *is_nyancat)
{
	draw_canvas(stage);
	stage->canvas_is_stale = true;
	*is_nyancat = stage->view == VIEW_CHIP && stage->frame.kind == PICTURE_NYANCAT;
	return &stage->canvas;
}
