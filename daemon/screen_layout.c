#include "screen_layout.h"

#include "base/log.h"
#include "video/painter.h"

static int quarter_turns(const struct screen_layout *screen)
{
	return screen->config->display.quarter_turns;
}

static struct rect turned(const struct screen_layout *screen, int width, int height)
{
	return quarter_turns(screen) % 2 ? (struct rect){0, 0, height, width}
					 : (struct rect){0, 0, width, height};
}

/* It is never taken back before a reload, so that the monitor does not keep changing its mode. */
static void make_room_for(struct screen_layout *screen, const struct scene_type *type, bool beam)
{
	struct rect vga = turned(screen, VGA_WIDTH, VGA_HEIGHT);

	if (screen->is_exhibit && !screen->needs_room && (type || beam))
		screen->needs_room = !exhibit_fits(type, beam, vga.width, vga.height);
}

static void set_notice(struct screen_layout *screen)
{
	const struct config_mistakes *mistakes = &screen->config->mistakes;
	const char *lines[1 + CONFIG_MISTAKE_LINES] = {"The configuration has mistakes:"};

	for (int i = 0; i < mistakes->count; i++)
		lines[1 + i] = mistakes->lines[i];
	compositor_set_notice(&screen->compositor, lines,
			      mistakes->count ? 1 + mistakes->count : 0);
}

void screen_layout_configure(struct screen_layout *screen)
{
	const struct config *config = screen->config;
	struct problem problem;

	screen->is_exhibit =
		config->display.layout == LAYOUT_AUTO
			? !screen->has_scene_option && config->display.upright != UPRIGHT_NO
			: config->display.layout == LAYOUT_EXHIBIT;
	screen->needs_room = screen->has_warned = false;
	for (int i = 0; i < config->kiosk.playlist_length && !screen->has_scene_option; i++)
		make_room_for(screen, scene_find_built_in(config->kiosk.playlist[i].scene.text),
			      config->kiosk.playlist[i].beam);
	if (exhibit_set_captions(&screen->compositor.exhibit, &config->captions, &problem) < 0)
		log_warning("%s; using the packaged font", problem.text);
	set_notice(screen);
}

void screen_layout_finish(struct screen_layout *screen)
{
	compositor_finish(&screen->compositor);
	drawing_free(&screen->screenshot);
}

static bool is_upright(const struct screen_layout *screen, const struct display *display)
{
	enum display_upright upright = screen->config->display.upright;

	return screen->is_exhibit ||
	       (upright == UPRIGHT_AUTO ? display_is_on_desktop(display) : upright == UPRIGHT_YES);
}

static struct screen_setup setup_of(const struct screen_layout *screen,
				    const struct display *display, const struct kiosk *kiosk)
{
	return (struct screen_setup){
		.is_exhibit = screen->is_exhibit,
		.upright = is_upright(screen, display),
		.is_text = display_active_output(display) == OUTPUT_TERMINAL,
		.width = display_size(display).width,
		.height = display_size(display).height,
		.on_desktop = display_is_on_desktop(display),
		.controls = screen->controls,
		.is_borrowed = kiosk_driver(kiosk) != DRIVER_PLAYLIST,
		.seconds_until_home = kiosk_seconds_until_home(kiosk),
	};
}

struct layout screen_layout_compose(struct screen_layout *screen, const struct display *display,
				    struct kiosk *kiosk)
{
	struct screen_setup setup = setup_of(screen, display, kiosk);

	if (quarter_turns(screen) % 2)
		make_room_for(screen, kiosk->stage.shown.scene.type, kiosk->stage.shown.beam);

	struct layout layout = compositor_layout(&screen->compositor, &kiosk->stage, &setup);
	/* A beam view that has gone, or a screenshot, should not hold its memory for good. */
	drawing_free(&screen->screenshot);
	if (!kiosk->stage.shown.beam && screen->is_exhibit)
		stage_release_canvas(&kiosk->stage);
	if (screen->compositor.exhibit.overflows && screen->config->captions.length &&
	    !screen->has_warned) {
		log_warning("the captions of %s don't fit the placard, and are cut off",
			    kiosk->stage.shown.scene.name.text);
		screen->has_warned = true;
	}
	return layout;
}

const struct surface *screen_layout_capture(struct screen_layout *screen,
					    const struct display *display, struct kiosk *kiosk,
					    bool for_print)
{
	struct screen_setup setup = setup_of(screen, display, kiosk);

	if (for_print && setup.is_text) {
		setup.is_text = false;
		setup.width = VGA_WIDTH;
		setup.height = VGA_HEIGHT;
	}

	struct layout layout = compositor_layout(&screen->compositor, &kiosk->stage, &setup);
	struct rect size = for_print ? turned(screen, layout.width, layout.height)
				     : turned(screen, setup.width, setup.height);

	if (!for_print && !kiosk_screen_is_on(kiosk))
		layout.count = 0;
	if (drawing_resize(&screen->screenshot, size.width, size.height))
		paint_layout(&screen->screenshot.surface, quarter_turns(screen), &layout);
	return &screen->screenshot.surface;
}

struct screen_geometry screen_layout_geometry(const struct screen_layout *screen,
					      const struct display *display)
{
	const struct exhibit *exhibit = &screen->compositor.exhibit;
	struct rect size =
		turned(screen, display_size(display).width, display_size(display).height);
	struct screen_geometry geometry = {
		.width = size.width,
		.height = size.height,
		.quarter_turns = (quarter_turns(screen) + !is_upright(screen, display)) % 4,
	};

	if (screen->is_exhibit && exhibit->key.width) {
		struct layout whole = {exhibit->key.width, .height = exhibit->key.height};
		struct transform placard = {.area = exhibit->arrangement.placard};

		geometry.placard = layout_place(&whole, placard, quarter_turns(screen), size.width,
						size.height)
					   .area;
	}
	return geometry;
}
