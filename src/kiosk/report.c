/* The kiosk's part of `status`. */
#include <math.h>

#include "kiosk/kiosk.h"
#include "world/pose.h"

const char *kiosk_driver_name(const struct kiosk *kiosk)
{
	static const char *const names[] = {
		[DRIVER_PLAYLIST] = "playlist",
		[DRIVER_SCRIPT] = "script",
		[DRIVER_VISITOR] = "visitor",
	};

	return names[kiosk_driver(kiosk)];
}

/* In the terms of `pov X Y --angle DEG --zoom Z`. */
static json_t *report_view(const struct raybox *chip)
{
	const struct raybox_registers *registers = &chip->registers;
	struct pose pose = pose_from_pov(&registers->pov);
	double degrees = fmod(round(pose.heading * 18000 / M_PI) + 36000, 36000) / 100;

	return json_pack("{ss si si si sf sf sf sf sb}", "pov",
			 raybox_pov_hex(&registers->pov).text, "sky", registers->value[RAYBOX_SKY],
			 "floor", registers->value[RAYBOX_FLOOR], "leak",
			 registers->value[RAYBOX_LEAK], "x", pose.x, "y", pose.y, "angle", degrees,
			 "zoom", round(pose.zoom * 1000) / 1000, "in_wall",
			 raybox_map_cell(chip->rom, (int)pose.x, (int)pose.y) != 0);
}

static json_t *report_pins(const struct pins *pins)
{
	json_t *report = json_object();

	for (int pin = 0; pin < PINS; pin++)
		json_object_set_new(report, command_pin_names[pin],
				    json_boolean(pins_on(pins) >> pin & 1));
	return report;
}

static json_t *report_jams(const struct kiosk *kiosk)
{
	const struct holds *holds = &kiosk->holds;
	const struct chatter *chatter = &kiosk->chatter;
	json_t *jams = json_array();

	for (const struct held_control *hold = holds->list; hold < holds->list + holds->count;
	     hold++)
		if (hold_is_jammed(hold))
			json_array_append_new(jams, json_sprintf("%s (%s)", hold->source,
								 hold_target_name(hold)));
	for (int i = 0; i < chatter->count; i++)
		if (chatter_is_jammed(&chatter->list[i], kiosk->now_ns))
			json_array_append_new(
				jams, json_sprintf("%s (repeating)", chatter->list[i].source));
	return jams;
}

static json_t *report_skipped(const struct playlist *playlist)
{
	json_t *names = json_array();

	for (int at = 0; at < playlist->settings->playlist_length; at++)
		if (playlist->damaged[at])
			json_array_append_new(
				names, json_string(playlist->settings->playlist[at].scene.text));
	return names;
}

/* A visit that is going on counts too. */
static json_t *report_visits(const struct kiosk *kiosk)
{
	uint64_t played_ns = kiosk->played_ns;

	if (kiosk->visitor.is_present)
		played_ns += kiosk->visitor.last_input_ns - kiosk->visitor.first_input_ns;
	return json_pack("{sI sI}", "visits", (json_int_t)kiosk->visits + kiosk->visitor.is_present,
			 "played", (json_int_t)((played_ns + NS_PER_S / 2) / NS_PER_S));
}

static json_t *report_script(const struct kiosk *kiosk)
{
	uint64_t silent_ns = kiosk->now_ns - kiosk->script.last_write_ns;

	if (!kiosk->script.has_screen)
		return json_pack("{sb}", "on", false);
	return json_pack("{sb sb sI}", "on", true, "hold",
			 kiosk->script.holds_screen || !kiosk->settings.script_idle_seconds,
			 "silent", (json_int_t)(silent_ns / NS_PER_S));
}

json_t *kiosk_report(const struct kiosk *kiosk)
{
	json_t *report = json_pack("{ss sI}", "scene", kiosk->stage.scene.name.text, "frame",
				   (json_int_t)kiosk->frame);

	json_object_update_new(report, report_view(&kiosk->stage.raybox));
	json_object_set_new(report, "driver", json_string(kiosk_driver_name(kiosk)));
	json_object_set_new(report, "script", report_script(kiosk));
	json_object_set_new(report, "screen", json_string(screen_mode_names[kiosk->screen]));
	json_object_set_new(report, "dark", json_boolean(!kiosk_screen_is_on(kiosk)));
	json_object_update_new(report, report_visits(kiosk));
	json_object_set_new(report, "pins", report_pins(&kiosk->pins));
	json_object_set_new(report, "jammed", report_jams(kiosk));
	json_object_set_new(report, "map", json_boolean(play_level(&kiosk->play, PLAY_MAP) > 0));
	json_object_set_new(report, "beam", beam_report(&kiosk->stage.beam));
	json_object_set_new(report, "skipped", report_skipped(&kiosk->playlist));
	return report;
}
