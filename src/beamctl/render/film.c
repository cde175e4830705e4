#include "beamctl/render/film.h"

#include "base/clock.h"

void film_open(struct film *film, const struct render_request *request)
{
	struct stage *stage = &film->stage;

	film->request = request;
	film->inputs = RAYBOX_INPUTS_IDLE;
	film->inputs.ui_in |= request->view.debug ? RAYBOX_UI_DEBUG : 0;
	stage_init(stage);
	stage_set_scene(stage, request->scene, request->view.chip);
	stage->wants_map = request->map;
	/* After a reset, the ray caster draws a whole frame before it takes a view. */
	raybox_run_frame(&stage->raybox, film->inputs, NULL);

	struct raybox_registers registers = request->view.registers;
	if (!view_options_have_pov(&request->view))
		registers.pov = raybox_next_registers(&stage->raybox).pov;
	raybox_write_registers(&stage->raybox, &registers);
	if (request->tour)
		tour_start(&film->tour, stage->raybox.rom, request->seed, &registers.pov);
	if (request->beam)
		beam_take(&stage->beam,
			  &(struct beam_command){BEAM_STEP_CLOCKS, request->beam_clocks});
}

void film_close(struct film *film)
{
	stage_finish(&film->stage);
}

static void walk_to(struct film *film, uint64_t ns)
{
	const uint64_t longest_step = 60 * NS_PER_S;
	struct raybox_registers registers = raybox_next_registers(&film->stage.raybox);

	while (film->toured_ns < ns) {
		uint64_t step = u64_min(ns - film->toured_ns, longest_step);

		registers.pov = tour_step(&film->tour, (double)step / NS_PER_S);
		film->toured_ns += step;
	}
	raybox_write_registers(&film->stage.raybox, &registers);
}

void film_seek(struct film *film, uint64_t ns)
{
	const struct render_request *request = film->request;
	const struct vga_timing *timing = request->scene.type->chip->timing;
	uint64_t clocks =
		ns / NS_PER_S * timing->clock_hz + ns % NS_PER_S * timing->clock_hz / NS_PER_S;
	uint64_t frame = request->first_frame +
			 (clocks + vga_frame_clocks(timing) - 1) / vga_frame_clocks(timing);

	if (frame > film->next_frame) {
		stage_skip(&film->stage, film->inputs, frame - film->next_frame);
		film->next_frame = frame;
	}
	if (request->tour)
		walk_to(film, request->first_frame * vga_frame_ns(timing) + ns);
}

struct picture film_shoot(struct film *film)
{
	stage_run(&film->stage, film->inputs, 0);
	film->next_frame++;
	return stage_picture(&film->stage);
}
