#include "base/device_state.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/event.h"
#include "base/log.h"
#include "base/text.h"

static const char *const presence_names[] = {
	[PRESENCE_OFF] = "off",         [PRESENCE_ABSENT] = "absent",
	[PRESENCE_BLOCKED] = "blocked", [PRESENCE_UNKNOWN] = "unknown",
	[PRESENCE_PRESENT] = "present",
};

static void post(const char *name, enum presence presence, const char *detail)
{
	event_post("device", "{ss ss ss}", "device", name, "state", presence_names[presence],
		   "detail", detail);
}

void device_state_set(struct device_state *state, enum presence presence, const char *format, ...)
{
	char detail[sizeof(state->detail)];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(detail, sizeof(detail), format, arguments);
	va_end(arguments);
	text_make_printable(detail);

	bool stays_off = presence == PRESENCE_OFF && state->presence == PRESENCE_OFF;
	bool same = presence == state->presence && strcmp(detail, state->detail) == 0;
	if (!same && !stays_off) {
		log_message(presence == PRESENCE_BLOCKED ? LOG_WARNING : LOG_INFO, "%s %s: %s",
			    state->name, presence_names[presence], detail);
		post(state->name, presence, detail);
	}
	state->presence = presence;
	memcpy(state->detail, detail, sizeof(detail));
}

json_t *device_state_report(const struct device_state *state, json_t *devices)
{
	json_object_set_new(devices, state->name,
			    json_pack("{ss ss}", "state", presence_names[state->presence], "detail",
				      state->detail));
	return json_object_get(devices, state->name);
}

void device_state_post_switched_off(json_t *before, json_t *after)
{
	const char *name, *off = presence_names[PRESENCE_OFF];
	json_t *device;

	json_object_foreach (before, name, device) {
		const char *was = off, *is = off, *detail = "";

		json_unpack(device, "{ss}", "state", &was);
		json_unpack(after, "{s{ss ss}}", name, "state", &is, "detail", &detail);
		if (strcmp(was, off) != 0 && strcmp(is, off) == 0)
			post(name, PRESENCE_OFF, detail);
	}
}
