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

/* Keeps a picture if it is clearly nearer to the captured one than those before it. */
static bool offer(struct emulation *emulation, const struct frame *frame,
		  const struct canvas *canvas)
{
	long differing = 0;

	for (int y = 0; y < VGA_HEIGHT; y++)
		differing += count_differing(frame->canvas.colour[y], canvas->colour[y]);
	if (differing > emulation->differing / 4 * 3)
		return false;
	emulation->differing = differing;
	memmove(&emulation->canvas, canvas, sizeof(*canvas));
	return true;
}

/* Without registers, it is the first frame after a reset, whose columns are 33 lines out. */
static void offer_view(struct emulation *emulation, const struct frame *frame,
		       const struct raybox_registers *registers, bool debug, const char *source)
{
	const struct expectation *expected = emulation->expected;
	struct raybox *chip = &emulation->stage.raybox;
	struct raybox_registers wanted = registers ? *registers : raybox_reset_registers;

	if (emulation->differing == 0)
		return;
	for (int i = 0; i < RAYBOX_REGISTERS; i++)
		if (expected->has_register[i])
			wanted.value[i] = expected->view.registers.value[i];
	stage_reset(&emulation->stage);
	if (registers) {
		raybox_run_frame(chip, RAYBOX_INPUTS_IDLE, NULL);
		raybox_write_registers(chip, &wanted);
	}
	if (offer(emulation, frame, next_frame(emulation, debug)))
		snprintf(emulation->shows, sizeof(emulation->shows), "view %s, %s",
			 raybox_pov_hex(&wanted.pov).text, source);
}

static void draw_maze(struct emulation *emulation, const struct frame *frame,
		      const struct view_tracker *tracker)
{
	const struct view_options *options = &emulation->expected->view;
	const struct view *view = &tracker->view;
	struct raybox_registers registers = view->registers;
	struct raybox_pov shown;
	bool has_overlay = view_read_overlay(&frame->canvas, &shown);
	bool debug = options->debug ||
		     (tracker->has_debug_pin ? view_input(view, WIRE_DEBUG) : has_overlay);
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
	offer_view(emulation, frame, &registers, debug, source);
	if (view->was_reset || !frame->follows_vsync)
		offer_view(emulation, frame, NULL, debug, "in the first frame after a reset");
	/* No other view comes so near, so what differs is a fault. */
	emulation->is_guess &= emulation->differing > VGA_PIXELS / 200;
	/* A host may send the same view in every frame. */
	if (emulation->is_guess && view_tracker_peek(tracker, &registers))
		offer_view(emulation, frame, &registers, debug, "from the next SPI word");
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

/* Which image the frame starts with, if the next one may take over in any line. */
static int find_image(struct emulation *emulation, const struct frame *frame, int count)
{
	int above[2][VGA_HEIGHT + 1] = {0}; /* differing pixels, for this image and the last */
	int best = 0, least = INT_MAX;

	for (int image = 0; image <= count; image++) {
		const struct canvas *canvas = draw_image(emulation, image % count);
		int *now = above[image % 2], *last = above[1 - image % 2];

		for (int y = 0; y < VGA_HEIGHT; y++)
			now[y + 1] = now[y] +
				     count_differing(frame->canvas.colour[y], canvas->colour[y]);
		for (int tear = 0; tear < VGA_HEIGHT && image > 0; tear++) {
			int differing = last[tear] + now[VGA_HEIGHT] - now[tear + 1];

			if (differing < least) {
				least = differing;
				best = image - 1;
			}
		}
	}
	return best;
}

/* The pixel from which on `second` suits the frame better than `first` does. */
static int find_tear(const uint8_t *frame, const uint8_t *first, const uint8_t *second,
		     bool may_tear)
{
	int tear = 0, lead = 0, most = 0;

	for (int i = 0; i < VGA_PIXELS; i++) {
		lead += (frame[i] == first[i]) - (frame[i] == second[i]);
		if (lead > most || (lead == most && tear > 0)) {
			most = lead;
			tear = i + 1;
		}
	}
	return may_tear ? tear : lead > 0 ? VGA_PIXELS : 0;
}

static void search_animation(struct emulation *emulation, const struct frame *frame)
{
	struct stage *stage = &emulation->stage;
	int image_ms, count = stage->scene.type->chip->images(stage_chip_state(stage), &image_ms);
	int image = find_image(emulation, frame, count), next = (image + 1) % count;
	uint8_t *pixels = (uint8_t *)&emulation->canvas;

	emulation->canvas = *draw_image(emulation, image);

	const uint8_t *second = (const uint8_t *)draw_image(emulation, next);
	int tear = find_tear((const uint8_t *)&frame->canvas, pixels, second,
			     !emulation->expected->view.chip.no_tear);

	emulation->image = tear < VGA_PIXELS ? next : image;
	memcpy(pixels + tear, second + tear, (size_t)(VGA_PIXELS - tear));
	offer(emulation, frame, &emulation->canvas);
	snprintf(emulation->shows, sizeof(emulation->shows),
		 tear % VGA_PIXELS ? "image %d, then %d" : "image %d", tear ? image : next, next);
}

/* An image lasts for several frames, so the last one is the likeliest. */
static void draw_animation(struct emulation *emulation, const struct frame *frame)
{
	offer(emulation, frame, draw_image(emulation, emulation->image));
	snprintf(emulation->shows, sizeof(emulation->shows), "image %d", emulation->image);
	if (emulation->differing == 0)
		return;
	emulation->differing = LONG_MAX;
	search_animation(emulation, frame);
}

void emulation_draw(struct emulation *emulation, const struct frame *frame,
		    const struct view_tracker *tracker)
{
	const struct scene_type *type = emulation->stage.scene.type;

	emulation->differing = LONG_MAX;
	if (type->steerable) {
		draw_maze(emulation, frame, tracker);
	} else if (type->chip->images && emulation->expected->first_frame == ANY_FRAME) {
		draw_animation(emulation, frame);
	} else {
		offer(emulation, frame, next_frame(emulation, false));
		snprintf(emulation->shows, sizeof(emulation->shows), "the frame as given");
	}
}
