/* One printable line per message on standard error, with its priority when that is the journal. */
#pragma once

#include <stdbool.h>
#include <syslog.h>

#include "base/util.h"

#define log_error(...) log_message(LOG_ERR, __VA_ARGS__)
#define log_warning(...) log_message(LOG_WARNING, __VA_ARGS__)
#define log_info(...) log_message(LOG_INFO, __VA_ARGS__)

/*
 * A message that equals the one before it is counted. The count appears before the next other
 * message, at exit, and once a minute while the repeats go on. For the event loop's thread only.
 */
PRINTF_LIKE(2) void log_message(int priority, const char *format, ...);

/* While held, messages wait in a small buffer, so that they don't tear a picture in a terminal. */
void log_hold(bool held);

bool log_is_journal(void);
