#include "kiosk/chatter.h"

#include <stdio.h>

#include "base/text.h"
#include "kiosk/holds.h"

enum {
	/* Fewer are long holds. Those have their own limit, and work again once let go. */
	STREAK_PRESSES_MIN = 20
};

static const struct {
	uint64_t length_ns, rest_ns;
} limits[STREAK_KINDS] = {
	[STREAK_SHORT] = {HOLD_NS, 5 * NS_PER_S},
	[STREAK_LONG] = {3600 * NS_PER_S, 30 * NS_PER_S},
};

static bool has_rested(const struct pressed_control *pressed, enum streak_kind kind,
		       uint64_t now_ns)
{
	return pressed->press_id == 0 || now_ns - pressed->last_ns >= limits[kind].rest_ns;
}

bool chatter_is_jammed(const struct pressed_control *pressed, uint64_t now_ns)
{
	for (enum streak_kind kind = 0; kind < STREAK_KINDS; kind++)
		if (pressed->streaks[kind].is_jam && !has_rested(pressed, kind, now_ns))
			return true;
	return false;
}

/* A control that is not known gets an entry with no `press_id`. */
static struct pressed_control *find(struct chatter *chatter, uint64_t press_id, const char *source)
{
	struct pressed_control *entry = chatter->list;

	for (int i = 0; i < chatter->count; i++) {
		if (chatter->list[i].press_id == press_id)
			return &chatter->list[i];
		if (chatter->list[i].last_ns < entry->last_ns)
			entry = &chatter->list[i];
	}
	if (chatter->count < CHATTER_CONTROLS_MAX)
		entry = &chatter->list[chatter->count++];
	*entry = (struct pressed_control){0};
	snprintf(entry->source, sizeof(entry->source), "%s", source);
	text_make_printable(entry->source); /* which may have been cut inside a character */
	return entry;
}

/* A jam stays one, so that it doesn't get in the way of the visitor who has come. */
static void restart_others(struct chatter *chatter, const struct pressed_control *pressed,
			   enum streak_kind kind, uint64_t now_ns)
{
	for (struct pressed_control *other = chatter->list; other < chatter->list + chatter->count;
	     other++)
		if (other != pressed && !chatter_is_jammed(other, now_ns))
			other->streaks[kind] = (struct streak){.since_ns = now_ns};
}

enum chatter_verdict chatter_press(struct chatter *chatter, const struct command *command,
				   const char *source, uint64_t now_ns)
{
	struct pressed_control *pressed = find(chatter, command->press_id, source);
	bool was_jammed = chatter_is_jammed(pressed, now_ns);

	for (enum streak_kind kind = 0; kind < STREAK_KINDS; kind++) {
		struct streak *streak = &pressed->streaks[kind];
		bool rested = has_rested(pressed, kind, now_ns);

		if (rested)
			*streak = (struct streak){.since_ns = now_ns};
		if (!was_jammed && (kind == STREAK_SHORT || rested))
			restart_others(chatter, pressed, kind, now_ns);
		streak->presses += streak->presses < STREAK_PRESSES_MIN;
		streak->is_jam = streak->presses == STREAK_PRESSES_MIN &&
				 now_ns - streak->since_ns >= limits[kind].length_ns;
	}
	pressed->press_id = command->press_id;
	pressed->control = command->control;
	pressed->last_ns = now_ns;
	if (was_jammed)
		return CHATTER_GOES_ON;
	return chatter_is_jammed(pressed, now_ns) ? CHATTER_BEGINS : CHATTER_NONE;
}

void chatter_release(struct chatter *chatter, uint32_t control, uint64_t now_ns)
{
	struct pressed_control *latest = NULL;

	/* A stick has an entry for each direction, and a finger one for each place. */
	for (struct pressed_control *entry = chatter->list; entry < chatter->list + chatter->count;
	     entry++)
		if (entry->control == control && (!latest || entry->last_ns >= latest->last_ns))
			latest = entry;
	if (latest)
		latest->last_ns = now_ns;
}
