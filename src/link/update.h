/* What to send the real chip so that it shows a view. Both links use it. */
#pragma once

#include "link/link.h"

struct link_word {
	enum raybox_port port;
	uint8_t size;
	uint8_t bytes[RAYBOX_POV_BYTES]; /* padded at the end */
};

/* Set the pins first, then send each word under a select of its own. A POV word comes first. */
struct link_update {
	bool debug, in_reset;
	size_t word_count;
	struct link_word words[1 + RAYBOX_REGISTERS];
};

/* What a chip should show and what it was last sent. It starts as all zero. */
struct link_tracker {
	struct link_view wanted, sent;
	bool has_wanted;
	bool sent_is_valid;
};

void link_tracker_want(struct link_tracker *tracker, const struct link_view *view);

/* Makes the next update a full one: the chip can't be read, and may have been reset. */
void link_tracker_invalidate(struct link_tracker *tracker);

bool link_tracker_is_behind(const struct link_tracker *tracker);

/* Returns false if the chip needs nothing. Otherwise `update` counts as sent. */
bool link_tracker_take(struct link_tracker *tracker, struct link_update *update);
