#include "base/event.h"

#include <jansson.h>
#include <stdarg.h>
#include <stdlib.h>

#include "base/clock.h"

static event_listener *current_listener;
static void *current_user;

void event_set_listener(event_listener *listener, void *user)
{
	current_listener = listener;
	current_user = user;
}

void event_post(const char *name, const char *pack_format, ...)
{
	if (!current_listener)
		return;

	json_t *event = json_pack("{ss}", "event", name);
	va_list arguments;

	va_start(arguments, pack_format);
	json_object_update_new(event, json_vpack_ex(NULL, 0, pack_format, arguments));
	va_end(arguments);
	json_object_set_new(event, "time", json_integer((json_int_t)(clock_now_ns() / NS_PER_US)));

	char *line = json_dumps(event, JSON_REAL_PRECISION(6));
	if (line)
		current_listener(current_user, line);
	free(line);
	json_decref(event);
}
