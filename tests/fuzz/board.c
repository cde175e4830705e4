/* What a demo board says. Four byte values stand for what else can happen between its bytes. */
#include <string.h>

#include "fuzz.h"
#include "link/board_session.h"

enum {
	EVENT_PORT_TAKES_ONE_BYTE = 0xfc,
	EVENT_PORT_TAKES_ALL,
	EVENT_NEW_VIEW,
	EVENT_SECOND,
};

static void happen(struct board_session *session, uint8_t byte, size_t at)
{
	struct link_view view = {.debug = at & 1, .in_reset = at % 7 == 0};

	view.registers.value[at % RAYBOX_REGISTERS] = at & 63;
	view.registers.pov.player_x = (int16_t)(at / 4 & RAYBOX_PLAYER_MAX);
	if (byte == EVENT_PORT_TAKES_ONE_BYTE)
		board_session_sent(session, session->out_length > 0);
	else if (byte == EVENT_PORT_TAKES_ALL)
		board_session_sent(session, session->out_length);
	else if (byte == EVENT_NEW_VIEW)
		board_session_show(session, &view);
	else if (byte == EVENT_SECOND)
		board_session_tick(session);
	else
		board_session_receive(session, &byte, 1);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct board_session session = {0};

	session = (struct board_session){0};
	board_session_start(&session);
	for (size_t at = 0; at < size; at++) {
		happen(&session, data[at], at);
		assert(session.out_length <= sizeof(session.out));
		assert(session.backlog >= 0);
	}
	board_session_leave(&session);
	assert(session.out_length <= sizeof(session.out));
	assert(memchr(session.detail, '\0', sizeof(session.detail)));
	return 0;
}
