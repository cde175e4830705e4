#include "input/controls/input_state.h"

#include <libevdev/libevdev.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/event.h"
#include "base/log.h"
#include "base/text.h"

#define DEGREES_PER_COUNT (0.002 * 180 / M_PI)
#define MOUSE_REST_NS (2 * NS_PER_S)

enum {
	MOUSE_TREMOR_COUNTS = 8, /* a knock on the table moves a mouse less than this */
	MOTION_MAX = 4096,
	/* Coarse, so that the tremor of a stick that is held still sends few commands. */
	STRENGTH_STEPS = 32,
	/* Two minutes' worth. A repeat holds nothing, so the kiosk can't tell that it is jammed. */
	REPEATS_MAX = 3600,
};

void input_state_init(struct input_state *input, const struct controls_settings *settings,
		      const struct controls_host *host)
{
	memset(input, 0, sizeof(*input));
	input->settings = settings;
	input->host = host;
	keymap_init(&input->keymap, &settings->keys);
	host->present(host->user, &input->present); /* the host may remember an earlier state's */
}

void input_state_add_source(struct input_state *input, struct input_source *source,
			    const char *name)
{
	*source = (struct input_source){.number = ++input->source_count};
	snprintf(source->name, sizeof(source->name), "%s", name);
	text_make_printable(source->name);
}

/* For a picture that is upside down, because the monitor lies on its other side. */
static struct play_command flip(struct play_command play)
{
	static const enum play_action pairs[] = {PLAY_LEFT,       PLAY_RIGHT, PLAY_TURN_LEFT,
						 PLAY_TURN_RIGHT, PLAY_SKY,   PLAY_FLOOR};

	if (play.action == PLAY_LOOK)
		play.amount = -play.amount;
	for (size_t i = 0; i < COUNT_OF(pairs); i++)
		if (play.action == pairs[i])
			return (struct play_command){pairs[i ^ 1], play.toggle, play.amount};
	return play;
}

static void emit(const struct input_state *input, const struct input_source *source,
		 struct command command)
{
	const struct command_sink *sink = &input->host->commands;
	struct problem problem;

	if (command.kind == COMMAND_PLAY && input->settings->flipped)
		command.play = flip(command.play);
	if (sink->take(sink->user, &command, ORIGIN_VISITOR, source->name, &problem) < 0)
		log_warning("%s: %s", source->name, problem.text);
}

static uint32_t control_of(const struct input_source *source, unsigned code)
{
	return source->number * CODES + code;
}

/* As struct command has it. `way` tells apart the things that can be done with one control. */
static uint64_t press_id(const struct input_source *source, unsigned code, uint32_t way)
{
	return (uint64_t)control_of(source, code) << 32 | way;
}

/* A touch goes by its place alone, as a panel may give it any finger's number. */
static uint64_t press_id_of(const struct held_key *key)
{
	return key->place ? press_id(key->source, CODE_FIRST_FINGER, key->place)
			  : press_id(key->source, key->code, (uint32_t)key->action->hold);
}

static void emit_motion(const struct input_state *input, const struct input_source *source,
			enum play_action action, double amount)
{
	emit(input, source,
	     (struct command){.kind = COMMAND_PLAY,
			      .press_id = press_id(source, CODE_MOTION, 2 * action + (amount > 0)),
			      .play = {.action = action, .amount = amount}});
}

static void emit_command(const struct input_state *input, const struct held_key *key)
{
	struct command command = key->action->command;

	command.press_id = press_id_of(key);
	emit(input, key->source, command);
}

static void emit_hold(const struct input_state *input, const struct held_key *key, bool is_press)
{
	struct command command = {.control = control_of(key->source, key->code),
				  .press_id = is_press ? press_id_of(key) : 0};
	int hold = key->action->hold;

	if (hold < HOLD_FIRST_PIN) {
		command.kind = COMMAND_PLAY;
		command.play =
			(struct play_command){.action = (enum play_action)hold,
					      .amount = key->strength * key->action->strength};
	} else if (hold < HOLD_FIRST_PIN + PINS) {
		command.kind = COMMAND_PIN;
		command.pin = (struct pin_command){.pin = (enum command_pin)(hold - HOLD_FIRST_PIN),
						   .on = key->strength > 0};
	} else {
		return;
	}
	emit(input, key->source, command);
}

static void post_event(const char *event, const struct held_key *key)
{
	const char *action = key->action->text, *device = key->source->name;
	unsigned code = key->code;

	if (code >= CODE_FIRST_LINE) {
		event_post(event, "{si ss}", "line", (int)(code - CODE_FIRST_LINE), "action",
			   action);
	} else if (code >= CODE_FIRST_FINGER) {
		event_post(event, "{si ss ss}", "finger", (int)(code - CODE_FIRST_FINGER) / 2,
			   "action", action, "device", device);
	} else {
		bool is_axis = code >= CODE_FIRST_AXIS;
		const char *name =
			is_axis ? libevdev_event_code_get_name(EV_ABS, code - CODE_FIRST_AXIS)
				: libevdev_event_code_get_name(EV_KEY, code);

		event_post(event, "{ss? ss ss}", is_axis ? "axis" : "key", name, "action", action,
			   "device", device);
	}
}

/* The event comes first, so that a listener hears of a press before what it causes. */
static void press(const struct input_state *input, const struct held_key *key)
{
	post_event("press", key);
	if (key->action->kind == ACTION_HOLD)
		emit_hold(input, key, true);
	else if (key->action->kind == ACTION_COMMAND)
		emit_command(input, key);
	else if (key->action->kind == ACTION_CAPTURE)
		input->host->toggle_pointer_capture(input->host->user);
}

static void release(struct input_state *input, struct held_key *held)
{
	struct held_key key = *held;

	*held = input->held[--input->held_count];
	key.strength = 0;
	post_event("release", &key);
	if (key.action->kind == ACTION_HOLD)
		emit_hold(input, &key, false);
}

static struct held_key *find_held(struct input_state *input, const struct input_source *source,
				  unsigned code)
{
	for (int i = 0; i < input->held_count; i++)
		if (input->held[i].source == source && input->held[i].code == code)
			return &input->held[i];
	return NULL;
}

/* A stick that crosses over is still the one hold, so its clock in the kiosk runs on. */
static void change_movement(const struct input_state *input, struct held_key *key,
			    const struct action *action, double strength)
{
	key->strength = strength;
	if (action != key->action) {
		post_event("release", key);
		key->action = action;
		post_event("press", key);
	}
	emit_hold(input, key, false);
}

void input_state_set_at(struct input_state *input, const struct input_source *source, unsigned code,
			const struct action *action, double strength, uint32_t place)
{
	struct held_key *key = find_held(input, source, code);

	/* For all but movements an axis is a switch, which closes half way and opens at rest. */
	if (strength > 0 && !action_is_movement(action))
		strength = strength >= 0.5 || (key && key->action == action);
	if (key && strength > 0 && key->action == action && key->strength == strength)
		return;
	if (key && strength > 0 && action_is_movement(action) && action_is_movement(key->action)) {
		change_movement(input, key, action, strength);
		return;
	}
	if (key)
		release(input, key);
	if (strength > 0 && action->kind != ACTION_NONE && input->held_count < HELD_KEYS_MAX) {
		key = &input->held[input->held_count++];
		*key = (struct held_key){source, code, action, strength, .place = place};
		press(input, key);
	}
}

void input_state_set(struct input_state *input, const struct input_source *source, unsigned code,
		     const struct action *action, double strength)
{
	input_state_set_at(input, source, code, action, strength, 0);
}

void input_state_release(struct input_state *input, const struct input_source *source)
{
	/* Backwards, because the last key moves into the place of one that is released. */
	for (int i = input->held_count - 1; i >= 0; i--)
		if (input->held[i].source == source)
			release(input, &input->held[i]);
}

void input_state_key(struct input_state *input, const struct input_source *source, unsigned code,
		     enum key_change change)
{
	const struct action *action =
		keymap_key(&input->keymap, code, source->first_numbered_button);
	struct held_key *key = find_held(input, source, code);

	if (change != KEY_CHANGE_REPEAT)
		input_state_set(input, source, code, action, change == KEY_CHANGE_DOWN);
	else if (key && action_repeats(action) && key->repeats < REPEATS_MAX) {
		key->repeats++;
		emit_command(input, key);
	}
}

double input_state_deflection(const struct input_state *input, double offset)
{
	double dead_zone = input->settings->dead_zone_percent / 100.0;
	double strength = fmin(fmax((fabs(offset) - dead_zone) / (1 - dead_zone), 0), 1);

	return copysign(round(strength * STRENGTH_STEPS) / STRENGTH_STEPS, offset);
}

void input_state_set_present(struct input_state *input, const struct controls_present *present)
{
	if (memcmp(present, &input->present, sizeof(*present)) == 0)
		return;
	memcpy(&input->present, present, sizeof(*present));
	input->host->present(input->host->user, present);
}

static bool is_held(const struct input_state *input, int hold)
{
	for (int i = 0; i < input->held_count; i++)
		if (input->held[i].action->kind == ACTION_HOLD &&
		    input->held[i].action->hold == hold)
			return true;
	return false;
}

static void turn_wheel(const struct input_state *input, const struct input_source *source,
		       int clicks)
{
	int steps = clicks * (is_held(input, HOLD_WHEEL_DOUBLE) ? 2 : 1) *
		    (is_held(input, PLAY_RUN) ? 4 : 1) * (is_held(input, PLAY_CRAWL) ? 8 : 1);
	enum play_action action = is_held(input, HOLD_WHEEL_SKY)     ? PLAY_SKY
				  : is_held(input, HOLD_WHEEL_FLOOR) ? PLAY_FLOOR
				  : is_held(input, HOLD_WHEEL_LEAK)  ? PLAY_LEAK
								     : PLAY_ZOOM;

	emit_motion(input, source, action, steps);
}

static bool is_deliberate(struct input_source *source, int counts)
{
	uint64_t now_ns = clock_now_ns();

	if (now_ns - source->mouse_moved_ns > MOUSE_REST_NS)
		source->mouse_travel = 0;
	source->mouse_moved_ns = now_ns;
	if (abs(source->mouse_travel) < MOUSE_TREMOR_COUNTS)
		source->mouse_travel += counts;
	return abs(source->mouse_travel) >= MOUSE_TREMOR_COUNTS;
}

void input_state_motion(struct input_state *input, struct input_source *source, unsigned code,
			int amount)
{
	const struct controls_settings *settings = input->settings;
	/* On the sideways picture, right is down. */
	unsigned look_axis = settings->vertical_mouse ? REL_Y : REL_X;
	int counts = int_clamp(amount, -MOTION_MAX, MOTION_MAX);

	if (counts == 0)
		return;
	if (code == REL_WHEEL)
		turn_wheel(input, source, counts);
	else if (code == look_axis && settings->mouse_percent > 0 && is_deliberate(source, counts))
		emit_motion(input, source, PLAY_LOOK,
			    counts * DEGREES_PER_COUNT * settings->mouse_percent / 100);
}
