#include "display/kms/device.h"

#include <errno.h>
#include <string.h>

void kms_device_release(struct kms_device *device)
{
	if (device->scanout)
		card_restore_console(device->card);
	device->scanout_changed |= device->scanout != NULL;
	scanout_free(device->scanout);
	card_free(device->card);
	device->scanout = NULL;
	device->card = NULL;
	device->active = false;
}

/* The old buffers go only once the new ones show, as removing those on screen switches it off. */
static int start_scanout(struct kms_device *device, const struct screen *screen,
			 const struct mode_option *option)
{
	struct scanout *old = device->scanout;
	struct pipeline pipeline;
	int error = pipeline_init(&pipeline, device->card, screen, &option->mode);

	if (error == 0)
		error = scanout_new(&pipeline, &device->scanout);
	if (error < 0)
		return error;
	scanout_free(old);
	device->screen = *screen;
	device->reason = option->reason;
	device->scanout_changed = true;
	device->mode_sets++;
	return 0;
}

/* Sets the best mode that the driver takes, unless the screen and its best mode are as before. */
static int ensure_mode(struct kms_device *device, const struct screen *screen)
{
	const struct mode_option *best = &screen->modes.options[0];
	int error = -ENXIO;

	if (device->active && screen->connector == device->screen.connector &&
	    screen->modes.count && mode_equal(&best->mode, &device->screen.modes.options[0].mode)) {
		if (mode_equal(&best->mode, &device->scanout->pipeline.mode))
			device->reason = best->reason;
		if (!device->scanout->failure && !screen_is_running(device->card, &device->screen))
			device->mode_sets += scanout_set_mode(device->scanout);
		return device->scanout->failure;
	}
	card_remember_console(device->card, screen->crtc, screen->connector);
	for (int i = 0; screen->crtc && i < screen->modes.count && error < 0; i++)
		error = start_scanout(device, screen, &screen->modes.options[i]);
	return error;
}

static void use_screen(struct kms_device *device, const struct screen *screen,
		       struct probe_result *result)
{
	bool certain = screen->status == SCREEN_CONNECTED;
	int error = ensure_mode(device, screen);

	device->active = error == 0;
	result->presence = error ? PRESENCE_BLOCKED : certain ? PRESENCE_PRESENT : PRESENCE_UNKNOWN;
	result->keep_trying = !device->active;
	if (device->active)
		problem_set(&result->detail, 0, "%s of %s (%s) at %s, %s%s", screen->name,
			    device->card->path, device->card->driver,
			    mode_name(&device->scanout->pipeline.mode).text, device->reason,
			    certain ? "" : "; this connector can't tell whether it has a screen");
	else if (screen->modes.count)
		problem_set(&result->detail, error, "the %s driver refuses %s on %s (%s); %s",
			    device->card->driver, mode_name(&screen->modes.options[0].mode).text,
			    screen->name, strerror(-error),
			    device->wanted.settings.mode.kind == MODE_AUTO
				    ? "trying again"
				    : "try display.mode = auto");
	else
		problem_set(
			&result->detail, error,
			"the screen on %s lacks the configured mode; display.mode can be auto%s%s",
			screen->name, screen->listed[0] ? ", " : "", screen->listed);
	if (!device->scanout || device->scanout->failure)
		kms_device_release(device);
}

/*
 * vc4 chooses between HDMI and DVI signalling only when it enables the output, so a monitor that
 * may be another one needs the signal stopped first, even if the mode stays the same.
 */
static void switch_off_if_replugged(struct kms_device *device, const struct screen *screen)
{
	if (device->active && memcmp(screen->edid, device->screen.edid, sizeof(screen->edid)) == 0)
		return;
	card_switch_off(device->card);
	device->active = false;
}

void kms_device_probe(struct kms_device *device, bool routine, struct probe_result *result)
{
	struct screen_search search = {&device->wanted, device->card, device->screen.connector,
				       device->active ? device->screen.edid : NULL,
				       .reread = !routine ||
						 !(device->active || device->switched_off)};
	struct screen screen;
	struct card *better = screen_find(search, &screen, result);

	if (better) {
		kms_device_release(device);
		device->card = better;
	}
	if (screen.status >= SCREEN_UNKNOWN && !device->switched_off) {
		if (!better)
			switch_off_if_replugged(device, &screen);
		use_screen(device, &screen, result);
	} else {
		/* A card that we can't have may show a desktop, whose keyboard is not ours. */
		bool may_be_a_desktop = !device->scanout && result->presence == PRESENCE_BLOCKED;

		device->active = false;
		if (screen.status < SCREEN_UNPLUGGED || may_be_a_desktop)
			kms_device_release(device);
	}
	if (device->card && device->switched_off) {
		card_switch_off(device->card);
		*result = (struct probe_result){.presence = PRESENCE_OFF};
	}
	result->covers_console = device->card;
}
