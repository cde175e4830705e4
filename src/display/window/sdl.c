#include "display/window/sdl.h"

#include <dlfcn.h>
#include <errno.h>
#include <setjmp.h>
#include <stdbool.h>
#include <string.h>

#define SDL_ENTRY(name) {"SDL_" #name, &sdl.name},

struct sdl_functions sdl;

static bool desktop_is_lost, is_closing;
static jmp_buf give_up_closing;

/* The library stays loaded. ISO C has no cast to a function pointer, hence the copy. */
static bool find_function(const char *library, const char *name, void *function)
{
	void *handle = dlopen(library, RTLD_LAZY);
	void *address = handle ? dlsym(handle, name) : NULL;

	memcpy(function, &address, sizeof(address));
	return address;
}

int sdl_load(struct problem *problem)
{
	static const struct {
		const char *name;
		void *function;
	} entries[] = {SDL_FUNCTIONS(SDL_ENTRY)};

	if (desktop_is_lost)
		return problem_set(problem, -ENXIO,
				   "cannot open a window, as the desktop has gone");
	for (size_t i = 0; i < COUNT_OF(entries); i++)
		if (!find_function("libSDL2-2.0.so.0", entries[i].name, entries[i].function))
			return problem_set(
				problem, -ENOENT,
				"the window output needs SDL2 (%s); install libsdl2-2.0-0",
				dlerror());
	return 0;
}

#ifdef SDL_VIDEO_DRIVER_X11
static int ignore_io_error(Display *display)
{
	return 0;
}

static void skip_exit(Display *display, void *user)
{
	desktop_is_lost = true;
	if (is_closing)
		longjmp(give_up_closing, 1);
}

/* Xlib would call exit() if the server went during a call. We see the hang-up just after. */
static void survive_losing(Display *display)
{
	__typeof__(XSetIOErrorHandler) *set_handler;
	__typeof__(XSetIOErrorExitHandler) *set_exit_handler;

	if (find_function("libX11.so.6", "XSetIOErrorHandler", &set_handler) &&
	    find_function("libX11.so.6", "XSetIOErrorExitHandler", &set_exit_handler)) {
		set_handler(ignore_io_error);
		set_exit_handler(display, skip_exit, NULL);
	}
}
#endif

int sdl_connection(SDL_Window *window)
{
	SDL_SysWMinfo info;
	int (*descriptor_of)(void *connection);

	SDL_VERSION(&info.version);
	if (!sdl.GetWindowWMInfo(window, &info))
		return -1;
#ifdef SDL_VIDEO_DRIVER_X11
	if (info.subsystem == SDL_SYSWM_X11 &&
	    find_function("libX11.so.6", "XConnectionNumber", &descriptor_of)) {
		survive_losing(info.info.x11.display);
		return descriptor_of(info.info.x11.display);
	}
#endif
#ifdef SDL_VIDEO_DRIVER_WAYLAND
	if (info.subsystem == SDL_SYSWM_WAYLAND &&
	    find_function("libwayland-client.so.0", "wl_display_get_fd", &descriptor_of))
		return descriptor_of(info.info.wl.display);
#endif
	return -1;
}

/* SDL waits for the X server to confirm that the window has gone, and for ever if that has died. */
void sdl_close(SDL_Window *window)
{
	if (desktop_is_lost)
		return;
	is_closing = true;
	if (setjmp(give_up_closing) == 0) {
		if (window)
			sdl.DestroyWindow(window);
		sdl.Quit();
	}
	is_closing = false;
}
