#include "scene/stage.h"

#include <sys/mman.h>
#include <unistd.h>

#include "base/log.h"
#include "video/painter.h"
#include "video/views/compare.h"

void stage_init(struct stage *stage)
{
	stage->inputs = RAYBOX_INPUTS_IDLE;
	stage->drawing.surface = canvas_surface(&stage->canvas);
	raybox_power_up(&stage->raybox, RAYBOX_DESIGN);
	stage_set_scene(stage, scene_default(), (struct chip_options){0});
	stage_reset(stage);
	stage->shown.scene = stage->scene;
	stage->shown.picture = stage->shown.twin = black_picture;
}

/* The two may be one scene. */
static void unload_unless_kept(struct scene *scene, const struct scene *kept)
{
	if (scene->loaded != kept->loaded)
		scene_unload(scene);
}

void stage_finish(struct stage *stage)
{
	unload_unless_kept(&stage->shown.scene, &stage->scene);
	scene_unload(&stage->scene);
	font_free(stage->font);
	stage->font = NULL;
}

struct font *stage_font(struct stage *stage)
{
	struct problem problem;

	if (!stage->font && !stage->font_failed && font_open(NULL, &stage->font, &problem) < 0) {
		log_warning("there will be no words on the screen: %s; install fonts-dejavu-core",
			    problem.text);
		stage->font_failed = true;
	}
	return stage->font;
}

void *stage_chip_state(struct stage *stage)
{
	return stage->scene.type->steerable ? (void *)&stage->raybox : &stage->other_chip;
}

/* Writes the start as a host would. A frame after a reset, maybe inside a wall, is skipped. */
static void go_to_start(struct stage *stage)
{
	const struct scene *scene = &stage->scene;
	struct raybox_registers registers = raybox_next_registers(&stage->raybox);

	registers.pov =
		scene->type->start ? scene->type->start(scene->rom) : raybox_reset_registers.pov;
	if (stage->raybox.y == 0)
		raybox_run_frame(&stage->raybox, RAYBOX_INPUTS_IDLE, NULL);
	raybox_write_registers(&stage->raybox, &registers);
}

void stage_reload_scene(struct stage *stage, struct scene scene, struct chip_options options)
{
	const struct raybox_rom *maze = scene.type->steerable ? scene.rom : &raybox_stock_rom;
	bool is_new_maze = memcmp(maze->map, stage->raybox.rom->map, sizeof(maze->map)) != 0;

	unload_unless_kept(&stage->scene, &stage->shown.scene);
	stage->scene = scene;
	stage->scene_generation++;
	stage->raybox.rom = maze;
	scene.type->chip->load(stage_chip_state(stage), scene.rom, options);
	if (is_new_maze)
		go_to_start(stage);
	beam_restart(&stage->beam, stage->scene.type->chip);
}

void stage_set_scene(struct stage *stage, struct scene scene, struct chip_options options)
{
	stage->other_chip = (struct chip_state){0};
	stage_reload_scene(stage, scene, options);
	if (!scene.type->steerable)
		scene.type->chip->reset(&stage->other_chip);
}

void stage_reset(struct stage *stage)
{
	raybox_reset(&stage->raybox);
	if (stage->scene.type->start)
		go_to_start(stage);
	if (!stage->scene.type->steerable)
		stage->scene.type->chip->reset(&stage->other_chip);
	beam_restart(&stage->beam, stage->scene.type->chip);
}

void stage_skip(struct stage *stage, struct raybox_inputs inputs, uint64_t frames)
{
	const struct chip *chip = stage->scene.type->chip;

	raybox_run(&stage->raybox, inputs, frames * RAYBOX_FRAME_CLOCKS);
	if (!stage->scene.type->steerable)
		chip->run(&stage->other_chip, 0, frames * vga_frame_clocks(chip->timing));
}

uint32_t stage_chip_inputs(const struct stage *stage, struct raybox_inputs inputs)
{
	return stage->scene.type->steerable ? raybox_inputs_to_word(inputs) : 0;
}

static struct picture run_frame(struct stage *stage, const struct chip *chip, void *state,
				struct chip_frame *frame)
{
	chip->run_frame(state, stage_chip_inputs(stage, stage->inputs), frame);
	return (struct picture){chip->frame, frame, stage->scene_generation};
}

/*
 * Unseen and left alone, the ray caster soon ends each frame as it began, and need not run.
 * Padding that differs costs only a frame's run.
 */
static void run_hidden_raybox(struct stage *stage)
{
	struct raybox before;

	if (!BYTES_DIFFER(stage->inputs, stage->settled.inputs) &&
	    !BYTES_DIFFER(stage->raybox, stage->settled.raybox))
		return;
	memcpy(&before, &stage->raybox, sizeof(before));
	raybox_run_frame(&stage->raybox, stage->inputs, NULL);
	if (!BYTES_DIFFER(before, stage->raybox)) {
		memcpy(&stage->settled.raybox, &before, sizeof(before));
		stage->settled.inputs = stage->inputs;
	}
}

static void run_chips(struct stage *stage)
{
	const struct scene_type *type = stage->scene.type;
	struct chip_frame *frame = &stage->frames[stage->shown.picture.frame == stage->frames];

	if (type->twin) {
		struct chip_state twin;

		memcpy(&twin, stage_chip_state(stage), type->chip->state_size);
		type->twin->load(&twin, stage->scene.rom, (struct chip_options){0});
		stage->shown.twin = run_frame(stage, type->twin, &twin, &stage->twin_frame);
	}
	if (!type->steerable)
		run_hidden_raybox(stage);
	stage->shown.picture = run_frame(stage, type->chip, stage_chip_state(stage), frame);
}

static bool advance_beam(struct stage *stage, uint64_t elapsed_ns)
{
	const struct scene_type *type = stage->scene.type;
	struct raybox_inputs inputs = stage->inputs;

	/* The chip has drifted already, and these pins would make its copy refuse the new view. */
	inputs.ui_in &= (uint8_t) ~(RAYBOX_UI_INC_PX | RAYBOX_UI_INC_PY);

	struct beam_subject subject = {type->chip, type->panel, stage_chip_state(stage),
				       stage_chip_inputs(stage, inputs)};
	return beam_advance(&stage->beam, &subject, elapsed_ns);
}

static bool frames_differ(const struct picture *a, const struct picture *b)
{
	return a->type != b->type || a->generation != b->generation ||
	       memcmp(a->frame, b->frame, a->type->size) != 0;
}

static bool shows_chips_frame(const struct stage *stage)
{
	return !stage->shown.beam && !stage->shown.scene.type->twin;
}

bool stage_shows_maze(const struct stage *stage)
{
	return stage->shown.scene.type->steerable && !stage->shown.beam;
}

bool stage_run(struct stage *stage, struct raybox_inputs inputs, uint64_t elapsed_ns)
{
	bool latches = stage->raybox.y != 0;
	struct picture before = stage->shown.picture;

	stage->inputs = inputs;
	if (!inputs.rst_n)
		stage_reset(stage);

	/* The beam view copies the chip before that moves on, so that it shows this very frame. */
	bool beam_moved = advance_beam(stage, elapsed_ns);
	if (inputs.rst_n)
		run_chips(stage);
	else
		stage->shown.picture = stage->shown.twin = black_picture;

	bool changed = stage->beam.on ? beam_moved : frames_differ(&before, &stage->shown.picture);
	if (changed || stage->shown.beam != stage->beam.on ||
	    stage->shown.scene.type != stage->scene.type) {
		stage->canvas_generation++;
		stage->canvas_is_stale = true;
	}
	unload_unless_kept(&stage->shown.scene, &stage->scene);
	stage->shown.scene = stage->scene;
	stage->shown.beam = stage->beam.on;
	stage->shown.map = stage->wants_map && stage_shows_maze(stage);
	return latches || !inputs.rst_n;
}

bool stage_is_animated(struct stage *stage)
{
	const struct chip *chip = stage->scene.type->chip;
	int image_ms;

	if (stage->beam.on)
		return beam_is_moving(&stage->beam);
	return stage->inputs.rst_n && chip->images &&
	       chip->images(stage_chip_state(stage), &image_ms) > 1;
}

/* Labels and other fixed parts are drawn only when the canvas does not hold them. */
static void draw_canvas(struct stage *stage)
{
	enum canvas_content content = stage->shown.beam          ? CANVAS_BEAM
				      : shows_chips_frame(stage) ? CANVAS_FRAME
								 : CANVAS_PAIR;
	bool afresh = content != stage->canvas_holds;

	if (!stage->canvas_is_stale && !afresh)
		return;
	if (content == CANVAS_FRAME)
		paint_canvas(&stage->canvas, &stage->shown.picture);
	if (content == CANVAS_BEAM)
		beam_draw(&stage->beam, &stage->drawing, stage_font(stage), afresh);
	if (content == CANVAS_PAIR && afresh)
		compare_draw_labels(&stage->drawing, stage_font(stage));
	if (content == CANVAS_PAIR)
		compare_draw_views(&stage->drawing.surface, &stage->shown.picture,
				   &stage->shown.twin);
	stage->canvas_holds = content;
	stage->canvas_is_stale = false;
}

struct picture stage_picture(struct stage *stage)
{
	if (shows_chips_frame(stage))
		return stage->shown.picture;
	draw_canvas(stage);
	return picture_of_canvas(&stage->canvas, false, stage->canvas_generation);
}

struct canvas *stage_screenshot(struct stage *stage)
{
	draw_canvas(stage);
	return &stage->canvas;
}

void stage_release_canvas(struct stage *stage)
{
	if (stage->canvas_holds == CANVAS_NOTHING)
		return;

	size_t page = (size_t)getpagesize(), lead = -(uintptr_t)&stage->canvas % page;
	madvise((char *)&stage->canvas + lead, (sizeof(stage->canvas) - lead) / page * page,
		MADV_DONTNEED);
	stage->canvas_holds = CANVAS_NOTHING;
}

enum colour_order stage_colour_order(const struct stage *stage)
{
	return shows_chips_frame(stage) ? stage->shown.scene.type->chip->colour_order
					: ORDER_BBGGRR;
}
