#include "base/log.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"

enum {
	MESSAGE_SIZE = 600
};

static bool holding;
static char held_lines[8192];
static size_t held_length;

static void emit(int priority, const char *message)
{
	char line[MESSAGE_SIZE + 64];

	/* A shell that systemd started passes JOURNAL_STREAM on to programs in its terminal. */
	if (getenv("JOURNAL_STREAM") && !isatty(STDERR_FILENO))
		snprintf(line, sizeof(line), "<%d>%s\n", priority, message);
	else
		snprintf(line, sizeof(line), "%.32s: %s\n", program_invocation_short_name, message);

	size_t length = strlen(line);
	if (!holding) {
		fputs(line, stderr);
	} else if (held_length + length < sizeof(held_lines)) {
		memcpy(held_lines + held_length, line, length + 1);
		held_length += length;
	}
}

void log_message(int priority, const char *format, ...)
{
	static char previous[MESSAGE_SIZE];
	char message[MESSAGE_SIZE];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(message, sizeof(message), format, arguments);
	va_end(arguments);
	text_make_printable(message);
	if (strcmp(message, previous) == 0)
		return;
	memcpy(previous, message, sizeof(previous));
	emit(priority, message);
}

void log_hold(bool held)
{
	holding = held;
	if (!held) {
		fwrite(held_lines, 1, held_length, stderr);
		held_length = 0;
	}
}
