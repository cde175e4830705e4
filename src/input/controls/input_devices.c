#include "input/controls/input_devices.h"

#include <errno.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/clock.h"
#include "base/hotplug.h"
#include "base/timer.h"
#include "input/controls/input_device.h"

#define UDEV_TIMEOUT_NS (2 * NS_PER_S)

struct input_devices {
	struct input_context context;
	/* Unwanted ones too, so as not to open them again: closing one blocks for milliseconds. */
	struct input_device *first;
	struct hotplug *hotplug; /* NULL while no device is wanted */
	bool covering;
	struct device_state state;
};

static bool listens(const struct input_devices *devices, enum listening listening)
{
	bool has_the_screen = devices->covering || devices->context.console.at_console;

	return listening == LISTEN_ALWAYS || (listening == LISTEN_AUTO && has_the_screen);
}

static unsigned kinds_to_read(const struct input_devices *devices)
{
	const struct controls_settings *settings = devices->context.input->settings;

	return (listens(devices, settings->keyboards) ? INPUT_GRABBED : 0U) |
	       (listens(devices, settings->touch) ? INPUT_TOUCH : 0U) |
	       (listens(devices, settings->gamepads) ? INPUT_GAMEPAD : 0U);
}

static ino_t inode_of(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 ? status.st_ino : 0;
}

static void forget_devices(struct input_devices *devices, bool all)
{
	struct input_device **link = &devices->first;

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

static void add_if_new(struct input_devices *devices, const char *path)
{
	struct input_device **link = &devices->first;

	while (*link && strcmp((*link)->path, path) != 0)
		link = &(*link)->next;
	if (!*link)
		*link = input_device_new(&devices->context, path, inode_of(path));
}

static void find_devices(struct input_devices *devices)
{
	glob_t found;

	if (glob("/dev/input/event*", 0, NULL, &found) != 0)
		return;
	for (size_t i = 0; i < found.gl_pathc; i++)
		add_if_new(devices, found.gl_pathv[i]);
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

static void update_state(struct input_devices *devices)
{
	const struct input_device *faulty = NULL;
	int working = 0;

	for (struct input_device *device = devices->first; device; device = device->next)
		if (device->error == 0)
			working += input_device_works(device);
		else if (is_faulty(device))
			faulty = device;
	/* A desktop's user may open only gamepads, and the rest can't be told apart unopened. */
	if (faulty && (working == 0 || kinds_to_read(devices) != INPUT_GAMEPAD))
		device_state_set(&devices->state, PRESENCE_BLOCKED, "%d in use, but not %s: %s%s",
				 working, faulty->path, strerror(-faulty->error),
				 fix_for(faulty->error));
	else if (working > 0)
		device_state_set(&devices->state, PRESENCE_PRESENT, "%d in use", working);
	else
		device_state_set(&devices->state, PRESENCE_ABSENT,
				 "no keyboard, mouse, gamepad or touch screen");
}

static void update_present(const struct input_devices *devices)
{
	struct input_state *input = devices->context.input;
	struct controls_present present;
	bool typed[KEY_CNT] = {false};

	memcpy(&present, &input->present, sizeof(present));
	memset(present.has, 0, sizeof(present.has));
	memset(present.keys, 0, sizeof(present.keys));
	memset(typed, input->host->has_keyboard, KEY_DELETE + 1);
	keymap_describe(&input->keymap, CONTROL_KEYBOARD, typed, 0, &present);
	for (const struct input_device *device = devices->first; device; device = device->next)
		if (input_device_works(device))
			input_device_describe(device, &present);
	input_state_set_present(input, &present);
}

static void use_devices(struct input_devices *devices)
{
	unsigned read = kinds_to_read(devices);
	unsigned grab = devices->context.console.at_console ? 0 : read & INPUT_GRABBED;

	forget_devices(devices, false);
	find_devices(devices);
	for (struct input_device *device = devices->first; device; device = device->next)
		if (!input_device_use(device, read, grab))
			timer_start_tick(devices->context.rescan);
	update_state(devices);
	update_present(devices);
}

static void stop_using_devices(struct input_devices *devices)
{
	forget_devices(devices, true);
	hotplug_free(devices->hotplug);
	devices->hotplug = NULL;
}

static void schedule_rescan(struct input_devices *devices)
{
	timer_start_at(devices->context.rescan, 0);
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
	struct input_devices *devices = user;

	if (kinds_to_read(devices) == 0) {
		stop_using_devices(devices);
		update_present(devices);
		device_state_set(
			&devices->state, PRESENCE_OFF,
			"read only while the picture covers the console, or as [input] says");
		return 0;
	}
	if (!devices->hotplug &&
	    hotplug_new(devices->context.loop, "input", on_hotplug, devices, &devices->hotplug) < 0)
		timer_start_tick(timer);
	use_devices(devices);
	return 0;
}

static void on_console_changed(void *user)
{
	struct input_devices *devices = user;
	const struct controls_host *host = devices->context.input->host;

	for (struct input_device *device = devices->first; device; device = device->next)
		input_state_release(devices->context.input, &device->source);
	host->console(host->user, devices->context.console.at_console);
	schedule_rescan(devices);
}

int input_devices_new(sd_event *loop, struct input_state *input, struct input_devices **result)
{
	struct input_devices *devices = malloc(sizeof(*devices));

	if (!devices)
		return -ENOMEM;
	*devices = (struct input_devices){
		.context = {.loop = loop, .input = input},
		.state = {.name = "input"},
	};
	devices->context.console = (struct console_keys){.settings = input->settings,
							 .started_ns = input->host->started_ns,
							 .changed = on_console_changed,
							 .user = devices};

	int error = timer_new(loop, on_rescan, devices, &devices->context.rescan);
	if (error >= 0)
		error = console_keys_open(&devices->context.console, loop);
	if (error < 0) {
		input_devices_free(devices);
		return error;
	}
	schedule_rescan(devices);
	*result = devices;
	return 0;
}

void input_devices_free(struct input_devices *devices)
{
	if (!devices)
		return;
	stop_using_devices(devices);
	console_keys_close(&devices->context.console);
	sd_event_source_disable_unref(devices->context.rescan);
	free(devices);
}

void input_devices_set_covering(struct input_devices *devices, bool covering)
{
	if (covering != devices->covering)
		schedule_rescan(devices);
	devices->covering = covering;
}

void input_devices_report(const struct input_devices *devices, json_t *report)
{
	json_t *input = device_state_report(&devices->state, report);
	json_t *names = json_array();
	uint64_t left_ns = console_keys_left_ns(&devices->context.console);
	int grabbed = 0;

	for (struct input_device *device = devices->first; device; device = device->next) {
		if (device->evdev)
			json_array_append_new(names, json_string(device->source.name));
		grabbed += device->grabbed;
	}
	json_object_update_new(input, json_pack("{so si sI sb}", "names", names, "grabbed", grabbed,
						"resyncs", (json_int_t)devices->context.resyncs,
						"console", devices->context.console.at_console));
	json_object_set_new(input, "console_seconds",
			    left_ns == UINT64_MAX ? json_null()
						  : json_integer((json_int_t)(left_ns / NS_PER_S)));
}
