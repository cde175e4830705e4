#include "kiosk/holds.h"

#include <math.h>
#include <stdio.h>

#include "base/text.h"

static bool may_stay_on(const struct held_control *hold)
{
	return hold->target >= TARGET_PIN && hold->target != TARGET_RESET;
}

/* A second reset button can't lengthen the blackness that the first began. */
static uint64_t expiry_of(const struct holds *holds, int target, uint64_t now_ns)
{
	if (target != TARGET_RESET)
		return now_ns + HOLD_NS;
	for (int i = 0; i < holds->count; i++)
		if (holds->list[i].target == target && holds->list[i].state == HOLD_ACTIVE)
			return holds->list[i].expires_ns;
	return now_ns + HOLD_RESET_NS;
}

enum hold_change holds_set(struct holds *holds, uint32_t control, int target, double strength,
			   const char *source, uint64_t now_ns)
{
	struct held_control *hold = holds->list, *end = hold + holds->count;

	while (hold < end && hold->control != control)
		hold++;
	if (hold < end) {
		bool is_active = hold->state == HOLD_ACTIVE;

		hold->expires_ns = u64_min(hold->expires_ns, expiry_of(holds, target, now_ns));
		hold->target = target;
		hold->strength = strength;
		if (strength == 0)
			*hold = holds->list[--holds->count];
		return is_active ? HOLD_CHANGED : HOLD_IGNORED;
	}
	if (strength == 0 || holds->count == HOLDS_MAX)
		return HOLD_IGNORED;
	*hold = (struct held_control){control, target, strength,
				      .expires_ns = expiry_of(holds, target, now_ns)};
	snprintf(hold->source, sizeof(hold->source), "%s", source);
	text_make_printable(hold->source); /* which may have been cut inside a character */
	holds->count++;
	return HOLD_PRESSED;
}

double holds_strength(const struct holds *holds, int target)
{
	double strongest = 0;

	for (const struct held_control *hold = holds->list; hold < holds->list + holds->count;
	     hold++)
		if (hold->target == target && (hold->state == HOLD_ACTIVE || may_stay_on(hold)))
			strongest = fmax(strongest, hold->strength);
	return strongest;
}

void holds_cancel(struct holds *holds)
{
	for (int i = 0; i < holds->count; i++)
		if (holds->list[i].state == HOLD_ACTIVE)
			holds->list[i].state = HOLD_CANCELLED;
}

void holds_cancel_one(struct holds *holds, uint32_t control)
{
	for (int i = 0; i < holds->count; i++)
		if (holds->list[i].state == HOLD_ACTIVE && holds->list[i].control == control)
			holds->list[i].state = HOLD_CANCELLED;
}

uint64_t holds_active_until(const struct holds *holds)
{
	uint64_t last_ns = 0;

	for (int i = 0; i < holds->count; i++)
		if (holds->list[i].state == HOLD_ACTIVE)
			last_ns = u64_max(last_ns, holds->list[i].expires_ns);
	return last_ns;
}

uint64_t holds_next_expiry(const struct holds *holds)
{
	uint64_t first_ns = UINT64_MAX;

	for (int i = 0; i < holds->count; i++)
		if (holds->list[i].state != HOLD_EXPIRED)
			first_ns = u64_min(first_ns, holds->list[i].expires_ns);
	return first_ns;
}

const struct held_control *holds_expire(struct holds *holds, uint64_t now_ns)
{
	for (struct held_control *hold = holds->list; hold < holds->list + holds->count; hold++) {
		if (hold->state != HOLD_EXPIRED && hold->expires_ns <= now_ns) {
			hold->state = HOLD_EXPIRED;
			return hold;
		}
	}
	return NULL;
}

bool hold_is_jammed(const struct held_control *hold)
{
	/* Control 0 is a reset that a command switched on, and nothing is stuck. */
	return hold->state == HOLD_EXPIRED && !may_stay_on(hold) && hold->control != 0;
}

const char *hold_target_name(const struct held_control *hold)
{
	return hold->target < TARGET_PIN ? play_action_names[hold->target]
					 : command_pin_names[hold->target - TARGET_PIN];
}
