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

static void restart_timer(struct console_keys *keys)
{
	uint64_t idle_ns = (uint64_t)keys->settings->console_idle_seconds * NS_PER_S;

	if (keys->at_console)
		timer_start_at(keys->timer, clock_now_ns() + idle_ns);
	else
		timer_stop(keys->timer);
}

static void toggle(struct console_keys *keys)
{
	keys->at_console = !keys->at_console;
	log_info(keys->at_console ? "showing the console; Ctrl+Alt+Esc returns"
				  : "leaving the console");
	restart_timer(keys);
	keys->changed(keys->user);
}

static int on_timer(sd_event_source *timer, uint64_t now_us, void *user)
{
	toggle(user);
	return 0;
}

int console_keys_open(struct console_keys *keys, sd_event *loop)
{
	return timer_new(loop, on_timer, keys, &keys->timer);
}

void console_keys_close(struct console_keys *keys)
{
	if (keys->at_console)
		toggle(keys);
	sd_event_source_disable_unref(keys->timer);
}

uint64_t console_keys_left_ns(const struct console_keys *keys)
{
	if (keys->settings->console == CONSOLE_START)
		return START_NS - u64_min(clock_now_ns() - keys->started_ns, START_NS);
	return keys->settings->console == CONSOLE_ON ? UINT64_MAX : 0;
}

/* The keys always lead back to the picture, whatever the setting says. */
void console_keys_note(struct console_keys *keys, const struct libevdev *keyboard)
{
	bool chord = keyboard && holds_chord(keyboard);

	restart_timer(keys);
	if (chord && keys->at_console)
		toggle(keys);
	else if (chord && console_keys_left_ns(keys) > 0)
		timer_start_at(keys->timer, clock_now_ns() + CHORD_HOLD_NS);
	else if (chord && keys->settings->console == CONSOLE_START)
		log_info(
			"Ctrl+Alt+Esc works only for five minutes after the start; restart, or set "
			"console = on in [input]");
}
