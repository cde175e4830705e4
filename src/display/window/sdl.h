/*
 * SDL, loaded when a window is first wanted. Linking it would load some fifty libraries at every
 * start, whatever the output.
 */
#pragma once

#include <SDL.h>
#include <SDL_syswm.h>

#include "base/problem.h"

#define SDL_FUNCTIONS(X)                                                                           \
	X(CreateWindow)                                                                            \
	X(DestroyWindow)                                                                           \
	X(GetCurrentVideoDriver)                                                                   \
	X(GetError)                                                                                \
	X(GetRelativeMouseMode)                                                                    \
	X(GetWindowFlags)                                                                          \
	X(GetWindowSurface)                                                                        \
	X(GetWindowWMInfo)                                                                         \
	X(Init)                                                                                    \
	X(PollEvent)                                                                               \
	X(Quit)                                                                                    \
	X(SetHint)                                                                                 \
	X(SetRelativeMouseMode)                                                                    \
	X(SetWindowFullscreen)                                                                     \
	X(StopTextInput)                                                                           \
	X(UpdateWindowSurfaceRects)

#define SDL_DECLARE(name) __typeof__(SDL_##name) *(name);

extern struct sdl_functions {
	SDL_FUNCTIONS(SDL_DECLARE)
} sdl;

/* Fills `sdl`. Returns 0 or a negative errno. */
int sdl_load(struct problem *problem);

/* The window's connection to its desktop, to wait on instead of polling SDL. -1 if it has none. */
int sdl_connection(SDL_Window *window);

/* Destroys the window, which may be NULL, and stops SDL. The desktop may die meanwhile. */
void sdl_close(SDL_Window *window);
