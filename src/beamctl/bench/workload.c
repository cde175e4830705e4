#include "beamctl/bench/workload.h"

#include <stdlib.h>
#include <string.h>

#include "art/animation.h"
#include "video/views/compare.h"

const struct workload workloads[] = {
	{"raybox", "raybox, full redraw", SCENE_RAYBOX, PIXEL_XRGB8888, .goal = 2},
	{"silicon", "silicon, full redraw", SCENE_SILICON, PIXEL_XRGB8888, .goal = 2.5},
	{"nyancat", "nyancat, full redraw", SCENE_NYANCAT, PIXEL_XRGB8888, .goal = 1.2},
	{"raybox_touring", "raybox touring, changes only", SCENE_RAYBOX, PIXEL_XRGB8888,
	 .changes_only = true, .goal = 1.5},
	{"nyancat_changes", "nyancat, changes only", SCENE_NYANCAT, PIXEL_XRGB8888,
	 .changes_only = true, .goal = 0.25},
	{"raybox_1080p", "raybox, upright on 1920x1080", SCENE_RAYBOX, PIXEL_XRGB8888,
	 .full_hd = true, .goal = 2},
	{"silicon_1080p", "silicon, upright on 1920x1080", SCENE_SILICON, PIXEL_XRGB8888,
	 .full_hd = true, .goal = 2},
	{"compare_1080p", "compare on 1920x1080", SCENE_COMPARE, PIXEL_XRGB8888, .full_hd = true,
	 .goal = 2},
	{"nyancat_1080p", "nyancat on 1920x1080", SCENE_NYANCAT, PIXEL_XRGB8888, .full_hd = true,
	 .goal = 2},
	{"raybox_rgb565", "raybox into RGB565", SCENE_RAYBOX, PIXEL_RGB565, .goal = 3.5},
};
const size_t workload_count = COUNT_OF(workloads);

struct rehearsal {
	struct canvas canvas;
	const struct workload *workload;
	const struct views *views;
	size_t frame;
	struct raybox raybox;
	struct nyancat nyancat;
	struct picture frames[2], composed;
	struct painter painters[2];
	int front;
};

struct rehearsal *rehearsal_new(const struct workload *workload, const struct views *views)
{
	struct rehearsal *rehearsal = aligned_alloc(_Alignof(struct rehearsal), sizeof(*rehearsal));
	int width = workload->full_hd ? 1920 : VGA_WIDTH,
	    height = workload->full_hd ? 1080 : VGA_HEIGHT;
	size_t pitch = (size_t)width * pixel_format_bytes(workload->format);

	if (!rehearsal)
		return NULL;
	memset(rehearsal, 0, sizeof(*rehearsal));
	rehearsal->workload = workload;
	rehearsal->views = views;
	rehearsal->composed = (struct picture){PICTURE_CANVAS, .canvas.pixels = &rehearsal->canvas};
	raybox_power_up(&rehearsal->raybox,
			scene_variant(&(struct scene){.kind = workload->scene}));
	raybox_reset(&rehearsal->raybox);
	raybox_run_frame(&rehearsal->raybox, RAYBOX_INPUTS_IDLE, &rehearsal->frames[0].raybox);
	nyancat_reset(&rehearsal->nyancat, &nyancat_stock_rom, (struct nyancat_options){0});
	for (int i = 0; i < 2; i++) {
		/* On a page boundary, as a dumb buffer is. */
		void *pixels = aligned_alloc(4096, pitch * (size_t)height);

		if (!pixels) {
			rehearsal_free(rehearsal);
			return NULL;
		}
		rehearsal->painters[i].surface =
			(struct surface){pixels, pitch, width, height, workload->format};
	}
	return rehearsal;
}

void rehearsal_free(struct rehearsal *rehearsal)
{
	if (!rehearsal)
		return;
	free(rehearsal->painters[0].surface.pixels);
	free(rehearsal->painters[1].surface.pixels);
	free(rehearsal);
}

static const struct picture *next_picture(struct rehearsal *rehearsal)
{
	const struct view *view =
		&rehearsal->views->list[rehearsal->frame++ % rehearsal->views->count];
	struct raybox_inputs inputs = RAYBOX_INPUTS_IDLE;
	struct picture *frames = rehearsal->frames;

	if (rehearsal->workload->scene == SCENE_NYANCAT) {
		frames[0].kind = PICTURE_NYANCAT;
		nyancat_run_frame(&rehearsal->nyancat, &frames[0].nyancat);
		return &frames[0];
	}
	inputs.ui_in |= view->debug ? RAYBOX_UI_DEBUG : 0;
	raybox_write_registers(&rehearsal->raybox, &view->registers);
	raybox_run_frame(&rehearsal->raybox, inputs, &frames[0].raybox);
	if (rehearsal->workload->scene != SCENE_COMPARE)
		return &frames[0];
	raybox_frame_steady(&frames[1].raybox, RAYBOX_SILICON, &view->registers, view->debug);
	compare_draw(&rehearsal->canvas, &frames[0], &frames[1]);
	return &rehearsal->composed;
}

static struct painter *flip(struct rehearsal *rehearsal)
{
	rehearsal->front ^= rehearsal->workload->changes_only;
	return &rehearsal->painters[rehearsal->front];
}

void rehearsal_draw(struct rehearsal *rehearsal)
{
	struct orientation orientation = {.upright = rehearsal->workload->full_hd};
	const struct picture *picture = next_picture(rehearsal);
	struct painter *front = &rehearsal->painters[rehearsal->front];

	front->painted &= rehearsal->workload->changes_only;
	if (!rect_is_empty(painter_damage(front, orientation, picture)))
		painter_draw(flip(rehearsal), orientation, picture);
}

void rehearsal_memset(struct rehearsal *rehearsal)
{
	struct painter *painter = flip(rehearsal);

	memset(painter->surface.pixels, 0x55,
	       painter->surface.pitch * (size_t)painter->surface.height);
	painter->painted = false;
}

void rehearsal_repaint(struct rehearsal *rehearsal)
{
	while (!rehearsal->painters[0].painted ||
	       (rehearsal->workload->changes_only && !rehearsal->painters[1].painted))
		rehearsal_draw(rehearsal);
}
