#include "input/controls/controls.h"

#include <errno.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/clock.h"
#include "base/hotplug.h"
#include "base/timer.h"
#include "input/controls/buttons.h"
#include "input/controls/input_device.h"

#define UDEV_TIMEOUT_NS (2 * NS_PER_S)

struct controls {
	struct controls_settings settings;
	struct controls_host host;
	struct input_state input;
	struct input_source window; /* or terminal */
	struct touch pointer;
	struct buttons *buttons;

	/* The rest is for the evdev devices, which come and go. */
	struct input_context context;
	/* Unwanted ones too, so as not to open them again: closing one blocks for milliseconds. */
	struct input_device *first;
	struct hotplug *hotplug; /* NULL while no device is wanted */
	bool covering;
	struct device_state state;
};

static bool listens(const struct controls *controls, enum listening listening)
{
	bool has_the_screen = controls->covering || controls->context.console.at_console;

	return listening == LISTEN_ALWAYS || (listening == LISTEN_AUTO && has_the_screen);
}

static unsigned kinds_to_read(const struct controls *controls)
{
	const struct controls_settings *settings = &controls->settings;

	return (listens(controls, settings->keyboards) ? INPUT_GRABBED : 0U) |
	       (listens(controls, settings->touch) ? INPUT_TOUCH : 0U) |
	       (listens(controls, settings->gamepads) ? INPUT_GAMEPAD : 0U);
}

static ino_t inode_of(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 ? status.st_ino : 0;
}

static void forget_devices(struct controls *controls, bool all)
{
	struct input_device **link = &controls->first;

	while (*link) {
		struct input_device *device = *link;

		if (all || inode_of(device->path) != device->inode) {
			*link = device->next;
			input_device_free(device);
		} else {
			link = &device->next;
		}
	}
}

static void find_devices(struct controls *controls)
{
	glob_t found = {0};

	glob("/dev/input/event*", 0, NULL, &found);
	for (size_t i = 0; i < found.gl_pathc; i++) {
		const char *path = found.gl_pathv[i];
		struct input_device **link = &controls->first;

		while (*link && strcmp((*link)->path, path) != 0)
			link = &(*link)->next;
		if (!*link)
			*link = input_device_new(&controls->context, path, inode_of(path));
	}
	globfree(&found);
}

static const char *fix_for(int error)
{
	if (error == -EBUSY)
		return "; another program has grabbed it";
	return error == -EACCES || error == -EPERM ? "; beamd needs to be in group input" : "";
}

/* A node that is leaving is no fault, nor is a new one whose group udev has yet to set. */
static bool is_faulty(const struct input_device *device)
{
	if (device->error == -EACCES)
		return clock_now_ns() - device->found_ns >= UDEV_TIMEOUT_NS;
	return device->error != -ENODEV && device->error != -ENOENT;
}

static void update_state(struct controls *controls)
{
	const struct input_device *faulty = NULL;
	int working = 0;

	for (struct input_device *device = controls->first; device; device = device->next)
		if (device->error == 0)
			working += input_device_works(device);
		else if (is_faulty(device))
			faulty = device;
	/* A desktop's user may open only gamepads, and the rest can't be told apart unopened. */
	if (faulty && (working == 0 || kinds_to_read(controls) != INPUT_GAMEPAD))
		device_state_set(&controls->state, PRESENCE_BLOCKED, "%d in use, but not %s: %s%s",
				 working, faulty->path, strerror(-faulty->error),
				 fix_for(faulty->error));
	else if (working > 0)
		device_state_set(&controls->state, PRESENCE_PRESENT, "%d in use", working);
	else
		device_state_set(&controls->state, PRESENCE_ABSENT,
				 "no keyboard, mouse, gamepad or touch screen");
}

static void update_present(struct controls *controls)
{
	struct input_state *input = &controls->input;
	struct controls_present present;
	bool typed[KEY_CNT] = {false};

	memcpy(&present, &input->present, sizeof(present));
	memset(present.has, 0, sizeof(present.has));
	memset(present.keys, 0, sizeof(present.keys));
	memset(typed, input->host->has_keyboard, KEY_DELETE + 1);
	keymap_describe(&input->keymap, CONTROL_KEYBOARD, typed, 0, &present);
	for (const struct input_device *device = controls->first; device; device = device->next)
		if (input_device_works(device))
			input_device_describe(device, &present);
	input_state_set_present(input, &present);
}

static void use_devices(struct controls *controls)
{
	unsigned read = kinds_to_read(controls);
	unsigned grab = controls->context.console.at_console ? 0 : read & INPUT_GRABBED;

	forget_devices(controls, false);
	find_devices(controls);
	for (struct input_device *device = controls->first; device; device = device->next)
		if (!input_device_use(device, read, grab))
			timer_start_tick(controls->context.rescan);
	update_state(controls);
	update_present(controls);
}

static void stop_using_devices(struct controls *controls)
{
	forget_devices(controls, true);
	hotplug_free(controls->hotplug);
	controls->hotplug = NULL;
}

static void schedule_rescan(struct controls *controls)
{
	timer_start_at(controls->context.rescan, 0);
}

static void on_hotplug(void *user, sd_device *changed)
{
	const char *node;

	/* The event of a node's parent comes before the node is ready. */
	if (!changed || sd_device_get_devname(changed, &node) >= 0)
		schedule_rescan(user);
}

static int on_rescan(sd_event_source *timer, uint64_t now_us, void *user)
{
	struct controls *controls = user;

	if (kinds_to_read(controls) == 0) {
		stop_using_devices(controls);
		update_present(controls);
		device_state_set(
			&controls->state, PRESENCE_OFF,
			"read only while the picture covers the console, or as [input] says");
		return 0;
	}
	if (!controls->hotplug && hotplug_new(controls->context.loop, "input", on_hotplug, controls,
					      &controls->hotplug) < 0)
		timer_start_tick(timer);
	use_devices(controls);
	return 0;
}

static void on_console_changed(void *user)
{
	struct controls *controls = user;
	const struct controls_host *host = &controls->host;

	for (struct input_device *device = controls->first; device; device = device->next)
		input_state_release(&controls->input, &device->source);
	host->console(host->user, controls->context.console.at_console);
	schedule_rescan(controls);
}

int controls_new(sd_event *loop, const struct controls_settings *settings,
		 const struct controls_host *host, struct controls **result)
{
	struct controls *controls = *result = malloc(sizeof(*controls));

	if (!controls)
		return -ENOMEM;
	*controls = (struct controls){
		.settings = *settings,
		.host = *host,
		.pointer = {.input = &controls->input, .source = &controls->window},
		.context = {.loop = loop, .input = &controls->input},
		.context.console = {&controls->settings, host->started_ns, on_console_changed,
				    .user = controls},
		.state.name = "input",
	};
	input_state_init(&controls->input, &controls->settings, &controls->host);
	input_state_add_source(&controls->input, &controls->window, "the keyboard or mouse");

	int error = buttons_new(loop, &controls->input, &controls->buttons);
	if (error >= 0)
		error = timer_new(loop, on_rescan, controls, &controls->context.rescan);
	if (error >= 0)
		error = console_keys_open(&controls->context.console, loop);
	if (error >= 0)
		schedule_rescan(controls);
	return error;
}

void controls_free(struct controls *controls)
{
	if (!controls)
		return;
	input_state_release(&controls->input, &controls->window);
	buttons_free(controls->buttons);
	stop_using_devices(controls);
	console_keys_close(&controls->context.console);
	sd_event_source_disable_unref(controls->context.rescan);
	free(controls);
}

/* The rescan waits for the event loop, because a command from a device may lead here. */
void controls_set_covering_console(struct controls *controls, bool covering)
{
	if (covering != controls->covering)
		schedule_rescan(controls);
	controls->covering = covering;
}

void controls_key(struct controls *controls, unsigned code, bool down)
{
	input_state_key(&controls->input, &controls->window, code,
			down ? KEY_CHANGE_DOWN : KEY_CHANGE_UP);
}

void controls_motion(struct controls *controls, unsigned code, int amount)
{
	input_state_motion(&controls->input, &controls->window, code, amount);
}

/* Off the placard, a click is the left button as well. */
void controls_pointer(struct controls *controls, double x, double y, bool down)
{
	const struct finger *finger = &controls->pointer.fingers[0];
	bool lands = down && !finger->down;

	if (down)
		touch_move(&controls->pointer, 0, x, y, clock_now_ns());
	else
		touch_lift(&controls->pointer, 0, clock_now_ns());
	if (!down || (lands && finger->tap_until_ns == 0))
		controls_key(controls, BTN_LEFT, down);
}

void controls_report(const struct controls *controls, json_t *devices)
{
	buttons_report(controls->buttons, devices);

	json_t *input = device_state_report(&controls->state, devices);
	json_t *names = json_array();
	uint64_t left_ns = console_keys_left_ns(&controls->context.console);
	int grabbed = 0;

	for (struct input_device *device = controls->first; device; device = device->next) {
		if (device->evdev)
			json_array_append_new(names, json_string(device->source.name));
		grabbed += device->grabbed;
	}
	json_object_update_new(input, json_pack("{so si sI sb}", "names", names, "grabbed", grabbed,
						"resyncs", (json_int_t)controls->context.resyncs,
						"console", controls->context.console.at_console));
	json_object_set_new(input, "console_seconds",
			    left_ns == UINT64_MAX ? json_null()
						  : json_integer((json_int_t)(left_ns / NS_PER_S)));
}
