#include "display/window/events.h"

#include <linux/input-event-codes.h>

#define SAME(name) [SDL_SCANCODE_##name] = KEY_##name

/* Both name a key by its place on a US keyboard. */
/* clang-format off */
static const uint8_t evdev_keys[] = {
	SAME(A), SAME(B), SAME(C), SAME(D), SAME(E), SAME(F), SAME(G), SAME(H), SAME(I),
	SAME(J), SAME(K), SAME(L), SAME(M), SAME(N), SAME(O), SAME(P), SAME(Q), SAME(R),
	SAME(S), SAME(T), SAME(U), SAME(V), SAME(W), SAME(X), SAME(Y), SAME(Z),
	SAME(1), SAME(2), SAME(3), SAME(4), SAME(5), SAME(6), SAME(7), SAME(8), SAME(9), SAME(0),
	SAME(F1), SAME(F2), SAME(F3), SAME(F4), SAME(F5), SAME(F6),
	SAME(F7), SAME(F8), SAME(F9), SAME(F10), SAME(F11), SAME(F12),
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

/* SDL itself releases the keys that are down when the window loses the focus. */
void window_pass_input(const SDL_Event *event, const struct display_listener *listener)
{
	switch (event->type) {
	case SDL_KEYDOWN:
	case SDL_KEYUP:
		if (!event->key.repeat && (size_t)event->key.keysym.scancode < COUNT_OF(evdev_keys))
			pass_key(listener, evdev_keys[event->key.keysym.scancode],
				 event->type == SDL_KEYDOWN);
		break;
	case SDL_MOUSEBUTTONDOWN:
	case SDL_MOUSEBUTTONUP:
		if (event->button.button < COUNT_OF(evdev_buttons))
			pass_key(listener, evdev_buttons[event->button.button],
				 event->type == SDL_MOUSEBUTTONDOWN);
		break;
	case SDL_MOUSEWHEEL:
		pass_motion(listener, REL_WHEEL, event->wheel.y);
		break;
	case SDL_MOUSEMOTION:
		if (sdl.GetRelativeMouseMode()) {
			pass_motion(listener, REL_X, event->motion.xrel);
			pass_motion(listener, REL_Y, event->motion.yrel);
		}
		break;
	}
}
