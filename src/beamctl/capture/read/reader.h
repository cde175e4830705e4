/*
 * A capture file of any format, as a list of signals and a stream of changes.
 *
 * A simulator may dump thousands of signals, so the caller selects those that it wants. Each
 * selected wire is a channel: one bit of a change's levels.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/problem.h"

enum {
	CHANNELS_MAX = 64,
	SIGNALS_MAX = 200000,
	SIGNAL_NAME_MAX = 1000, /* bytes, with its scopes */
	NO_CHANNEL = -1,
};

/* A wire or a bus. */
struct signal {
	const char *scope; /* "tb.dut", or empty */
	char *name;
	int width;
	int low_index;  /* the number of its least significant bit: 2 for [7:2] */
	bool indexed;   /* it was declared with one, even if it is a single wire */
	bool ascending; /* declared as [0:7] */
	int channel;    /* of its least significant bit, once selected */
	uint64_t key;   /* where the format keeps its values */
};

/* The levels from this time on. The first change is the capture's start, and the last its end. */
struct change {
	int64_t time;
	uint64_t levels;
};

struct reader {
	const char *format;
	struct signal *signals;
	int signal_count, channel_count;
	double tick;              /* in seconds; 0 if the file doesn't say */
	double sample_ticks;      /* 0 if it doesn't say that either */
	uint64_t unknown;         /* the channels that have turned x or z, which reads as 0 */
	struct problem cut_short; /* why the stream ended early; empty if it didn't */

	/* For the formats alone. */
	struct text_input *text;
	void *state;
	int (*read)(struct reader *reader, struct change *changes, int room,
		    struct problem *problem);
	void (*release)(void *state);
};

/* Reads the header of `path`, or of standard input for "-". Even on failure, close it. */
int reader_open(struct reader *reader, const char *path, struct problem *problem);
void reader_close(struct reader *reader);

/* Gives all of a signal channels, if enough are left. Call it before the first read. */
bool reader_select(struct reader *reader, struct signal *signal);

/* Returns how many changes it stored, 0 at the end, or a negative errno. `room` is 2 or more. */
static inline int reader_read(struct reader *reader, struct change *changes, int room,
			      struct problem *problem)
{
	return reader->read(reader, changes, room, problem);
}

static inline uint64_t channel_mask(int first, int count)
{
	return UINT64_MAX >> (CHANNELS_MAX - count) << first;
}

/* The number that its declaration gives a bus's bit, counted from the least significant. */
int signal_index(const struct signal *signal, int bit);

/* As --pins takes it: "tb.uo_out[3]", or with a `bit` of -1, "tb.uo_out". */
struct signal_name {
	char text[SIGNAL_NAME_MAX + 16];
};
struct signal_name signal_name(const struct signal *signal, int bit);
struct signal_name channel_name(const struct reader *reader, int channel);
