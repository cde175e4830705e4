#include "input/controls/console_keys.h"

#include "base/clock.h"
#include "base/log.h"
#include "base/timer.h"

#define CHORD_HOLD_NS (3 * NS_PER_S)
#define START_NS (300 * NS_PER_S)

static bool is_down(const struct libevdev *keyboard, unsigned code)
{
	return libevdev_get_event_value(keyboard, EV_KEY, code) != 0;
}

int keys_down(const struct libevdev *keyboard)
{
	int count = 0;

	for (unsigned code = 0; code < KEY_CNT; code++)
		count += is_down(keyboard, code);
	return count;
}

/* Just these three, so that an arm or a bag on the keyboard is not an operator. */
static bool holds_chord(const struct libevdev *keyboard)
{
	return is_down(keyboard, KEY_ESC) &&
	       (is_down(keyboard, KEY_LEFTCTRL) || is_down(keyboard, KEY_RIGHTCTRL)) &&
	       (is_down(keyboard, KEY_LEFTALT) || is_down(keyboard, KEY_RIGHTALT)) &&
	       keys_down(keyboard) == 3;
}

static void restart_idle_timer(struct console_keys *keys)
{
	uint64_t idle_ns = (uint64_t)keys->settings->console_idle_seconds * NS_PER_S;

	if (keys->at_console)
		timer_start_at(keys->idle_timer, clock_now_ns() + idle_ns);
	else
		timer_stop(keys->idle_timer);
}

static void switch_to(struct console_keys *keys, bool to_console)
{
	log_info(to_console ? "showing the console; Ctrl+Alt+Esc returns" : "leaving the console");
	keys->at_console = to_console;
	restart_idle_timer(keys);
	keys->changed(keys->user);
}

static int on_chord_held(sd_event_source *timer, uint64_t now_us, void *user)
{
	switch_to(user, true);
	return 0;
}

static int on_idle(sd_event_source *timer, uint64_t now_us, void *user)
{
	switch_to(user, false);
	return 0;
}

int console_keys_open(struct console_keys *keys, sd_event *loop)
{
	int error = timer_new(loop, on_chord_held, keys, &keys->chord_timer);

	return error < 0 ? error : timer_new(loop, on_idle, keys, &keys->idle_timer);
}

void console_keys_close(struct console_keys *keys)
{
	if (keys->at_console)
		switch_to(keys, false);
	sd_event_source_disable_unref(keys->idle_timer);
	sd_event_source_disable_unref(keys->chord_timer);
}

uint64_t console_keys_left_ns(const struct console_keys *keys)
{
	if (keys->settings->console == CONSOLE_START)
		return START_NS - u64_min(clock_now_ns() - keys->started_ns, START_NS);
	return keys->settings->console == CONSOLE_ON ? UINT64_MAX : 0;
}

/* The way back always works. */
void console_keys_note(struct console_keys *keys, const struct libevdev *keyboard)
{
	bool chord = keyboard && holds_chord(keyboard);

	restart_idle_timer(keys);
	timer_stop(keys->chord_timer);
	if (chord && keys->at_console)
		switch_to(keys, false);
	else if (chord && console_keys_left_ns(keys) > 0)
		timer_start_at(keys->chord_timer, clock_now_ns() + CHORD_HOLD_NS);
	else if (chord && keys->settings->console == CONSOLE_START)
		log_info(
			"Ctrl+Alt+Esc works only for five minutes after the start; restart, or set "
			"console = on in [input]");
}
