#include "beamctl/render/renderer.h"

#include "base/clock.h"

static void start_beam(struct beam *beam, const struct render_request *request)
{
	beam_take(beam, &(struct beam_command){BEAM_GOTO, .place = request->beam_place});
	if (request->type == FILE_GIF)
		beam_take(beam, &(struct beam_command){request->speed ? BEAM_SPEED : BEAM_RUN,
						       .amount = request->speed});
}

int renderer_open(struct renderer *renderer, const struct render_request *request,
		  struct problem *problem)
{
	struct stage *stage = &renderer->own_stage;

	renderer->request = request;
	renderer->stage = request->script ? &renderer->script.kiosk.stage : stage;
	renderer->inputs = RAYBOX_INPUTS_IDLE;
	renderer->inputs.ui_in |= request->view.debug ? RAYBOX_UI_DEBUG : 0;
	stage_init(stage);
	stage_set_scene(stage, request->scene, request->view.chip);
	stage->wants_map = request->map;
	view_options_apply(&request->view, stage);

	struct raybox_pov start = raybox_next_registers(&stage->raybox).pov;
	if (request->tour)
		tour_start(&renderer->tour, stage->raybox.rom, request->seed, &start);
	if (request->beam)
		start_beam(&stage->beam, request);
	return request->script ? script_player_open(&renderer->script, request, problem) : 0;
}

void renderer_close(struct renderer *renderer)
{
	compositor_finish(&renderer->compositor);
	script_player_close(&renderer->script);
	stage_finish(&renderer->own_stage);
}

static void walk_to(struct renderer *renderer, uint64_t ns)
{
	const uint64_t longest_step = 60 * NS_PER_S;
	struct raybox_registers registers = raybox_next_registers(&renderer->stage->raybox);

	while (renderer->toured_ns < ns) {
		uint64_t step = u64_min(ns - renderer->toured_ns, longest_step);

		registers.pov = tour_step(&renderer->tour, (double)step / NS_PER_S);
		renderer->toured_ns += step;
	}
	raybox_write_registers(&renderer->stage->raybox, &registers);
}

/* It has been played once already, so only a scene that has since gone could fail. */
static void play_script_to(struct script_player *script, uint64_t ns)
{
	struct problem unused;

	while (script->kiosk.now_ns <= ns && script_player_next_frame(script, &unused) > 0)
		continue;
}

void renderer_seek(struct renderer *renderer, uint64_t ns)
{
	const struct render_request *request = renderer->request;
	const struct vga_timing *timing = request->scene.type->chip->timing;
	uint64_t clocks =
		ns / NS_PER_S * timing->clock_hz + ns % NS_PER_S * timing->clock_hz / NS_PER_S;
	uint64_t frame = request->first_frame +
			 (clocks + vga_frame_clocks(timing) - 1) / vga_frame_clocks(timing);

	renderer->sought_ns = ns;
	if (request->script) {
		play_script_to(&renderer->script, ns);
	} else if (frame > renderer->next_frame) {
		stage_skip(renderer->stage, renderer->inputs, frame - renderer->next_frame);
		renderer->next_frame = frame;
	}
	if (request->tour)
		walk_to(renderer, request->first_frame * vga_frame_ns(timing) + ns);
}

/* As each kind of device is bound by default, in the order of --controls. */
static const struct controls_present sample_controls[] = {
	{.button_count = 0},
	{.has[CONTROL_STICK] = true, .keys[CONTROL_STICK][PURPOSE_NEXT] = "10"},
	{.has[CONTROL_GAMEPAD] = true, .keys[CONTROL_GAMEPAD][PURPOSE_NEXT] = "START"},
	{.has[CONTROL_KEYBOARD] = true, .keys[CONTROL_KEYBOARD] = {"UP", "N"}},
	{.has[CONTROL_TOUCH] = true},
};

struct layout renderer_layout(struct renderer *renderer)
{
	const struct render_request *request = renderer->request;
	struct screen_setup setup = {
		.is_exhibit = request->is_exhibit,
		.upright = request->upright,
		.width = request->size.x,
		.height = request->size.y,
		.controls = &sample_controls[request->controls],
	};

	if (!request->script)
		stage_run(renderer->stage, renderer->inputs,
			  renderer->sought_ns - renderer->shot_ns);
	renderer->shot_ns = renderer->sought_ns;
	renderer->next_frame++;
	return compositor_layout(&renderer->compositor, renderer->stage, &setup);
}
