#include "input/hands/mixer.h"

#include <linux/input-event-codes.h>
#include <math.h>
#include <stdlib.h>

#include "base/log.h"
#include "input/hands/keymap.h"

#define DEGREES_PER_COUNT (0.002 * 180 / M_PI)
#define MOUSE_REST_NS (2 * NS_PER_S)

enum {
	MOUSE_TREMOR_COUNTS = 8, /* a knock on the table moves a mouse less than this */
	MOTION_MAX = 4096,
};

/* On a monitor that lies on its other side, the picture stands on its head. */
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

static void emit(const struct mixer *mixer, const struct hand *hand, struct command command)
{
	const struct command_sink *sink = &mixer->host->commands;
	struct problem problem;

	if (command.kind == COMMAND_PLAY && mixer->settings->flipped)
		command.play = flip(command.play);
	if (sink->take(sink->user, &command, ORIGIN_VISITOR, hand->name, &problem) < 0)
		log_warning("%s: %s", hand->name, problem.text);
}

static void emit_play(const struct mixer *mixer, const struct hand *hand, enum play_action action,
		      double amount)
{
	emit(mixer, hand,
	     (struct command){.kind = COMMAND_PLAY, .play = {.action = action, .amount = amount}});
}

static double strength_of(const struct mixer *mixer, int hold)
{
	double strongest = 0;

	for (int i = 0; i < mixer->grip_count; i++)
		if (mixer->grips[i].hold == hold && !mixer->grips[i].jammed)
			strongest = fmax(strongest, mixer->grips[i].strength);
	return strongest;
}

static void store_grip(struct mixer *mixer, struct grip grip)
{
	for (int i = mixer->grip_count - 1; i >= 0; i--) {
		struct grip *old = &mixer->grips[i];

		if (old->hand != grip.hand || old->code != grip.code || old->hold != grip.hold)
			continue;
		if (grip.strength > 0)
			old->strength = grip.strength;
		else
			*old = mixer->grips[--mixer->grip_count];
		return;
	}
	if (grip.strength > 0 && mixer->grip_count < GRIPS_MAX)
		mixer->grips[mixer->grip_count++] = grip;
}

static void emit_change(const struct mixer *mixer, const struct hand *hand, int hold, double before)
{
	double after = strength_of(mixer, hold);

	if (after == before)
		return;
	if (hold < HOLD_FIRST_PIN)
		emit_play(mixer, hand, (enum play_action)hold, after);
	else if (hold < HOLD_FIRST_PIN + PINS)
		emit(mixer, hand,
		     (struct command){.kind = COMMAND_PIN,
				      .pin = {.pin = (enum command_pin)(hold - HOLD_FIRST_PIN),
					      .on = after > 0}});
}

void mixer_grip(struct mixer *mixer, const struct hand *hand, unsigned code, int hold,
		double strength)
{
	double before = strength_of(mixer, hold);

	store_grip(mixer, (struct grip){hand, code, hold, strength, .since_ns = clock_now_ns()});
	emit_change(mixer, hand, hold, before);
}

static void jam(struct mixer *mixer, struct grip *grip)
{
	double before = strength_of(mixer, grip->hold);

	log_info("%s: ignoring a stuck key or stick until it is let go", grip->hand->name);
	grip->jammed = true;
	emit_change(mixer, grip->hand, grip->hold, before);
}

uint64_t mixer_find_jams(struct mixer *mixer, const struct hand *hand, uint64_t now_ns)
{
	uint64_t next_ns = 0;

	for (int i = 0; i < mixer->grip_count; i++) {
		struct grip *grip = &mixer->grips[i];
		uint64_t due_ns = grip->since_ns + JAM_NS;

		if (grip->hand != hand || grip->jammed)
			continue;
		if (due_ns <= now_ns)
			jam(mixer, grip);
		else if (next_ns == 0 || due_ns < next_ns)
			next_ns = due_ns;
	}
	return next_ns;
}

void mixer_let_go(struct mixer *mixer, const struct hand *hand)
{
	/* Backwards, because the last grip moves into the place of one that ends. */
	for (int i = mixer->grip_count - 1; i >= 0; i--)
		if (mixer->grips[i].hand == hand)
			mixer_grip(mixer, hand, mixer->grips[i].code, mixer->grips[i].hold, 0);
}

void mixer_switch(struct mixer *mixer, const struct hand *hand, unsigned code,
		  const char *action_text, enum key_change change)
{
	const struct hands_host *host = mixer->host;
	struct action action;
	struct problem problem;

	if (action_parse(action_text, &action, &problem) < 0) {
		log_error("%s: %s", hand->name, problem.text);
		return;
	}
	if (change == KEY_CHANGE_REPEAT && !action_repeats(&action))
		return;
	if (action.kind == ACTION_HOLD)
		mixer_grip(mixer, hand, code, action.hold, change == KEY_CHANGE_DOWN);
	else if (action.kind == ACTION_COMMAND && change != KEY_CHANGE_UP)
		emit(mixer, hand, action.parsed.command);
	else if (action.kind == ACTION_CAPTURE && change == KEY_CHANGE_DOWN)
		host->toggle_pointer_capture(host->user);
}

void mixer_key(struct mixer *mixer, const struct hand *hand, unsigned code, enum key_change change)
{
	mixer_switch(mixer, hand, code, keymap_action(&mixer->settings->keys, code), change);
}

static bool is_held(const struct mixer *mixer, int hold)
{
	return strength_of(mixer, hold) > 0;
}

static void turn_wheel(const struct mixer *mixer, const struct hand *hand, int clicks)
{
	int steps = clicks * (is_held(mixer, HOLD_WHEEL_DOUBLE) ? 2 : 1) *
		    (is_held(mixer, PLAY_RUN) ? 4 : 1) * (is_held(mixer, PLAY_CRAWL) ? 8 : 1);
	enum play_action action = is_held(mixer, HOLD_WHEEL_SKY)     ? PLAY_SKY
				  : is_held(mixer, HOLD_WHEEL_FLOOR) ? PLAY_FLOOR
				  : is_held(mixer, HOLD_WHEEL_LEAK)  ? PLAY_LEAK
								     : PLAY_ZOOM;

	emit_play(mixer, hand, action, steps);
}

static bool is_deliberate(struct hand *hand, int counts)
{
	uint64_t now_ns = clock_now_ns();

	if (now_ns - hand->mouse_moved_ns > MOUSE_REST_NS)
		hand->mouse_travel = 0;
	hand->mouse_moved_ns = now_ns;
	if (abs(hand->mouse_travel) < MOUSE_TREMOR_COUNTS)
		hand->mouse_travel += counts;
	return abs(hand->mouse_travel) >= MOUSE_TREMOR_COUNTS;
}

void mixer_motion(struct mixer *mixer, struct hand *hand, unsigned code, int amount)
{
	const struct hands_settings *settings = mixer->settings;
	/* On the sideways picture, right is down. */
	unsigned look_axis = settings->vertical_mouse ? REL_Y : REL_X;
	int counts = int_clamp(amount, -MOTION_MAX, MOTION_MAX);

	if (counts == 0)
		return;
	if (code == REL_WHEEL)
		turn_wheel(mixer, hand, counts);
	else if (code == look_axis && settings->mouse_percent > 0 && is_deliberate(hand, counts))
		emit_play(mixer, hand, PLAY_LOOK,
			  counts * DEGREES_PER_COUNT * settings->mouse_percent / 100);
}
