#include "kiosk/loans.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"

static void apply_held_levels(struct kiosk *kiosk)
{
	struct raybox *chip = &kiosk->stage.raybox;
	struct raybox_registers registers = raybox_next_registers(chip);
	double held[PLAY_LEVELS];

	for (int action = 0; action < PLAY_LEVELS; action++)
		held[action] = holds_strength(&kiosk->holds, action);
	play_hold(&kiosk->play, chip->rom, held, &registers);
	raybox_write_registers(chip, &registers);
}

static void change_pins(struct kiosk *kiosk, unsigned set_pins, unsigned held_pins)
{
	unsigned edges = pins_on(&kiosk->pins) ^ (set_pins | held_pins);

	if (edges)
		play_end_flash(&kiosk->play, &kiosk->stage.raybox);
	pins_change(&kiosk->pins, set_pins, held_pins, &kiosk->stage.raybox);
	if (edges & 1U << PIN_RESET)
		stage_reset(&kiosk->stage);
}

void loans_set_pins(struct kiosk *kiosk, unsigned set_pins)
{
	change_pins(kiosk, set_pins, kiosk->pins.held);
}

void loans_apply_inputs(struct kiosk *kiosk, unsigned set_pins)
{
	unsigned held_pins = 0;

	apply_held_levels(kiosk);
	for (int pin = 0; pin < PINS; pin++)
		held_pins |= (unsigned)(holds_strength(&kiosk->holds, TARGET_PIN + pin) > 0) << pin;
	change_pins(kiosk, set_pins, held_pins);
}

/* Takes the screen from any visitor, and leaves the pins and the game as `setup` has them. */
static void take_back(struct kiosk *kiosk, const struct script_setup *setup)
{
	kiosk->visitor.has_screen = false;
	play_end_flash(&kiosk->play, &kiosk->stage.raybox);
	memcpy(kiosk->play.levels, setup->levels, sizeof(setup->levels));
	holds_cancel(&kiosk->holds);
	loans_apply_inputs(kiosk, setup->pins);
	kiosk->play.player = setup->player;
	kiosk->generation++;
}

void loans_go_home(struct kiosk *kiosk)
{
	if (kiosk_driver(kiosk) != DRIVER_PLAYLIST)
		kiosk->host.log(LOG_INFO, "the playlist resumes");
	kiosk->script.has_screen = kiosk->script.holds_screen = false;
	take_back(kiosk, &(struct script_setup){0});
	playlist_resume(&kiosk->playlist);
	kiosk->display_timing = playlist_timing(&kiosk->playlist);
	kiosk->scene_was_named = false;
	kiosk->beam_owner = DRIVER_PLAYLIST;
	kiosk->tour_is_lost = true;
}

void loans_script_writes(struct kiosk *kiosk, const char *source)
{
	bool had_visitor = kiosk->visitor.has_screen;

	kiosk->script.last_write_ns = kiosk->now_ns;
	if (kiosk->script.has_screen)
		return;
	kiosk->script.has_screen = true;
	kiosk->host.log(LOG_INFO, "a script takes over, through %s", source);

	/* It inherits only the scene and the view, so that it shows the same whenever it is run. */
	take_back(kiosk, &(struct script_setup){0});
	beam_switch_off(&kiosk->stage.beam);

	struct raybox_registers registers = raybox_reset_registers;
	registers.pov = raybox_next_registers(&kiosk->stage.raybox).pov;
	raybox_write_registers(&kiosk->stage.raybox, &registers);
	/* The chip takes no view while the visitor holds a demo pin, so keep it for afterwards. */
	if (had_visitor && kiosk->pins.held & PINS_DEMO)
		loans_visitor_borrows(kiosk, kiosk->visitor.source);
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

struct script_setup *loans_script_setup(struct kiosk *kiosk)
{
	return kiosk->visitor.has_screen && kiosk->script.has_screen ? &kiosk->script.setup : NULL;
}

void loans_keep_picture(struct kiosk *kiosk)
{
	struct script_setup *setup = &kiosk->script.setup;
	const struct stage *stage = &kiosk->stage;

	/* A view is no good in another maze. */
	if (memcmp(setup->map, stage->raybox.rom->map, sizeof(setup->map)) != 0)
		setup->registers.pov = raybox_next_registers(&stage->raybox).pov;
	memcpy(setup->map, stage->raybox.rom->map, sizeof(setup->map));
	setup->scene = stage->scene.name;
	setup->scene_was_named = kiosk->scene_was_named;
	setup->is_steerable = stage->scene.type->steerable;
	setup->playlist_at = kiosk->playlist.at;
	setup->beam_owner = kiosk->beam_owner;
	setup->beam_on = stage->beam.on;
	setup->beam_paused = stage->beam.paused;
	setup->beam_speed = stage->beam.speed;
	setup->beam_time = stage->beam.time;
}

void loans_restore_picture(struct kiosk *kiosk)
{
	const struct script_setup *setup = &kiosk->script.setup;
	struct beam *beam = &kiosk->stage.beam;
	struct problem problem;

	if (strcmp(setup->scene.text, kiosk->stage.scene.name.text) != 0 &&
	    playlist_show(&kiosk->playlist, &setup->scene, &problem) < 0)
		kiosk->host.log(LOG_WARNING, "cannot go back to %s: %s", setup->scene.text,
				problem.text);
	kiosk->scene_was_named = setup->scene_was_named;
	kiosk->playlist.at = setup->playlist_at % kiosk->settings.playlist_length;
	kiosk->beam_owner = setup->beam_owner;
	beam_switch_off(beam);
	beam->on = setup->beam_on;
	beam->paused = setup->beam_paused;
	beam->speed = setup->beam_speed;
	beam->time = setup->beam_time;
}

void loans_visitor_borrows(struct kiosk *kiosk, const char *source)
{
	struct script_setup *setup = &kiosk->script.setup;

	loans_visitor_touches(kiosk, source);
	if (kiosk->visitor.has_screen)
		return;
	kiosk->visitor.has_screen = true;
	kiosk->host.log(LOG_INFO, "a visitor takes over, through %s", source);
	play_end_flash(&kiosk->play, &kiosk->stage.raybox);
	setup->registers = raybox_next_registers(&kiosk->stage.raybox);
	setup->pins = kiosk->pins.set;
	setup->player = kiosk->play.player;
	memcpy(setup->levels, kiosk->play.levels, sizeof(setup->levels));
	loans_keep_picture(kiosk);
}

static void give_back_to_script(struct kiosk *kiosk)
{
	const struct script_setup *setup = &kiosk->script.setup;

	take_back(kiosk, setup);
	loans_restore_picture(kiosk);
	raybox_write_registers(&kiosk->stage.raybox, &setup->registers);
	if (pins_on(&kiosk->pins) & PINS_DEMO)
		pins_latch_view(&kiosk->stage.raybox);
}

void loans_visitor_returns(struct kiosk *kiosk)
{
	if (loans_script_setup(kiosk))
		give_back_to_script(kiosk);
	else if (kiosk->visitor.has_screen)
		loans_go_home(kiosk);
}

void loans_end_visit(struct kiosk *kiosk)
{
	uint64_t played_ns = kiosk->visitor.last_input_ns - kiosk->visitor.first_input_ns;
	double seconds = round((double)played_ns / NS_PER_MS) / 1000;

	if (!kiosk->visitor.is_present)
		return;
	kiosk->visitor.is_present = false;
	kiosk->visits++;
	kiosk->played_ns += played_ns;
	kiosk->generation++;
	kiosk->host.log_visit(seconds, kiosk->visitor.source, kiosk->stage.scene.name.text);
	kiosk->host.post_event("visit", "{ss sf}", "state", "end", "seconds", seconds);
	loans_visitor_returns(kiosk);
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

bool loans_is_teaching(const struct kiosk *kiosk)
{
	return kiosk->is_attended && kiosk->stage.beam.paused &&
	       kiosk->beam_owner == DRIVER_VISITOR;
}

uint64_t loans_visit_end_ns(const struct kiosk *kiosk)
{
	if (!kiosk->visitor.is_present || loans_is_teaching(kiosk))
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
