#include "kiosk/loans.h"

#include <stdio.h>
#include <string.h>

#include "base/text.h"

void loans_apply_inputs(struct kiosk *kiosk, unsigned set_pins)
{
	unsigned before = pins_on(&kiosk->pins);

	kiosk->pins.set = set_pins;
	kiosk->pins.held = 0;
	for (int pin = 0; pin < PINS; pin++)
		kiosk->pins.held |= (unsigned)(holds_strength(&kiosk->holds, TARGET_PIN + pin) > 0)
				    << pin;
	for (int action = 0; action < PLAY_LEVELS; action++)
		play_hold(&kiosk->play, action, holds_strength(&kiosk->holds, action));
	if ((before ^ pins_on(&kiosk->pins)) & 1U << PIN_RESET) {
		play_settle(&kiosk->play, &kiosk->stage.raybox, true);
		pins_view_replaced(&kiosk->pins);
		stage_reset(&kiosk->stage);
	}
}

/* Leaves the pins and the game as `setup` has them, with nothing of a visitor's going on. */
static void use_inputs_of(struct kiosk *kiosk, const struct script_setup *setup)
{
	play_settle(&kiosk->play, &kiosk->stage.raybox, true);
	pins_view_replaced(&kiosk->pins);
	memcpy(kiosk->play.levels, setup->levels, sizeof(setup->levels));
	holds_cancel(&kiosk->holds);
	loans_apply_inputs(kiosk, setup->pins);
	kiosk->generation++;
}

static void count_visit(struct kiosk *kiosk)
{
	uint64_t played_ns = kiosk->visitor.last_input_ns - kiosk->visitor.first_input_ns;
	double seconds = (double)(played_ns / NS_PER_MS) / 1000;

	if (!kiosk->visitor.is_present)
		return;
	kiosk->visitor.is_present = kiosk->visitor.has_screen = false;
	kiosk->visits++;
	kiosk->played_ns += played_ns;
	kiosk->generation++;
	kiosk->host.log_visit(seconds, kiosk->visitor.source, kiosk->stage.scene.name.text);
	kiosk->host.post_event("visit", "{ss sf}", "state", "end", "seconds", seconds);
}

void loans_go_home(struct kiosk *kiosk)
{
	if (kiosk_driver(kiosk) != DRIVER_PLAYLIST)
		kiosk->host.log(LOG_INFO, "the playlist resumes");
	if (kiosk->visitor.has_screen)
		count_visit(kiosk);
	kiosk->script.has_screen = kiosk->script.holds_screen = false;
	use_inputs_of(kiosk, &(struct script_setup){0});
	playlist_resume(&kiosk->playlist);
	kiosk->display_timing = playlist_timing(&kiosk->playlist);
	kiosk->scene_was_named = false;
	kiosk->beam_owner = DRIVER_PLAYLIST;
	kiosk->tour_is_lost = true;
}

void loans_script_writes(struct kiosk *kiosk, const char *source)
{
	kiosk->script.last_write_ns = kiosk->now_ns;
	if (kiosk->script.has_screen)
		return;
	if (kiosk->visitor.has_screen)
		count_visit(kiosk);
	kiosk->script.has_screen = true;
	kiosk->host.log(LOG_INFO, "a script takes over, through %s", source);

	/* It inherits only the scene and the view, so that it shows the same whenever it is run. */
	use_inputs_of(kiosk, &(struct script_setup){0});
	beam_switch_off(&kiosk->stage.beam);

	struct raybox_registers registers = raybox_reset_registers;
	registers.pov = raybox_next_registers(&kiosk->stage.raybox).pov;
	raybox_write_registers(&kiosk->stage.raybox, &registers);
}

void loans_visitor_touches(struct kiosk *kiosk, const char *source)
{
	kiosk->visitor.last_input_ns = kiosk->now_ns;
	if (kiosk->visitor.is_present)
		return;
	kiosk->visitor.is_present = true;
	kiosk->visitor.first_input_ns = kiosk->now_ns;
	snprintf(kiosk->visitor.source, sizeof(kiosk->visitor.source), "%s", source);
	text_make_printable(kiosk->visitor.source);
	kiosk->host.post_event("visit", "{ss ss}", "state", "start", "source",
			       kiosk->visitor.source);
}

void loans_visitor_borrows(struct kiosk *kiosk, const char *source)
{
	const struct beam *beam = &kiosk->stage.beam;
	struct script_setup *setup = &kiosk->script.setup;

	loans_visitor_touches(kiosk, source);
	if (kiosk->visitor.has_screen)
		return;
	kiosk->visitor.has_screen = true;
	kiosk->host.log(LOG_INFO, "a visitor takes over, through %s", source);
	play_settle(&kiosk->play, &kiosk->stage.raybox, false);
	*setup = (struct script_setup){
		.scene = kiosk->stage.scene.name,
		.scene_was_named = kiosk->scene_was_named,
		.registers = raybox_next_registers(&kiosk->stage.raybox),
		.pins = kiosk->pins.set,
		.beam_on = beam->on,
		.beam_paused = beam->paused,
		.beam_speed = beam->speed,
	};
	memcpy(setup->map, kiosk->stage.raybox.rom->map, sizeof(setup->map));
	memcpy(setup->levels, kiosk->play.levels, sizeof(setup->levels));
}

struct script_setup *loans_script_setup(struct kiosk *kiosk)
{
	return kiosk->visitor.has_screen ? &kiosk->script.setup : NULL;
}

void loans_restore_scene(struct kiosk *kiosk)
{
	const struct script_setup *setup = &kiosk->script.setup;
	struct problem problem;

	if (strcmp(setup->scene.text, kiosk->stage.scene.name.text) != 0 &&
	    playlist_show(&kiosk->playlist, &setup->scene, &problem) < 0)
		kiosk->host.log(LOG_WARNING, "cannot go back to %s: %s", setup->scene.text,
				problem.text);
	kiosk->scene_was_named = setup->scene_was_named;
}

static void give_back_to_script(struct kiosk *kiosk)
{
	const struct script_setup *setup = &kiosk->script.setup;
	struct beam *beam = &kiosk->stage.beam;

	use_inputs_of(kiosk, setup);
	loans_restore_scene(kiosk);
	raybox_write_registers(&kiosk->stage.raybox, &setup->registers);
	/* A demo pin may still be on, which would make the chip drop that view. */
	kiosk->pins.view_first = pins_on(&kiosk->pins) & PINS_DEMO;
	if (kiosk->beam_owner != DRIVER_SCRIPT || beam->on != setup->beam_on) {
		beam_switch_off(beam);
		beam->on = setup->beam_on;
		beam->paused = setup->beam_paused;
		beam->speed = setup->beam_speed;
	}
	kiosk->beam_owner = DRIVER_SCRIPT;
}

void loans_end_visit(struct kiosk *kiosk)
{
	bool had_screen = kiosk->visitor.has_screen;

	if (had_screen && !kiosk->script.has_screen)
		loans_go_home(kiosk);
	count_visit(kiosk);
	if (had_screen && kiosk->script.has_screen)
		give_back_to_script(kiosk);
}

/* If a visitor has the screen, they keep it, but without what the script left on. */
static void end_script(struct kiosk *kiosk)
{
	const struct script_setup *setup = loans_script_setup(kiosk);

	kiosk->host.log(
		LOG_INFO,
		"the script has written nothing for %d s; 'beamctl hold' would keep its picture",
		kiosk->settings.script_idle_seconds);
	if (!setup) {
		loans_go_home(kiosk);
		return;
	}
	kiosk->script.has_screen = kiosk->scene_was_named = false;
	for (int action = 0; action < PLAY_LEVELS; action++)
		if (setup->levels[action] > 0)
			kiosk->play.levels[action] = 0;
	loans_apply_inputs(kiosk, kiosk->pins.set & ~setup->pins);
	kiosk->generation++;
}

uint64_t loans_visit_end_ns(const struct kiosk *kiosk)
{
	/* Someone who has paused the beam in a window or terminal is teaching. */
	bool is_teaching = kiosk->is_attended && kiosk->stage.beam.paused &&
			   kiosk->beam_owner == DRIVER_VISITOR;

	if (!kiosk->visitor.is_present || is_teaching)
		return KIOSK_FOREVER;
	return u64_max(kiosk->visitor.last_input_ns, holds_active_until(&kiosk->holds)) +
	       (uint64_t)kiosk->settings.idle_seconds * NS_PER_S;
}

static uint64_t script_end_ns(const struct kiosk *kiosk)
{
	if (!kiosk->script.has_screen || kiosk->script.holds_screen ||
	    !kiosk->settings.script_idle_seconds)
		return KIOSK_FOREVER;
	return kiosk->script.last_write_ns +
	       (uint64_t)kiosk->settings.script_idle_seconds * NS_PER_S;
}

uint64_t loans_next_end_ns(const struct kiosk *kiosk)
{
	return u64_min(u64_min(loans_visit_end_ns(kiosk), script_end_ns(kiosk)),
		       holds_next_expiry(&kiosk->holds));
}

void loans_expire(struct kiosk *kiosk)
{
	uint64_t held_until_ns = u64_min(holds_active_until(&kiosk->holds), kiosk->now_ns);

	kiosk->visitor.last_input_ns = u64_max(kiosk->visitor.last_input_ns, held_until_ns);
	for (const struct held_control *hold;
	     (hold = holds_expire(&kiosk->holds, kiosk->now_ns));) {
		if (hold_is_jammed(hold))
			kiosk->host.log(LOG_WARNING,
					"%s seems jammed on %s, and is ignored until it is let go",
					hold->source, hold_target_name(hold));
		loans_apply_inputs(kiosk, kiosk->pins.set);
		kiosk->generation++;
	}
	if (script_end_ns(kiosk) <= kiosk->now_ns)
		end_script(kiosk);
	if (loans_visit_end_ns(kiosk) <= kiosk->now_ns)
		loans_end_visit(kiosk);
}
