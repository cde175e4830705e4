/* Which controls a visitor really has, so that the screen can say what to press. A plain value. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum control_kind {
	CONTROL_TOUCH,    /* a drag walks and turns, and a tap on the placard is `next` */
	CONTROL_STICK,    /* an arcade stick, wheel or plain pad, whose buttons have only numbers */
	CONTROL_GAMEPAD,  /* with buttons such as Start and Select */
	CONTROL_KEYBOARD, /* a window and a terminal have one too */
	CONTROL_REMOTE,   /* a television's, once a key of it has come through */
	CONTROL_MOUSE,
	CONTROL_KINDS,
};

enum control_purpose {
	PURPOSE_WALK,
	PURPOSE_NEXT,
	PURPOSE_TOUR,
	PURPOSE_BEAM,
	PURPOSE_MAP,
	PURPOSES,
	PURPOSE_OTHER = PURPOSES,
};

enum {
	PRESENT_NAME_SIZE = 16,
	PRESENT_BUTTONS_MAX = 37,
};

struct present_button {
	uint16_t line;
	uint8_t purpose;                /* an enum control_purpose */
	char action[PRESENT_NAME_SIZE]; /* as configured, cut to fit */
	/* A free line looks like an open switch, so a default line counts once it is pressed. */
	bool wired;
};

/* It has no padding and unused text is zero, so memcmp tells whether anything changed. */
struct controls_present {
	bool has[CONTROL_KINDS];
	/* The key to press, such as "N", "TAB", "START" or "10"; or "". Sticks walk without one. */
	char keys[CONTROL_KINDS][PURPOSES][PRESENT_NAME_SIZE];
	uint16_t button_count;
	struct present_button buttons[PRESENT_BUTTONS_MAX]; /* those whose GPIO lines are held */
};
