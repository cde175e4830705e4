#include "link/board_reply.h"

#include <string.h>

static enum board_reply take_window_byte(struct board_reader *reader, uint8_t byte)
{
	reader->window = (uint16_t)(reader->window >> 8 | byte << 8);
	return --reader->window_bytes_due == 0 ? REPLY_WINDOW : REPLY_NONE;
}

static enum board_reply end_line(struct board_reader *reader)
{
	if (reader->length == 0)
		return REPLY_NONE;
	reader->line[reader->length] = '\0';
	reader->length = 0;
	return strstr(reader->line, "raw REPL; CTRL-B to exit") ? REPLY_RAW_PROMPT : REPLY_LINE;
}

enum board_reply board_reply_take(struct board_reader *reader, uint8_t byte)
{
	uint8_t previous = reader->previous;

	if (reader->window_bytes_due > 0)
		return take_window_byte(reader, byte);
	reader->previous = byte;
	switch (byte) {
	case 0x01:
		if (previous != 'R')
			return REPLY_CREDIT;
		reader->length = 0;
		reader->window_bytes_due = 2;
		return REPLY_NONE;
	case 0x04:
		reader->length = 0;
		return REPLY_END_MARK;
	case 0x06:
		return REPLY_ACK;
	case '\r':
	case '\n':
		return end_line(reader);
	default:
		if (reader->length < sizeof(reader->line) - 1)
			reader->line[reader->length++] =
				(char)(byte >= ' ' && byte <= '~' ? byte : '?');
		return REPLY_NONE;
	}
}
