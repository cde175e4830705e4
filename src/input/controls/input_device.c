#include "input/controls/input_device.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/text.h"
#include "base/timer.h"

#define GRAB_TIMEOUT_NS NS_PER_S

static bool has_key_between(const struct libevdev *evdev, unsigned first, unsigned last)
{
	for (unsigned code = first; code <= last; code++)
		if (libevdev_has_event_code(evdev, EV_KEY, code))
			return true;
	return false;
}

/* A USB keyboard's power key is a device of its own. The machine's own button is left alone. */
static bool is_keyboard(const struct libevdev *evdev)
{
	int bus = libevdev_get_id_bustype(evdev);

	return has_key_between(evdev, KEY_ESC, KEY_DELETE) ||
	       ((bus == BUS_USB || bus == BUS_BLUETOOTH) &&
		has_key_between(evdev, KEY_MUTE, BTN_MISC - 1));
}

static unsigned kinds_of(const struct libevdev *evdev)
{
	bool gamepad = has_key_between(evdev, BTN_JOYSTICK, BTN_THUMBR);

	if (libevdev_has_property(evdev, INPUT_PROP_ACCELEROMETER))
		return 0;
	return (is_keyboard(evdev) ? INPUT_KEYBOARD : 0U) |
	       (libevdev_has_event_code(evdev, EV_REL, REL_X) ? INPUT_MOUSE : 0U) |
	       (gamepad ? INPUT_GAMEPAD : 0U);
}

static void close_device(struct input_device *device)
{
	if (!device->evdev)
		return;
	input_state_release(device->context->input, &device->source);
	if (device->grabbed)
		console_keys_note(&device->context->console, NULL);
	device->events = sd_event_source_disable_unref(device->events);
	device->jam_timer = sd_event_source_disable_unref(device->jam_timer);
	close(libevdev_get_fd(device->evdev));
	libevdev_free(device->evdev);
	device->evdev = NULL;
	device->grabbed = false;
	device->waiting_since_ns = 0;
}

static void take_key_change(struct input_device *device)
{
	struct input_context *context = device->context;

	device->key_changed_ns = clock_now_ns();
	if (device->kinds_read & INPUT_KEYBOARD)
		console_keys_note(&context->console, device->evdev);
	if (device->waiting_since_ns != 0)
		timer_start_at(context->rescan, 0);
}

static unsigned kinds_that_send(const struct input_event *event)
{
	bool pad_button = event->type == EV_KEY &&
			  ((event->code >= BTN_JOYSTICK && event->code <= BTN_THUMBR) ||
			   (event->code >= BTN_DPAD_UP && event->code <= BTN_DPAD_RIGHT) ||
			   event->code >= BTN_TRIGGER_HAPPY);

	return pad_button || event->type == EV_ABS ? INPUT_GAMEPAD : INPUT_KEYBOARD | INPUT_MOUSE;
}

static bool is_jammed_repeat(const struct input_device *device, const struct input_event *event)
{
	return event->type == EV_KEY && event->value == KEY_CHANGE_REPEAT &&
	       clock_now_ns() - device->key_changed_ns >= JAM_NS;
}

static void take_event(struct input_device *device, const struct input_event *event)
{
	struct input_state *input = device->context->input;
	/* Read first, so that the keys which leave the console don't reach the game. */
	bool at_console = device->context->console.at_console;

	if (event->type == EV_KEY && event->value != KEY_CHANGE_REPEAT)
		take_key_change(device);
	if (at_console || !(device->kinds_read & kinds_that_send(event)) ||
	    is_jammed_repeat(device, event))
		return;
	if (event->type == EV_KEY)
		input_state_key(input, &device->source, event->code, (enum key_change)event->value);
	else if (event->type == EV_REL)
		input_state_motion(input, &device->source, event->code, event->value);
	else if (event->type == EV_ABS)
		gamepad_move(&device->gamepad, device->evdev, event->code, input, &device->source);
}

/* After SYN_DROPPED, libevdev makes up the events that lead to the device's true state. */
static void resync(struct input_device *device)
{
	struct input_event event;

	device->context->resyncs++;
	while (libevdev_next_event(device->evdev, LIBEVDEV_READ_FLAG_SYNC, &event) ==
	       LIBEVDEV_READ_STATUS_SYNC)
		take_event(device, &event);
}

static int on_jam_timer(sd_event_source *timer, uint64_t now_us, void *user)
{
	struct input_device *device = user;
	uint64_t next_ns =
		input_state_find_jams(device->context->input, &device->source, clock_now_ns());

	if (next_ns)
		timer_start_at(timer, next_ns);
	else
		timer_stop(timer);
	return 0;
}

static int on_events(sd_event_source *source, int fd, uint32_t events, void *user)
{
	struct input_device *device = user;
	struct input_event event;
	int status;

	while ((status = libevdev_next_event(device->evdev, LIBEVDEV_READ_FLAG_NORMAL, &event)) >=
	       0)
		if (status == LIBEVDEV_READ_STATUS_SYNC)
			resync(device);
		else
			take_event(device, &event);
	if (status == -EAGAIN)
		return on_jam_timer(device->jam_timer, 0, device);
	close_device(device);
	timer_start_chore(device->context->rescan);
	return 0;
}

static int open_device(struct input_device *device)
{
	struct input_context *context = device->context;
	int fd = open(device->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);

	if (fd < 0)
		return -errno;

	int error = libevdev_new_from_fd(fd, &device->evdev);
	if (error < 0) {
		close(fd);
		return error;
	}
	snprintf(device->source.name, sizeof(device->source.name), "%s",
		 libevdev_get_name(device->evdev));
	text_make_printable(device->source.name);
	device->kinds = kinds_of(device->evdev);
	gamepad_init(&device->gamepad, device->evdev, context->input->settings->dead_zone_percent);
	error = sd_event_add_io(context->loop, &device->events, fd, EPOLLIN, on_events, device);
	if (error >= 0)
		error = timer_new(context->loop, on_jam_timer, device, &device->jam_timer);
	if (error < 0)
		close_device(device);
	return error;
}

/*
 * A grab changes only while no key is down, or the console would miss a release and be left with
 * a stuck Ctrl or a repeating Esc. For a jammed key, taking the grab waits only for a moment.
 */
static bool waits_for_keys(struct input_device *device, bool grab)
{
	if (keys_down(device->evdev) == 0)
		return false;
	if (device->waiting_since_ns == 0)
		device->waiting_since_ns = clock_now_ns();
	return !grab || clock_now_ns() - device->waiting_since_ns < GRAB_TIMEOUT_NS;
}

static bool set_grab(struct input_device *device, bool grab)
{
	if (grab != device->grabbed) {
		if (waits_for_keys(device, grab))
			return false;
		device->error =
			libevdev_grab(device->evdev, grab ? LIBEVDEV_GRAB : LIBEVDEV_UNGRAB);
		if (device->error < 0)
			return false;
	}
	device->grabbed = grab;
	device->waiting_since_ns = 0;
	return true;
}

bool input_device_use(struct input_device *device, unsigned read, unsigned grab)
{
	device->error = device->kinds & read && !device->evdev ? open_device(device) : 0;
	if (device->error < 0)
		return false;
	if (device->kinds_read != (device->kinds & read))
		input_state_release(device->context->input, &device->source);
	device->kinds_read = device->kinds & read;
	if (device->kinds_read)
		return set_grab(device, device->kinds & grab);
	close_device(device);
	return true;
}

struct input_device *input_device_new(struct input_context *context, const char *path, ino_t inode)
{
	struct input_device *device = malloc(sizeof(*device));

	if (!device)
		return NULL;
	*device = (struct input_device){.context = context, .inode = inode, .kinds = INPUT_UNKNOWN};
	device->found_ns = clock_now_ns();
	snprintf(device->path, sizeof(device->path), "%s", path);
	return device;
}

void input_device_free(struct input_device *device)
{
	if (!device)
		return;
	close_device(device);
	free(device);
}
