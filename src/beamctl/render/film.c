#include "beamctl/render/film.h"

#include <errno.h>

#include "art/animation.h"
#include "base/clock.h"
#include "video/painter.h"
#include "video/views/beam_view.h"
#include "video/views/compare.h"
#include "video/views/map_view.h"

int film_open(struct film *film, const struct render_request *request, struct problem *problem)
{
	*film = (struct film){
		.request = request, .rom = &nyancat_stock_rom, .registers = request->registers};
	if (request->scene.kind == SCENE_ANIMATION) {
		int error = animation_load(request->animation_folder, request->scene.name,
					   &film->loaded, problem);
		if (error < 0)
			return error == -ENOENT ? scene_explain_unknown(problem) : error;
		film->rom = film->loaded;
	}
	if (request->tour)
		tour_start(&film->tour, request->seed, &request->registers.pov);
	film_seek(film, 0);
	return 0;
}

void film_close(struct film *film)
{
	animation_free(film->loaded);
}

static void walk_to(struct film *film, uint64_t ns)
{
	const uint64_t longest_step = 60 * NS_PER_S;

	ns += film->request->first_frame * vga_frame_ns(&raybox_timing);
	while (film->request->tour && film->toured_ns < ns) {
		uint64_t step = u64_min(ns - film->toured_ns, longest_step);

		film->registers.pov = tour_step(&film->tour, (double)step / NS_PER_S);
		film->toured_ns += step;
	}
}

void film_seek(struct film *film, uint64_t frames)
{
	film->frame = film->request->first_frame + frames;
	walk_to(film, frames * vga_frame_ns(&raybox_timing));
}

void film_seek_ns(struct film *film, uint64_t ns)
{
	uint64_t hertz = nyancat_timing.clock_hz;
	uint64_t clocks = ns / NS_PER_S * hertz + ns % NS_PER_S * hertz / NS_PER_S;

	film->frame = film->request->first_frame +
		      (clocks + NYANCAT_FRAME_CLOCKS - 1) / NYANCAT_FRAME_CLOCKS;
	walk_to(film, ns);
}

struct nyancat film_nyancat(const struct film *film)
{
	struct nyancat chip;

	nyancat_reset(&chip, film->rom, film->request->options);
	nyancat_run(&chip, film->frame * NYANCAT_FRAME_CLOCKS);
	return chip;
}

struct raybox_inputs film_inputs(const struct film *film)
{
	struct raybox_inputs inputs = RAYBOX_INPUTS_IDLE;

	inputs.ui_in |= film->request->debug ? RAYBOX_UI_DEBUG : 0;
	return inputs;
}

struct raybox film_raybox(const struct film *film)
{
	struct raybox chip;

	raybox_power_up(&chip, scene_variant(&film->request->scene));
	raybox_reset(&chip);
	chip.registers = film->registers;
	raybox_run(&chip, film_inputs(film), RAYBOX_FRAME_CLOCKS);
	return chip;
}

static void draw_beam(const struct film *film, struct canvas *canvas)
{
	static struct probe probe;
	struct raybox raybox = film_raybox(film);
	struct nyancat nyancat = film_nyancat(film);
	struct beam_subject subject = {.inputs = film_inputs(film)};
	struct point beam = film->request->beam;

	if (scene_shows_maze(&film->request->scene))
		subject.raybox = &raybox;
	else
		subject.nyancat = &nyancat;
	probe_start(&probe, &subject);
	probe_run(&probe, &subject,
		  (uint64_t)beam.y * probe.pinout->timing->horizontal.total + beam.x);
	beam_view_draw(canvas, &probe, 0);
}

static void take_raybox(const struct film *film, enum raybox_variant variant,
			struct picture *picture)
{
	picture->kind = PICTURE_RAYBOX;
	raybox_frame_steady(&picture->raybox, variant, &film->registers, film->request->debug);
}

static void take_nyancat(const struct film *film, struct picture *picture)
{
	struct nyancat chip = film_nyancat(film);

	picture->kind = PICTURE_NYANCAT;
	nyancat_run_frame(&chip, &picture->nyancat);
}

static void draw_compare(const struct film *film, struct canvas *canvas)
{
	struct picture design, silicon;

	take_raybox(film, RAYBOX_DESIGN, &design);
	take_raybox(film, RAYBOX_SILICON, &silicon);
	compare_draw(canvas, &design, &silicon);
}

void film_picture(const struct film *film, struct picture *picture)
{
	static struct canvas canvas;
	const struct render_request *request = film->request;

	if (request->shows_beam || request->scene.kind == SCENE_COMPARE) {
		(request->shows_beam ? draw_beam : draw_compare)(film, &canvas);
		*picture = canvas_picture(&canvas, false);
	} else if (!scene_shows_maze(&request->scene)) {
		take_nyancat(film, picture);
	} else {
		take_raybox(film, scene_variant(&request->scene), picture);
	}
	if (request->map && picture->kind != PICTURE_CANVAS) {
		paint_canvas(&canvas, picture);
		*picture = canvas_picture(&canvas, true);
	}
	if (request->map)
		map_view_overlay(&canvas, &film->registers.pov, picture->canvas.sideways);
}
