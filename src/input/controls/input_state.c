#include "input/controls/input_state.h"

#include <linux/input-event-codes.h>
#include <math.h>
#include <stdlib.h>

#include "base/log.h"

#define DEGREES_PER_COUNT (0.002 * 180 / M_PI)
#define MOUSE_REST_NS (2 * NS_PER_S)

enum {
	MOUSE_TREMOR_COUNTS = 8, /* a knock on the table moves a mouse less than this */
	MOTION_MAX = 4096,
};

void input_state_init(struct input_state *input, const struct controls_settings *settings,
		      const struct controls_host *host)
{
	input->settings = settings;
	input->host = host;
	input->held_count = 0;
	keymap_init(&input->keymap, &settings->keys);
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

static void emit_play(const struct input_state *input, const struct input_source *source,
		      enum play_action action, double amount)
{
	emit(input, source,
	     (struct command){.kind = COMMAND_PLAY, .play = {.action = action, .amount = amount}});
}

static double strength_of(const struct input_state *input, int hold)
{
	double strongest = 0;

	for (int i = 0; i < input->held_count; i++)
		if (input->held[i].hold == hold && !input->held[i].jammed)
			strongest = fmax(strongest, input->held[i].strength);
	return strongest;
}

static void store_key(struct input_state *input, struct held_key key)
{
	for (int i = input->held_count - 1; i >= 0; i--) {
		struct held_key *old = &input->held[i];

		if (old->source != key.source || old->code != key.code || old->hold != key.hold)
			continue;
		if (key.strength > 0)
			old->strength = key.strength;
		else
			*old = input->held[--input->held_count];
		return;
	}
	if (key.strength > 0 && input->held_count < HELD_KEYS_MAX)
		input->held[input->held_count++] = key;
}

static void emit_change(const struct input_state *input, const struct input_source *source,
			int hold, double before)
{
	double after = strength_of(input, hold);

	if (after == before)
		return;
	if (hold < HOLD_FIRST_PIN)
		emit_play(input, source, (enum play_action)hold, after);
	else if (hold < HOLD_FIRST_PIN + PINS)
		emit(input, source,
		     (struct command){.kind = COMMAND_PIN,
				      .pin = {.pin = (enum command_pin)(hold - HOLD_FIRST_PIN),
					      .on = after > 0}});
}

void input_state_hold(struct input_state *input, const struct input_source *source, unsigned code,
		      int hold, double strength)
{
	double before = strength_of(input, hold);

	store_key(input,
		  (struct held_key){source, code, hold, strength, .since_ns = clock_now_ns()});
	emit_change(input, source, hold, before);
}

static void jam(struct input_state *input, struct held_key *key)
{
	double before = strength_of(input, key->hold);

	log_info("%s: ignoring a stuck key or stick until it is released", key->source->name);
	key->jammed = true;
	emit_change(input, key->source, key->hold, before);
}

uint64_t input_state_find_jams(struct input_state *input, const struct input_source *source,
			       uint64_t now_ns)
{
	uint64_t next_ns = 0;

	for (int i = 0; i < input->held_count; i++) {
		struct held_key *key = &input->held[i];
		uint64_t due_ns = key->since_ns + JAM_NS;

		if (key->source != source || key->jammed)
			continue;
		if (due_ns <= now_ns)
			jam(input, key);
		else if (next_ns == 0 || due_ns < next_ns)
			next_ns = due_ns;
	}
	return next_ns;
}

void input_state_release(struct input_state *input, const struct input_source *source)
{
	/* Backwards, because the last key moves into the place of one that ends. */
	for (int i = input->held_count - 1; i >= 0; i--)
		if (input->held[i].source == source)
			input_state_hold(input, source, input->held[i].code, input->held[i].hold,
					 0);
}

void input_state_press(struct input_state *input, const struct input_source *source, unsigned code,
		       const struct action *action, enum key_change change)
{
	const struct controls_host *host = input->host;

	if (change == KEY_CHANGE_REPEAT && !action_repeats(action))
		return;
	if (action->kind == ACTION_HOLD)
		input_state_hold(input, source, code, action->hold, change == KEY_CHANGE_DOWN);
	else if (action->kind == ACTION_COMMAND && change != KEY_CHANGE_UP)
		emit(input, source, action->command);
	else if (action->kind == ACTION_CAPTURE && change == KEY_CHANGE_DOWN)
		host->toggle_pointer_capture(host->user);
}

void input_state_key(struct input_state *input, const struct input_source *source, unsigned code,
		     enum key_change change)
{
	input_state_press(input, source, code, keymap_action(&input->keymap, code), change);
}

static bool is_held(const struct input_state *input, int hold)
{
	return strength_of(input, hold) > 0;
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

	emit_play(input, source, action, steps);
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
		emit_play(input, source, PLAY_LOOK,
			  counts * DEGREES_PER_COUNT * settings->mouse_percent / 100);
}
