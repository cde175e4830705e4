/* The window output. It paints SDL's window surface, and sleeps on the desktop's connection. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "display/backend.h"
#include "display/window/events.h"

struct window_output {
	struct display_host *host;
	SDL_Window *window;
	sd_event_source *io;
	sd_event_source *pump; /* any SDL call may have read events off the connection already */
	struct painter painter;
};

static void pump_soon(struct window_output *output)
{
	sd_event_source_set_enabled(output->pump, SD_EVENT_ONESHOT);
}

static void handle(struct window_output *output, const SDL_Event *event)
{
	bool spoilt = event->type == SDL_WINDOWEVENT &&
		      (event->window.event == SDL_WINDOWEVENT_EXPOSED ||
		       event->window.event == SDL_WINDOWEVENT_SIZE_CHANGED);

	if (spoilt) {
		output->painter.painted = false;
		host_announce(output->host, NEWS_CHANGED);
	} else if (event->type == SDL_QUIT) {
		host_announce(output->host, NEWS_CLOSED);
	} else {
		window_pass_input(event, &output->host->listener);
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
	/* Xlib would end the process at the next call, so the window is left as it is. */
	output->window = NULL;
	host_announce(output->host, NEWS_CLOSED);
	return 0;
}

static void window_close(void *self)
{
	struct window_output *output = self;
	bool desktop_gone = output->io && !output->window;

	sd_event_source_disable_unref(output->io);
	sd_event_source_disable_unref(output->pump);
	if (output->window)
		sdl.DestroyWindow(output->window);
	if (!desktop_gone)
		sdl.Quit();
	free(output);
}

/* Square, so that the upright ray caster and the cat both start at one pixel to one. */
static SDL_Window *create_window(void)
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
				VGA_WIDTH, VGA_WIDTH, SDL_WINDOW_RESIZABLE);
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

static int start(struct window_output *output, struct problem *problem)
{
	sd_event *loop = output->host->loop;

	output->window = create_window();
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
	int error = sd_event_add_defer(loop, &output->pump, on_pump, output);
	if (error < 0 || fd < 0)
		return error;
	return sd_event_add_io(loop, &output->io, fd, EPOLLIN, on_io, output);
}

static int window_open(struct display_host *host, void **self, struct problem *problem)
{
	int error = sdl_load(problem);

	if (error < 0)
		return error;

	struct window_output *output = calloc(1, sizeof(*output));
	if (!output)
		return -ENOMEM;
	output->host = host;
	error = start(output, problem);
	if (error < 0) {
		window_close(output);
		return error;
	}
	*self = output;
	return 0;
}

static void window_look(void *self, bool routine, struct finding *finding)
{
	finding->presence = PRESENCE_PRESENT;
	problem_set(&finding->detail, 0, "on %s; p saves a PNG, Esc resets, q quits",
		    sdl.GetCurrentVideoDriver());
}

static enum display_show_result window_show(void *self, const struct picture *picture)
{
	struct window_output *output = self;
	struct orientation orientation = host_orientation(output->host, true);

	if (!find_surface(output))
		return SHOW_DONE;

	struct rect damage = painter_damage(&output->painter, orientation, picture);
	if (rect_is_empty(damage))
		return SHOW_DONE;
	painter_draw(&output->painter, orientation, picture);
	sdl.UpdateWindowSurfaceRects(
		output->window, &(SDL_Rect){damage.x, damage.y, damage.width, damage.height}, 1);
	output->host->flips++;
	pump_soon(output);
	return SHOW_DONE;
}

static void window_report(const void *self, json_t *report)
{
	report_surface(report, &((const struct window_output *)self)->painter.surface);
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
	.open = window_open,
	.close = window_close,
	.look = window_look,
	.show = window_show,
	.report = window_report,
	.toggle_pointer_capture = window_toggle_pointer_capture,
};
