#include "input/controls/input_device.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/timer.h"

#define GRAB_TIMEOUT_NS NS_PER_S

static void close_device(struct input_device *device)
{
	if (!device->evdev)
		return;
	input_state_release(device->context->input, &device->source);
	if (device->grabbed)
		console_keys_note(&device->context->console, NULL);
	device->events = sd_event_source_disable_unref(device->events);
	close(libevdev_get_fd(device->evdev));
	libevdev_free(device->evdev);
	device->evdev = NULL;
	device->grabbed = false;
	device->waiting_since_ns = 0;
}

static void take_key_change(struct input_device *device)
{
	struct input_context *context = device->context;

	if (device->kinds_read & INPUT_KEYBOARD)
		console_keys_note(&context->console, device->evdev);
	if (device->waiting_since_ns != 0 || !input_device_works(device))
		timer_start_at(context->rescan, 0);
	device->has_sent_key = true;
}

static void take_event(struct input_device *device, const struct input_event *event)
{
	struct input_state *input = device->context->input;
	/* Read first, so that the keys which leave the console don't reach the game. */
	bool at_console = device->context->console.at_console;

	if (event->type == EV_KEY && event->value != KEY_CHANGE_REPEAT)
		take_key_change(device);
	if (at_console)
		return;

	unsigned kinds = device->kinds_read;
	bool ends_report = event->type == EV_SYN && event->code == SYN_REPORT;

	if (event->type == EV_KEY && kinds & device_kinds_with_key(event->code))
		input_state_key(input, &device->source, event->code, (enum key_change)event->value);
	if (event->type == EV_REL && kinds & INPUT_GRABBED)
		input_state_motion(input, &device->source, event->code, event->value);
	if (ends_report && kinds & INPUT_GAMEPAD)
		gamepad_update(&device->gamepad, clock_now_ns());
	if (ends_report && kinds & INPUT_TOUCH)
		touch_update(&device->touch, device->evdev, clock_now_ns());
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
		return 0;
	close_device(device);
	timer_start_tick(device->context->rescan);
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
	input_state_add_source(context->input, &device->source, libevdev_get_name(device->evdev));
	device->kinds = device_kinds(device->evdev);
	if (device->kinds & INPUT_GAMEPAD)
		gamepad_init(&device->gamepad, context->input, &device->source, device->evdev,
			     clock_now_ns());
	device->touch = (struct touch){.input = context->input, .source = &device->source};
	error = sd_event_add_io(context->loop, &device->events, fd, EPOLLIN, on_events, device);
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

/* An HDMI port's remote is listed with no television, and is silent until CEC has been set up. */
bool input_device_works(const struct input_device *device)
{
	return device->evdev && (device->kinds != INPUT_REMOTE || device->has_sent_key);
}

static void describe_as(const struct input_device *device, unsigned kind, enum control_kind as,
			struct controls_present *present)
{
	bool keys[KEY_CNT];

	if (!(device->kinds_read & kind))
		return;
	for (unsigned code = 0; code < KEY_CNT; code++)
		keys[code] = libevdev_has_event_code(device->evdev, EV_KEY, code) &&
			     device_kinds_with_key(code) & kind &&
			     (kind == INPUT_MOUSE) == (code >= BTN_MOUSE && code <= BTN_TASK);
	keymap_describe(&device->context->input->keymap, as, keys,
			device->source.first_numbered_button, present);
}

void input_device_describe(const struct input_device *device, struct controls_present *present)
{
	describe_as(device, INPUT_KEYBOARD, CONTROL_KEYBOARD, present);
	describe_as(device, INPUT_MOUSE, CONTROL_MOUSE, present);
	describe_as(device, INPUT_GAMEPAD,
		    device->source.first_numbered_button ? CONTROL_STICK : CONTROL_GAMEPAD,
		    present);
	describe_as(device, INPUT_TOUCH, CONTROL_TOUCH, present);
	describe_as(device, INPUT_REMOTE, CONTROL_REMOTE, present);
}

struct input_device *input_device_new(struct input_context *context, const char *path, ino_t inode)
{
	struct input_device *device = malloc(sizeof(*device));

	if (!device)
		return NULL;
	*device = (struct input_device){.context = context, .inode = inode, .kinds = INPUT_ANY};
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
