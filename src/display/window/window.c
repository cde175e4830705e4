/* The window output. It paints SDL's window surface, and sleeps on the desktop's connection. */
#include <errno.h>
#include <linux/input-event-codes.h>
#include <string.h>

#include "display/output.h"
#include "display/window/sdl.h"

#define SAME(name) [SDL_SCANCODE_##name] = KEY_##name

/* Both name a key by its place on a US keyboard. */
/* clang-format off */
static const uint8_t evdev_keys[] = {
	SAME(A), SAME(B), SAME(C), SAME(D), SAME(E), SAME(F), SAME(G), SAME(H), SAME(I),
	SAME(J), SAME(K), SAME(L), SAME(M), SAME(N), SAME(O), SAME(P), SAME(Q), SAME(R),
	SAME(S), SAME(T), SAME(U), SAME(V), SAME(W), SAME(X), SAME(Y), SAME(Z),
	SAME(1), SAME(2), SAME(3), SAME(4), SAME(5), SAME(6), SAME(7), SAME(8), SAME(9), SAME(0),
	SAME(F1), SAME(F2), SAME(F3), SAME(F4), SAME(F5), SAME(F6),
	SAME(F7), SAME(F8), SAME(F9), SAME(F11), SAME(F12),
	SAME(UP), SAME(DOWN), SAME(LEFT), SAME(RIGHT), SAME(PAUSE),
	SAME(INSERT), SAME(DELETE), SAME(HOME), SAME(END), SAME(PAGEUP), SAME(PAGEDOWN),
	SAME(SPACE), SAME(TAB), SAME(BACKSPACE), SAME(MINUS), SAME(BACKSLASH),
	SAME(SEMICOLON), SAME(APOSTROPHE), SAME(GRAVE), SAME(COMMA), SAME(SLASH),
	[SDL_SCANCODE_ESCAPE] = KEY_ESC,            [SDL_SCANCODE_RETURN] = KEY_ENTER,
	[SDL_SCANCODE_EQUALS] = KEY_EQUAL,          [SDL_SCANCODE_PERIOD] = KEY_DOT,
	[SDL_SCANCODE_LEFTBRACKET] = KEY_LEFTBRACE, [SDL_SCANCODE_RIGHTBRACKET] = KEY_RIGHTBRACE,
	[SDL_SCANCODE_KP_PLUS] = KEY_KPPLUS,        [SDL_SCANCODE_KP_MINUS] = KEY_KPMINUS,
	[SDL_SCANCODE_KP_ENTER] = KEY_KPENTER,      [SDL_SCANCODE_KP_0] = KEY_KP0,
	[SDL_SCANCODE_KP_1] = KEY_KP1, [SDL_SCANCODE_KP_2] = KEY_KP2, [SDL_SCANCODE_KP_3] = KEY_KP3,
	[SDL_SCANCODE_KP_4] = KEY_KP4, [SDL_SCANCODE_KP_5] = KEY_KP5, [SDL_SCANCODE_KP_6] = KEY_KP6,
	[SDL_SCANCODE_KP_7] = KEY_KP7, [SDL_SCANCODE_KP_8] = KEY_KP8, [SDL_SCANCODE_KP_9] = KEY_KP9,
	[SDL_SCANCODE_LSHIFT] = KEY_LEFTSHIFT,      [SDL_SCANCODE_RSHIFT] = KEY_RIGHTSHIFT,
	[SDL_SCANCODE_LCTRL] = KEY_LEFTCTRL,        [SDL_SCANCODE_RCTRL] = KEY_RIGHTCTRL,
	[SDL_SCANCODE_LALT] = KEY_LEFTALT,          [SDL_SCANCODE_RALT] = KEY_RIGHTALT,
};
/* clang-format on */

static const uint16_t evdev_buttons[] = {
	[SDL_BUTTON_LEFT] = BTN_LEFT,
	[SDL_BUTTON_MIDDLE] = BTN_MIDDLE,
	[SDL_BUTTON_RIGHT] = BTN_RIGHT,
};

enum {
	EXHIBIT_WIDTH = 900 /* room for the placard beside the whole beam view */
};

struct window_output {
	struct output base;
	SDL_Window *window;
	sd_event_source *io;
	sd_event_source *pump; /* any SDL call may have read events off the connection already */
	struct painter painter;
};

static void pass_key(const struct display_listener *listener, unsigned code, bool down)
{
	if (code)
		listener->key(listener->user, code, down);
}

static void pass_motion(const struct display_listener *listener, unsigned code, int amount)
{
	if (amount)
		listener->motion(listener->user, code, amount);
}

static void pass_pointer(const struct window_output *output, double x, double y, bool down)
{
	const struct display_listener *listener = &output->base.host->listener;
	const struct surface *surface = output->base.screen;

	listener->pointer(listener->user, x / surface->width, y / surface->height, down);
}

/* SDL itself releases the keys that are down when the window loses the focus. */
static void pass_input(const struct window_output *output, const SDL_Event *event)
{
	const struct display_listener *listener = &output->base.host->listener;
	bool down = event->type == SDL_MOUSEBUTTONDOWN;

	switch (event->type) {
	case SDL_KEYDOWN:
	case SDL_KEYUP:
		if (!event->key.repeat && (size_t)event->key.keysym.scancode < COUNT_OF(evdev_keys))
			pass_key(listener, evdev_keys[event->key.keysym.scancode],
				 event->type == SDL_KEYDOWN);
		break;
	case SDL_MOUSEBUTTONDOWN:
	case SDL_MOUSEBUTTONUP:
		if (event->button.button == SDL_BUTTON_LEFT &&
		    !(down && sdl.GetRelativeMouseMode()))
			pass_pointer(output, event->button.x, event->button.y, down);
		else if (event->button.button < COUNT_OF(evdev_buttons))
			pass_key(listener, evdev_buttons[event->button.button], down);
		break;
	case SDL_MOUSEWHEEL:
		pass_motion(listener, REL_WHEEL, event->wheel.y);
		break;
	case SDL_MOUSEMOTION:
		if (sdl.GetRelativeMouseMode()) {
			pass_motion(listener, REL_X, event->motion.xrel);
			pass_motion(listener, REL_Y, event->motion.yrel);
		} else if (event->motion.state & SDL_BUTTON_LMASK) {
			pass_pointer(output, event->motion.x, event->motion.y, true);
		}
		break;
	}
}

static void pump_soon(struct window_output *output)
{
	sd_event_source_set_enabled(output->pump, SD_EVENT_ONESHOT);
}

/* SDL makes a new surface after each change of size. */
static bool find_surface(struct window_output *output)
{
	const SDL_Surface *found = output->window ? sdl.GetWindowSurface(output->window) : NULL;
	struct surface *surface = &output->painter.surface;

	if (!found)
		return false;

	const SDL_PixelFormat *format = found->format;
	bool shallow = format->format == SDL_PIXELFORMAT_RGB565;
	if (!shallow && (format->BytesPerPixel != 4 || format->Gmask != 0xff00))
		return false;

	struct surface next = {found->pixels, (size_t)found->pitch,
			       int_min(found->w, SURFACE_SIDE_MAX),
			       int_min(found->h, SURFACE_SIDE_MAX),
			       shallow                 ? PIXEL_RGB565
			       : format->Rmask == 0xff ? PIXEL_XBGR8888
						       : PIXEL_XRGB8888};
	if (next.pixels != surface->pixels || next.width != surface->width ||
	    next.height != surface->height)
		output->painter.painted = false;
	*surface = next;
	return true;
}

static bool is_fullscreen(const struct window_output *output)
{
	return output->window && sdl.GetWindowFlags(output->window) & SDL_WINDOW_FULLSCREEN;
}

/* The desktop keeps its mode, and the window covers it. */
static Uint32 fullscreen_flag(bool fullscreen)
{
	return fullscreen ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0;
}

static void handle(struct window_output *output, const SDL_Event *event)
{
	bool needs_repaint = event->type == SDL_WINDOWEVENT &&
			     (event->window.event == SDL_WINDOWEVENT_EXPOSED ||
			      event->window.event == SDL_WINDOWEVENT_SIZE_CHANGED);

	if (needs_repaint) {
		/* So that display_size() is right by the time that the listener asks. */
		find_surface(output);
		output->painter.painted = false;
		host_notify(output->base.host, NOTIFY_CHANGED);
	} else if (event->type == SDL_QUIT) {
		host_notify(output->base.host, NOTIFY_CLOSED);
	} else if ((event->type == SDL_KEYDOWN || event->type == SDL_KEYUP) &&
		   event->key.keysym.scancode == SDL_SCANCODE_F10) {
		if (event->type == SDL_KEYDOWN && !event->key.repeat)
			sdl.SetWindowFullscreen(output->window,
						fullscreen_flag(!is_fullscreen(output)));
	} else {
		pass_input(output, event);
	}
}

/* SDL_PollEvent() stops at the end of each batch, though handling it may have queued more. */
static int on_pump(sd_event_source *source, void *user)
{
	SDL_Event event;

	while (sdl.PollEvent(&event)) {
		pump_soon(user);
		handle(user, &event);
	}
	return 0;
}

static int on_io(sd_event_source *source, int fd, uint32_t events, void *user)
{
	struct window_output *output = user;

	if (!(events & (EPOLLHUP | EPOLLERR)))
		return on_pump(source, user);
	sd_event_source_set_enabled(source, SD_EVENT_OFF);
	output->pump = sd_event_source_disable_unref(output->pump);
	/* Nothing can be said to the desktop now, so the window is left as it is. */
	output->window = NULL;
	host_notify(output->base.host, NOTIFY_CLOSED);
	return 0;
}

static void window_close(void *self)
{
	struct window_output *output = self;
	bool desktop_gone = output->io && !output->window;

	sd_event_source_disable_unref(output->io);
	sd_event_source_disable_unref(output->pump);
	if (output->base.screen && !desktop_gone)
		sdl_close(output->window);
}

/* Every scene starts at one pixel to one, whichever way up it is. */
static SDL_Window *create_window(const struct display_settings *settings)
{
	sdl.SetHint(SDL_HINT_VIDEODRIVER, "x11,wayland");
	sdl.SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
	sdl.SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
	sdl.SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
	if (sdl.Init(SDL_INIT_VIDEO) < 0)
		return NULL;
	/* X11 takes plain shared memory, which spares loading OpenGL. */
	if (strcmp(sdl.GetCurrentVideoDriver(), "x11") == 0)
		sdl.SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
	/* An input method would swallow letters. */
	sdl.StopTextInput();
	return sdl.CreateWindow("beamd", SDL_WINDOWPOS_UNDEFINED, SDL_WINDOWPOS_UNDEFINED,
				settings->layout == LAYOUT_EXHIBIT ? EXHIBIT_WIDTH : VGA_WIDTH,
				VGA_WIDTH,
				SDL_WINDOW_RESIZABLE | fullscreen_flag(settings->fullscreen));
}

static int window_open(void *self, struct problem *problem)
{
	struct window_output *output = self;
	sd_event *loop = output->base.host->loop;
	int error = sdl_load(problem);

	if (error < 0)
		return error;
	output->base.screen = &output->painter.surface;
	output->window = create_window(&output->base.host->settings);
	if (!output->window)
		return problem_set(
			problem, -ENXIO,
			"cannot open a window (%s); check DISPLAY, or use --output terminal",
			sdl.GetError());

	if (!find_surface(output))
		return problem_set(
			problem, -ENOTSUP,
			"the window output needs a desktop with 16 or 24 bits of colour");

	/* SDL_VIDEODRIVER may name one with no desktop, and so no events to wait for. */
	int fd = sdl_connection(output->window);
	error = sd_event_add_defer(loop, &output->pump, on_pump, output);
	if (error < 0 || fd < 0)
		return error;
	return sd_event_add_io(loop, &output->io, fd, EPOLLIN, on_io, output);
}

static void window_probe(void *self, bool routine, struct probe_result *result)
{
	result->presence = PRESENCE_PRESENT;
	problem_set(&result->detail, 0,
		    "on %s; F10 fills the screen, P saves a PNG, Esc resets, Q quits",
		    sdl.GetCurrentVideoDriver());
}

static enum display_show_result window_show(void *self, const struct layout *layout)
{
	struct window_output *output = self;

	if (!find_surface(output))
		return SHOW_DONE;

	struct rect damage = output_paint(self, &output->painter, &output->painter, layout);
	if (rect_is_empty(damage))
		return SHOW_DONE;
	sdl.UpdateWindowSurfaceRects(
		output->window, &(SDL_Rect){damage.x, damage.y, damage.width, damage.height}, 1);
	output->base.host->flips++;
	pump_soon(output);
	return SHOW_DONE;
}

static void window_report(const void *self, json_t *report)
{
	json_object_set_new(report, "fullscreen", json_boolean(is_fullscreen(self)));
	json_object_set_new(report, "pointer_captured", json_boolean(sdl.GetRelativeMouseMode()));
}

static void window_toggle_pointer_capture(void *self)
{
	struct window_output *output = self;

	if (!output->window)
		return;
	sdl.SetRelativeMouseMode(!sdl.GetRelativeMouseMode());
	pump_soon(output);
}

const struct backend window_backend = {
	.size = sizeof(struct window_output),
	.open = window_open,
	.close = window_close,
	.probe = window_probe,
	.show = window_show,
	.report = window_report,
	.toggle_pointer_capture = window_toggle_pointer_capture,
};
