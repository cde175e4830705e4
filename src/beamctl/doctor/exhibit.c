/* Why the picture may be black, frozen or not the playlist, though every device works. */
#include <stdio.h>
#include <string.h>

#include "beamctl/doctor/report.h"

static bool is_set(const json_t *object, const char *key)
{
	return json_is_true(json_object_get(object, key));
}

static void check_pins(struct report *report)
{
	const char *name;
	json_t *level;

	json_object_foreach (json_object_get(report->status, "pins"), name, level) {
		if (!json_is_true(level))
			continue;
		report_add(report, SEVERITY_NOTE, "exhibit", "the pin %s is held", name);
		report_advise("let go of its button, or run 'beamctl pin %s off'", name);
	}
}

/* Each reads "SOURCE (TARGET)". A pin that stays on in spite of that may be on a switch. */
static void check_jams(struct report *report)
{
	const json_t *pins = json_object_get(report->status, "pins"), *jam;
	size_t at;

	json_array_foreach (json_object_get(report->status, "jammed"), at, jam) {
		const char *text = json_is_string(jam) ? json_string_value(jam) : "";
		const char *bracket = strrchr(text, '(');
		char target[32] = "";

		if (bracket)
			sscanf(bracket, "(%31[^)]", target);
		report_add(report, is_set(pins, target) ? SEVERITY_NOTE : SEVERITY_WRONG, "exhibit",
			   "%s has been held or repeated for so long that it counts as jammed",
			   text);
		report_advise(
			"free it, or check its wires; it works again once it is let go and rests");
	}
}

static void check_playlist(struct report *report)
{
	const json_t *name;
	size_t at;

	json_array_foreach (json_object_get(report->status, "skipped"), at, name) {
		report_add(report, SEVERITY_WRONG, "exhibit", "the playlist skips %s",
			   json_is_string(name) ? json_string_value(name) : "a scene");
		report_advise("'beamd --check-config' says why");
	}
}

static void check_script(struct report *report)
{
	const json_t *script = json_object_get(report->status, "script");

	if (!is_set(script, "on"))
		return;
	report_add(report, SEVERITY_NOTE, "exhibit",
		   "a script or --scene has the screen %s; its last write was %" JSON_INTEGER_FORMAT
		   " s ago",
		   is_set(script, "hold") ? "with no time limit" : "until kiosk.script_idle is up",
		   json_integer_value(json_object_get(script, "silent")));
	report_advise("'beamctl tour' ends a script's turn");
}

void check_exhibit(struct report *report)
{
	const json_t *beam = json_object_get(report->status, "beam");

	check_jams(report);
	check_playlist(report);
	check_pins(report);
	check_script(report);
	if (is_set(beam, "on") && is_set(beam, "paused")) {
		report_add(report, SEVERITY_NOTE, "exhibit",
			   "the beam is paused, so the picture stands still");
		report_advise("'beamctl beam run' or 'beamctl beam off'");
	}
	if (is_set(report->status, "dark")) {
		report_add(report, SEVERITY_NOTE, "exhibit",
			   "the screen is off, by kiosk.hours or by 'beamctl screen off'");
		report_advise("'beamctl screen on' lights it, and 'screen auto' follows the hours");
	}
}
