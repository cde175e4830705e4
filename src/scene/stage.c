#include "scene/stage.h"

#include "video/painter.h"
#include "video/views/compare.h"
#include "video/views/map_view.h"

/* Something that is drawn over the picture. */
struct overlay {
	bool (*is_wanted)(const struct stage *stage);
	void (*draw)(struct stage *stage, bool sideways);
};

static bool map_is_wanted(const struct stage *stage)
{
	return stage->wants_map && stage->scene.type->steerable && !stage->beam.on;
}

static void draw_map(struct stage *stage, bool sideways)
{
	map_view_overlay(&stage->canvas, &stage->raybox, sideways);
}

static const struct overlay overlays[] = {
	{map_is_wanted, draw_map},
};

void stage_init(struct stage *stage)
{
	stage->inputs = RAYBOX_INPUTS_IDLE;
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
}

void *stage_chip_state(struct stage *stage)
{
	return stage->scene.type->steerable ? (void *)&stage->raybox : &stage->other_chip;
}

/* As a host would. It lets the frame after a reset go by unseen, as that may be from inside a wall.
 */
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
	beam_restart(&stage->beam);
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
	beam_restart(&stage->beam);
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
		raybox_run_frame(&stage->raybox, stage->inputs, NULL);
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

/* Unlike picture_change(), this sees a view that moved and left the same pixels, as a map would. */
static bool frames_differ(const struct picture *a, const struct picture *b)
{
	return a->type != b->type || a->generation != b->generation ||
	       memcmp(a->frame, b->frame, a->type->size) != 0;
}

static bool shows_chips_frame(const struct stage *stage)
{
	return !stage->shown.beam && !stage->shown.scene.type->twin;
}

bool stage_run(struct stage *stage, struct raybox_inputs inputs, uint64_t elapsed_ns)
{
	bool latches = stage->raybox.y != 0;
	struct picture before = stage->shown.picture;
	unsigned wanted = 0;

	stage->inputs = inputs;
	if (!inputs.rst_n)
		stage_reset(stage);

	/* The beam view copies the chip before that moves on, so that it shows this very frame. */
	bool beam_moved = advance_beam(stage, elapsed_ns);
	if (inputs.rst_n)
		run_chips(stage);
	else
		stage->shown.picture = stage->shown.twin = black_picture;
	for (size_t i = 0; i < COUNT_OF(overlays); i++)
		wanted |= (unsigned)overlays[i].is_wanted(stage) << i;

	bool changed = stage->beam.on ? beam_moved : frames_differ(&before, &stage->shown.picture);
	if (changed || stage->shown.beam != stage->beam.on || stage->shown.overlays != wanted ||
	    stage->shown.scene.type != stage->scene.type) {
		stage->canvas_generation++;
		stage->canvas_is_stale = true;
	}
	unload_unless_kept(&stage->shown.scene, &stage->scene);
	stage->shown.scene = stage->scene;
	stage->shown.beam = stage->beam.on;
	stage->shown.overlays = wanted;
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

static void draw_canvas(struct stage *stage)
{
	if (shows_chips_frame(stage))
		paint_canvas(&stage->canvas, &stage->shown.picture);
	else if (stage->shown.beam)
		beam_draw(&stage->beam, &stage->canvas);
	else
		compare_draw(&stage->canvas, &stage->shown.picture, &stage->shown.twin);
}

struct picture stage_picture(struct stage *stage)
{
	bool sideways = shows_chips_frame(stage) && stage->shown.picture.type->sideways;

	if (shows_chips_frame(stage) && !stage->shown.overlays)
		return stage->shown.picture;
	if (stage->canvas_is_stale) {
		draw_canvas(stage);
		for (size_t i = 0; i < COUNT_OF(overlays); i++)
			if (stage->shown.overlays >> i & 1)
				overlays[i].draw(stage, sideways);
		stage->canvas_is_stale = false;
	}
	return picture_of_canvas(&stage->canvas, sideways, stage->canvas_generation);
}

struct canvas *stage_screenshot(struct stage *stage)
{
	draw_canvas(stage);
	stage->canvas_is_stale = true;
	return &stage->canvas;
}

enum colour_order stage_colour_order(const struct stage *stage)
{
	return shows_chips_frame(stage) ? stage->shown.scene.type->chip->colour_order
					: ORDER_BBGGRR;
}
