/* The one vocabulary: the socket, buttons, gamepads and SPI all speak to the kiosk in these. */
#pragma once

#include "base/problem.h"
#include "chips/raybox/registers.h"
#include "control/beam_command.h"
#include "control/play_command.h"
#include "control/values.h"

enum {
	COMMAND_SPI_BYTES_MAX = 4096, /* as spidev's bufsiz */
	COMMAND_LINE_MAX = 2 * COMMAND_SPI_BYTES_MAX + 256,
};

enum command_kind {
	COMMAND_SPI, /* also what pov, sky, floor and leak become */
	COMMAND_PIN,
	COMMAND_RESET,
	COMMAND_SCENE,
	COMMAND_NEXT,
	COMMAND_TOUR,
	COMMAND_HOLD,
	COMMAND_SCREEN,
	COMMAND_BEAM,
	COMMAND_PLAY,
	/* These are answered by the socket, and mean nothing elsewhere. */
	COMMAND_SYNC,
	COMMAND_STREAM,
	COMMAND_STATUS,
	COMMAND_SCREENSHOT,
	COMMAND_RELOAD,
};

enum command_pin {
	PIN_DEBUG,
	PIN_INC_PX,
	PIN_INC_PY,
	PIN_REG,
	PIN_RESET, /* on holds the chip in reset */
	PINS,
};

extern const char *const command_pin_names[PINS];

/* Bits under one select, MSB first. */
struct spi_command {
	enum raybox_port port;
	size_t bits;
	const uint8_t *bytes; /* borrowed */
};

struct pin_command {
	enum command_pin pin;
	bool on;
	bool toggle; /* in place of `on`: the opposite of its level now */
};

enum screen_mode {
	SCREEN_AUTO, /* on within the opening hours */
	SCREEN_ON,
	SCREEN_OFF,
	SCREEN_MODES,
};

extern const char *const screen_mode_names[SCREEN_MODES];

/* Lines that the daemon sends as things happen. */
enum stream {
	STREAM_VBLANKS,
	STREAM_EVENTS,
	STREAM_RECORD,
	STREAMS,
};

struct stream_command {
	enum stream which;
	uint32_t count; /* of lines, or 0 for no end */
};

enum screenshot_kind {
	SCREENSHOT_FRAME,   /* as the chip draws it */
	SCREENSHOT_UPRIGHT, /* the same, stood up if it lies on its side */
	SCREENSHOT_SCREEN,  /* what the display shows, at its size */
};

struct command {
	enum command_kind kind;
	/*
	 * For a pin or a level of the game: which key, line, axis or finger holds it, and will let
	 * it go again. Each has its own number. 0 is a setting, which lasts until it is changed.
	 */
	uint32_t control;
	/*
	 * For a visitor's press, and 0 otherwise. It is the same each time that one thing is done
	 * again: one key, a stick to one side, a touch at one place.
	 */
	uint64_t press_id;
	union {
		struct spi_command spi;
		struct pin_command pin;
		struct scene_name scene;
		enum screen_mode screen;
		struct beam_command beam;
		struct play_command play;
		enum screenshot_kind screenshot;
		bool status_as_json;
		struct stream_command stream;
	};
};

/* Whether a daemon that works may never reply. */
static inline bool command_may_wait_for_ever(const struct command *command)
{
	return command->kind == COMMAND_STREAM && command->stream.which != STREAM_VBLANKS;
}

/* Who is asking decides for how long they have the screen. */
enum command_origin {
	ORIGIN_VISITOR,
	ORIGIN_SCRIPT,
};

/* Where inputs send their commands. Call it from the event loop's thread only. */
struct command_sink {
	/* `source` names the device for the log. Returns 0, or a negative errno with `problem`. */
	int (*take)(void *user, const struct command *command, enum command_origin origin,
		    const char *source, struct problem *problem);
	void *user;
};

/* A command with room for the bytes that it points to. Don't copy one. */
struct parsed_command {
	struct command command;
	uint8_t spi_bytes[COMMAND_SPI_BYTES_MAX];
};

/* Parses one line, which it cuts up. Returns 1, 0 for a blank line or comment, or -EINVAL. */
int command_parse(char *line, struct parsed_command *parsed, struct problem *problem);

/* Cuts a byte order mark, a comment and outer white space from a line. Returns the new start. */
char *command_strip(char *line);

/* The kind of a stripped line's verb, or -1. `arguments` gets the rest of the line, unchecked. */
int command_kind_of(const char *stripped, const char **arguments);
