#include "beamctl/bench/workload.h"

#include <stdlib.h>
#include <string.h>

const struct workload workloads[] = {
	{"raybox", "raybox, full redraw", {"raybox"}, PIXEL_XRGB8888, .goal = 2},
	{"silicon", "silicon, full redraw", {"silicon"}, PIXEL_XRGB8888, .goal = 2.5},
	{"nyancat", "nyancat, full redraw", {"nyancat"}, PIXEL_XRGB8888, .goal = 1.2},
	{"raybox_touring",
	 "raybox touring, changes only",
	 {"raybox"},
	 PIXEL_XRGB8888,
	 .changes_only = true,
	 .goal = 1.5},
	{"nyancat_changes",
	 "nyancat, changes only",
	 {"nyancat"},
	 PIXEL_XRGB8888,
	 .changes_only = true,
	 .goal = 0.25},
	{"raybox_exhibit",
	 "exhibit, full redraw of the maze",
	 {"raybox"},
	 PIXEL_XRGB8888,
	 .exhibit = true,
	 .goal = 3},
	{"exhibit_touring",
	 "exhibit touring, changes only",
	 {"raybox"},
	 PIXEL_XRGB8888,
	 .exhibit = true,
	 .changes_only = true,
	 .goal = 3},
	{"exhibit_bare",
	 "the same without the placard",
	 {"raybox"},
	 PIXEL_XRGB8888,
	 .exhibit = true,
	 .bare = true,
	 .changes_only = true,
	 .goal = 3},
	{"exhibit_beam",
	 "exhibit, beam view",
	 {"raybox"},
	 PIXEL_XRGB8888,
	 .exhibit = true,
	 .beam = true,
	 .changes_only = true,
	 .goal = 3},
	{"raybox_1080p",
	 "raybox, upright on 1920x1080",
	 {"raybox"},
	 PIXEL_XRGB8888,
	 .full_hd = true,
	 .goal = 2},
	{"silicon_1080p",
	 "silicon, upright on 1920x1080",
	 {"silicon"},
	 PIXEL_XRGB8888,
	 .full_hd = true,
	 .goal = 2},
	{"compare_1080p",
	 "compare on 1920x1080",
	 {"compare"},
	 PIXEL_XRGB8888,
	 .full_hd = true,
	 .goal = 2},
	{"nyancat_1080p",
	 "nyancat on 1920x1080",
	 {"nyancat"},
	 PIXEL_XRGB8888,
	 .full_hd = true,
	 .goal = 2},
	{"exhibit_1080p",
	 "exhibit touring on 1920x1080",
	 {"raybox"},
	 PIXEL_XRGB8888,
	 .full_hd = true,
	 .exhibit = true,
	 .changes_only = true,
	 .goal = 2},
	{"raybox_rgb565", "raybox into RGB565", {"raybox"}, PIXEL_RGB565, .goal = 3.5},
};
const size_t workload_count = COUNT_OF(workloads);

struct bench_run {
	struct stage stage;
	struct compositor compositor;
	struct layout layout;
	const struct workload *workload;
	const struct views *views;
	size_t frame;
	struct painter painters[2];
	int front;
};

struct bench_run *bench_run_new(const struct workload *workload, const struct views *views)
{
	struct bench_run *bench_run = aligned_alloc(_Alignof(struct bench_run), sizeof(*bench_run));
	int width = workload->full_hd ? 1920 : VGA_WIDTH,
	    height = workload->full_hd ? 1080 : VGA_HEIGHT;
	size_t pitch = (size_t)width * pixel_format_bytes(workload->format);
	struct scene scene;
	struct problem problem;

	if (!bench_run)
		return NULL;
	memset(bench_run, 0, sizeof(*bench_run));
	bench_run->workload = workload;
	bench_run->views = views;
	stage_init(&bench_run->stage);
	scene_load(NULL, &workload->scene, &scene, &problem);
	stage_set_scene(&bench_run->stage, scene, (struct chip_options){0});
	if (workload->beam)
		beam_take(&bench_run->stage.beam, &(struct beam_command){.action = BEAM_ON});
	stage_run(&bench_run->stage, RAYBOX_INPUTS_IDLE, 0);
	for (int i = 0; i < 2; i++) {
		/* On a page boundary, as a dumb buffer is. */
		void *pixels = aligned_alloc(4096, pitch * (size_t)height);

		if (!pixels) {
			bench_run_free(bench_run);
			return NULL;
		}
		bench_run->painters[i].surface =
			(struct surface){pixels, pitch, width, height, workload->format};
	}
	return bench_run;
}

void bench_run_free(struct bench_run *bench_run)
{
	if (!bench_run)
		return;
	compositor_finish(&bench_run->compositor);
	stage_finish(&bench_run->stage);
	free(bench_run->painters[0].surface.pixels);
	free(bench_run->painters[1].surface.pixels);
	free(bench_run);
}

const struct surface *bench_run_surface(const struct bench_run *bench_run, int which)
{
	return &bench_run->painters[which].surface;
}

static void run_frame(struct bench_run *bench_run)
{
	const struct view *view =
		&bench_run->views->list[bench_run->frame++ % bench_run->views->count];
	struct raybox_inputs inputs = RAYBOX_INPUTS_IDLE;

	if (bench_run->stage.scene.type->steerable) {
		inputs.ui_in |= view->debug ? RAYBOX_UI_DEBUG : 0;
		raybox_write_registers(&bench_run->stage.raybox, &view->registers);
	}
	stage_run(&bench_run->stage, inputs,
		  vga_frame_ns(bench_run->stage.scene.type->chip->timing));
}

static void compose(struct bench_run *bench_run)
{
	static const struct controls_present stick = {.has[CONTROL_STICK] = true};
	const struct workload *workload = bench_run->workload;
	const struct surface *surface = &bench_run->painters[0].surface;
	struct screen_setup setup = {workload->exhibit, workload->full_hd, .width = surface->width,
				     .height = surface->height, .controls = &stick};

	if (workload->bare && bench_run->layout.count)
		bench_run->layout.tiles[0].picture = stage_picture(&bench_run->stage);
	else
		bench_run->layout =
			compositor_layout(&bench_run->compositor, &bench_run->stage, &setup);
	if (workload->bare)
		bench_run->layout.count = 1;
	/* A picture of another generation has nothing in common with the last. */
	if (workload->exhibit && !workload->changes_only)
		bench_run->layout.tiles[0].picture.generation = bench_run->frame;
}

static struct painter *flip(struct bench_run *bench_run)
{
	bench_run->front ^= bench_run->workload->changes_only;
	return &bench_run->painters[bench_run->front];
}

void bench_run_draw(struct bench_run *bench_run)
{
	struct painter *front = &bench_run->painters[bench_run->front];

	run_frame(bench_run);
	compose(bench_run);
	front->painted &= bench_run->workload->changes_only || bench_run->workload->exhibit;
	if (!rect_is_empty(painter_damage(front, 0, &bench_run->layout)))
		painter_draw(flip(bench_run), 0, &bench_run->layout);
}

void bench_run_memset(struct bench_run *bench_run)
{
	struct painter *painter = flip(bench_run);

	memset(painter->surface.pixels, 0x55,
	       painter->surface.pitch * (size_t)painter->surface.height);
	painter->painted = false;
}

void bench_run_repaint(struct bench_run *bench_run)
{
	while (!bench_run->painters[0].painted ||
	       (bench_run->workload->changes_only && !bench_run->painters[1].painted))
		bench_run_draw(bench_run);
}
