#include "beamctl/render/film.h"

#include "base/clock.h"

static void start_beam(struct beam *beam, const struct render_request *request)
{
	beam_take(beam, &(struct beam_command){BEAM_GOTO, .place = request->beam_place});
	if (request->type == FILE_GIF)
		beam_take(beam, &(struct beam_command){request->speed ? BEAM_SPEED : BEAM_RUN,
						       .amount = request->speed});
}

int film_open(struct film *film, const struct render_request *request, struct problem *problem)
{
	struct stage *stage = &film->own_stage;

	film->request = request;
	film->stage = request->script ? &film->script.kiosk.stage : stage;
	film->inputs = RAYBOX_INPUTS_IDLE;
	film->inputs.ui_in |= request->view.debug ? RAYBOX_UI_DEBUG : 0;
	stage_init(stage);
	stage_set_scene(stage, request->scene, request->view.chip);
	stage->wants_map = request->map;
	view_options_apply(&request->view, stage);

	struct raybox_pov start = raybox_next_registers(&stage->raybox).pov;
	if (request->tour)
		tour_start(&film->tour, stage->raybox.rom, request->seed, &start);
	if (request->beam)
		start_beam(&stage->beam, request);
	return request->script ? script_player_open(&film->script, request, problem) : 0;
}

void film_close(struct film *film)
{
	compositor_finish(&film->compositor);
	script_player_close(&film->script);
	stage_finish(&film->own_stage);
}

static void walk_to(struct film *film, uint64_t ns)
{
	const uint64_t longest_step = 60 * NS_PER_S;
	struct raybox_registers registers = raybox_next_registers(&film->stage->raybox);

	while (film->toured_ns < ns) {
		uint64_t step = u64_min(ns - film->toured_ns, longest_step);

		registers.pov = tour_step(&film->tour, (double)step / NS_PER_S);
		film->toured_ns += step;
	}
	raybox_write_registers(&film->stage->raybox, &registers);
}

/* It has been played once already, so only a scene that has since gone could fail. */
static void play_script_to(struct script_player *script, uint64_t ns)
{
	struct problem unused;

	while (script->kiosk.now_ns <= ns && script_player_next_frame(script, &unused) > 0)
		continue;
}

void film_seek(struct film *film, uint64_t ns)
{
	const struct render_request *request = film->request;
	const struct vga_timing *timing = request->scene.type->chip->timing;
	uint64_t clocks =
		ns / NS_PER_S * timing->clock_hz + ns % NS_PER_S * timing->clock_hz / NS_PER_S;
	uint64_t frame = request->first_frame +
			 (clocks + vga_frame_clocks(timing) - 1) / vga_frame_clocks(timing);

	film->sought_ns = ns;
	if (request->script) {
		play_script_to(&film->script, ns);
	} else if (frame > film->next_frame) {
		stage_skip(film->stage, film->inputs, frame - film->next_frame);
		film->next_frame = frame;
	}
	if (request->tour)
		walk_to(film, request->first_frame * vga_frame_ns(timing) + ns);
}

/* As each kind of device is bound by default, in the order of --controls. */
static const struct controls_present sample_controls[] = {
	{.button_count = 0},
	{.has[CONTROL_STICK] = true, .keys[CONTROL_STICK][PURPOSE_NEXT] = "10"},
	{.has[CONTROL_GAMEPAD] = true, .keys[CONTROL_GAMEPAD][PURPOSE_NEXT] = "START"},
	{.has[CONTROL_KEYBOARD] = true, .keys[CONTROL_KEYBOARD] = {"UP", "N"}},
	{.has[CONTROL_TOUCH] = true},
};

struct layout film_shoot(struct film *film)
{
	const struct render_request *request = film->request;
	struct screen_setup setup = {
		.is_exhibit = request->is_exhibit,
		.upright = request->upright,
		.width = request->size.x,
		.height = request->size.y,
		.controls = &sample_controls[request->controls],
	};

	if (!request->script)
		stage_run(film->stage, film->inputs, film->sought_ns - film->shot_ns);
	film->shot_ns = film->sought_ns;
	film->next_frame++;
	return compositor_layout(&film->compositor, film->stage, &setup);
}
