#include "base/log.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/text.h"

enum {
	MESSAGE_SIZE = 600,
	REPEAT_INTERVAL_S = 60,
};

static struct {
	char message[MESSAGE_SIZE];
	int priority;
	unsigned repeats; /* not yet reported */
	uint64_t emitted_ns;
} last;

static bool holding;
static char held_lines[8192];
static size_t held_length;

/* A shell that systemd started passes JOURNAL_STREAM on to programs in its terminal. */
bool log_is_journal(void)
{
	return getenv("JOURNAL_STREAM") && !isatty(STDERR_FILENO);
}

static void emit(int priority, const char *message)
{
	char line[MESSAGE_SIZE + 96];

	if (log_is_journal())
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

/* Also at exit, so that no count is lost. */
__attribute__((destructor)) static void emit_repeats(void)
{
	char message[MESSAGE_SIZE + 32];

	if (last.repeats == 0)
		return;
	snprintf(message, sizeof(message), "repeated %u time%s: %s", last.repeats,
		 last.repeats == 1 ? "" : "s", last.message);
	emit(last.priority, message);
	last.repeats = 0;
}

void log_message(int priority, const char *format, ...)
{
	char message[MESSAGE_SIZE];
	uint64_t now_ns = clock_now_ns();
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(message, sizeof(message), format, arguments);
	va_end(arguments);
	text_make_printable(message);

	bool is_repeat = strcmp(message, last.message) == 0;
	last.repeats += is_repeat;
	if (is_repeat && now_ns - last.emitted_ns < REPEAT_INTERVAL_S * NS_PER_S)
		return;
	emit_repeats();
	if (!is_repeat)
		emit(priority, message);
	memcpy(last.message, message, sizeof(message));
	last.priority = priority;
	last.emitted_ns = now_ns;
}

void log_hold(bool held)
{
	holding = held;
	if (!held) {
		fwrite(held_lines, 1, held_length, stderr);
		held_length = 0;
	}
}
