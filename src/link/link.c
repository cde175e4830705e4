#include "link/link.h"

void link_tracker_want(struct link_tracker *tracker, const struct link_view *view)
{
	tracker->wanted = *view;
	tracker->has_wanted = true;
}

void link_tracker_invalidate(struct link_tracker *tracker)
{
	tracker->sent_is_valid = false;
}

/* A chip drops the words that it gets in reset. */
static bool needs_everything(const struct link_tracker *tracker)
{
	return !tracker->sent_is_valid || tracker->wanted.in_reset != tracker->sent.in_reset;
}

bool link_tracker_is_behind(const struct link_tracker *tracker)
{
	return tracker->has_wanted &&
	       (needs_everything(tracker) || tracker->wanted.debug != tracker->sent.debug ||
		!raybox_registers_equal(&tracker->wanted.registers, &tracker->sent.registers));
}

static uint8_t *add_word(struct link_update *update, enum raybox_port port, uint8_t size)
{
	struct link_word *word = &update->words[update->word_count++];

	*word = (struct link_word){.port = port, .size = size};
	return word->bytes;
}

bool link_tracker_take(struct link_tracker *tracker, struct link_update *update)
{
	const struct raybox_registers *wanted = &tracker->wanted.registers;
	const struct raybox_registers *sent = &tracker->sent.registers;
	bool everything = needs_everything(tracker);

	if (!link_tracker_is_behind(tracker))
		return false;
	*update = (struct link_update){.debug = tracker->wanted.debug,
				       .in_reset = tracker->wanted.in_reset};
	if (everything || !raybox_pov_equal(&wanted->pov, &sent->pov))
		raybox_pov_pack(&wanted->pov, add_word(update, RAYBOX_PORT_POV, RAYBOX_POV_BYTES));
	for (enum raybox_register which = 0; which < RAYBOX_REGISTERS; which++)
		if (everything || wanted->value[which] != sent->value[which])
			raybox_register_pack(
				which, wanted->value[which],
				add_word(update, RAYBOX_PORT_REGISTERS, RAYBOX_REGISTER_BYTES));
	tracker->sent = tracker->wanted;
	tracker->sent_is_valid = true;
	return true;
}
