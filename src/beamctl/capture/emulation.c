#include "beamctl/capture/emulation.h"

#include <limits.h>
#include <string.h>

enum {
	LONG_IMAGE_MS = 1000
};

/* The stage must not unload the scene, which its variants share. */
static void set_scene(struct emulation *emulation, const struct scene_type *type,
		      struct chip_options options)
{
	const struct scene *scene = &emulation->expected->scene;

	stage_set_scene(&emulation->stage, (struct scene){type, scene->name, scene->rom, NULL},
			options);
}

void emulation_init(struct emulation *emulation, const struct expectation *expected,
		    const struct scene_type *type)
{
	emulation->expected = expected;
	stage_init(&emulation->stage);
	set_scene(emulation, type, expected->view.chip);
	if (expected->first_frame != ANY_FRAME)
		stage_skip(&emulation->stage, RAYBOX_INPUTS_IDLE, (uint64_t)expected->first_frame);
}

static const struct canvas *next_frame(struct emulation *emulation, bool debug)
{
	struct raybox_inputs inputs = RAYBOX_INPUTS_IDLE;

	inputs.ui_in |= debug ? RAYBOX_UI_DEBUG : 0;
	stage_run(&emulation->stage, inputs, 0);
	return stage_screenshot(&emulation->stage);
}

/* Keeps a picture if fewer pixels than `limit` differ from the captured one. */
static bool keep_if_nearer(struct emulation *emulation, const struct frame *frame,
			   const struct canvas *canvas, long limit)
{
	long differing = 0;

	for (int y = 0; y < VGA_HEIGHT && differing < limit; y++)
		differing += count_differing(frame->canvas.colour[y], canvas->colour[y], VGA_WIDTH);
	if (differing >= limit)
		return false;
	emulation->differing = differing;
	if (canvas != &emulation->canvas)
		emulation->canvas = *canvas;
	return true;
}

/* Without registers, it is the first frame after a reset, whose columns are 33 lines out. */
static void try_view(struct emulation *emulation, const struct frame *frame,
		     const struct raybox_registers *registers, bool debug, const char *source)
{
	struct raybox *chip = &emulation->stage.raybox;

	if (emulation->differing == 0)
		return;
	stage_reset(&emulation->stage);
	if (registers) {
		raybox_run_frame(chip, RAYBOX_INPUTS_IDLE, NULL);
		raybox_write_registers(chip, registers);
	}
	/* A less likely view has to be clearly nearer. */
	if (keep_if_nearer(emulation, frame, next_frame(emulation, debug),
			   emulation->differing / 4 * 3 + 1))
		snprintf(emulation->shows, sizeof(emulation->shows), "view %s, %s",
			 raybox_pov_hex(&(registers ? registers : &raybox_reset_registers)->pov)
				 .text,
			 source);
}

static void match_view(struct emulation *emulation, const struct frame *frame,
		       const struct view_tracker *tracker)
{
	const struct view_options *options = &emulation->expected->view;
	const struct view *view = &tracker->view;
	struct raybox_registers registers = view->registers;
	struct raybox_pov shown;
	bool has_overlay = view_read_overlay(&frame->canvas, &shown);
	bool has_debug_pin = tracker->wiring->channel[WIRE_DEBUG] != NO_CHANNEL;
	bool debug = options->debug || (has_debug_pin ? view_input(view, WIRE_DEBUG) : has_overlay);
	const char *source = view->spi.pov_ready ? "from the SPI words" : "as after a reset";

	emulation->is_guess = false;
	if (view_options_have_pov(options)) {
		registers.pov = options->registers.pov;
		source = "as given";
	} else if (!view->knows_pov && has_overlay) {
		registers.pov = shown;
		source = "from the debug overlay";
	} else {
		emulation->is_guess = !view->knows_pov;
	}
	try_view(emulation, frame, &registers, debug, source);
	if (view->was_reset || !frame->follows_vsync)
		try_view(emulation, frame, NULL, debug, "in the first frame after a reset");
	/* No other view comes so near, so what differs is a fault. */
	emulation->is_guess &= emulation->differing > VGA_PIXELS / 200;
	/* A host may send the same view in every frame. */
	if (emulation->is_guess && view_tracker_peek(tracker, &registers))
		try_view(emulation, frame, &registers, debug, "from the next SPI word");
}

static const struct canvas *draw_image(struct emulation *emulation, int image)
{
	const struct scene_type *type = emulation->stage.scene.type;
	struct chip_options options = emulation->expected->view.chip;
	uint64_t middle_ns = (uint64_t)(2 * image + 1) * LONG_IMAGE_MS * 1000000 / 2;

	options.image_ms = LONG_IMAGE_MS;
	set_scene(emulation, type, options);
	stage_skip(&emulation->stage, RAYBOX_INPUTS_IDLE,
		   middle_ns / vga_frame_ns(type->chip->timing));
	return next_frame(emulation, false);
}

/* The pixel within `range` from which on `second` suits the frame best, in steps of `step`. */
static inline int find_tear(const uint8_t *frame, const uint8_t *first, const uint8_t *second,
			    struct span range, int step)
{
	int tear = range.from, lead = 0, most = 0;

	for (int i = range.from; i < range.to; i += step) {
		lead += count_differing(frame + i, second + i, step) -
			count_differing(frame + i, first + i, step);
		if (lead > most || (lead == most && tear > 0)) {
			most = lead;
			tear = i + step;
		}
	}
	return tear;
}

/* An image, and the next one from wherever that suits the frame better. */
static void try_image(struct emulation *emulation, const struct frame *frame, int image, int next)
{
	const uint8_t *captured = (const uint8_t *)&frame->canvas;
	uint8_t *first = memcpy(&emulation->torn, draw_image(emulation, image), VGA_PIXELS);
	const uint8_t *second = (const uint8_t *)draw_image(emulation, next);
	int tear = find_tear(captured, first, second, (struct span){0, VGA_PIXELS}, VGA_WIDTH);

	tear = find_tear(
		captured, first, second,
		(struct span){int_max(tear - VGA_WIDTH, 0), int_min(tear + VGA_WIDTH, VGA_PIXELS)},
		1);
	memcpy(first + tear, second + tear, (size_t)(VGA_PIXELS - tear));
	if (!keep_if_nearer(emulation, frame, &emulation->torn, emulation->differing))
		return;
	emulation->image = tear < VGA_PIXELS ? next : image;
	snprintf(emulation->shows, sizeof(emulation->shows),
		 tear % VGA_PIXELS ? "image %d, then %d" : "image %d", tear ? image : next, next);
}

/* An image lasts for several frames, so the search starts with the last frame and its image. */
static void match_animation(struct emulation *emulation, const struct frame *frame)
{
	struct stage *stage = &emulation->stage;
	int image_ms, count = stage->scene.type->chip->images(stage_chip_state(stage), &image_ms);
	int step = emulation->expected->view.chip.no_tear ? 0 : 1, last = emulation->image;

	if (*emulation->shows)
		keep_if_nearer(emulation, frame, &emulation->canvas, 1);
	for (int i = last; i < last + count && emulation->differing > 0; i++)
		try_image(emulation, frame, i % count, (i + step) % count);
}

void emulation_draw(struct emulation *emulation, const struct frame *frame,
		    const struct view_tracker *tracker)
{
	const struct scene_type *type = emulation->stage.scene.type;

	emulation->differing = LONG_MAX;
	if (type->steerable) {
		match_view(emulation, frame, tracker);
	} else if (type->chip->images && emulation->expected->first_frame == ANY_FRAME) {
		match_animation(emulation, frame);
	} else {
		keep_if_nearer(emulation, frame, next_frame(emulation, false), LONG_MAX);
		snprintf(emulation->shows, sizeof(emulation->shows), "the frame as given");
	}
}
