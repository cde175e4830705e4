/*
 * A capture file of any format, as a list of signals and a stream of changes.
 *
 * A simulator may dump thousands of signals, so the caller selects those that it wants. Each
 * selected wire is a channel: one bit of a change's levels.
 */
#pragma once

#include <stdint.h>

#include "beamctl/capture/read/text_input.h"

enum {
	CHANNELS_MAX = 64,
	SIGNALS_MAX = 200000,
	SIGNAL_NAME_MAX = 1000, /* bytes, with its scopes */
	NO_CHANNEL = -1,
};

/* A wire or a bus. */
struct signal {
	char *path;       /* "tb.dut.rgb" */
	const char *name; /* the end of that, after the scopes */
	int depth;        /* how many scopes those are */
	int width;
	int low_index;  /* the number of its least significant bit: 2 for [7:2] */
	bool indexed;   /* it was declared with one, even if it is a single wire */
	bool ascending; /* declared as [0:7] */
	int channel;    /* of its least significant bit, once selected */
	uint64_t key;   /* where the format keeps its values */
};

/* The levels from this time on. */
struct change {
	int64_t time;
	uint64_t levels;
};

/* Starts as all zero but for the first four. A negative errno from a callback ends the reading. */
struct reader {
	int (*select)(void *user); /* called once, when the signals are known */
	int (*take)(void *user, struct change change);
	void *user;
	struct problem *problem;

	const char *format;
	struct signal *signals;
	int signal_count, channel_count;
	double tick;              /* in seconds; 0 if the file doesn't say */
	double sample_ticks;      /* 0 if it doesn't say that either */
	uint64_t unknown;         /* the channels that have turned x or z, which reads as 0 */
	struct problem cut_short; /* why the stream ended early; empty if it didn't */
	bool started;
	struct change first, last;
};

/* Reads all of `path`, or of standard input for "-". Even on failure, finish the reader. */
int reader_read(struct reader *reader, const char *path);
void reader_finish(struct reader *reader);

/* Gives all of a signal channels, if enough are left. */
bool reader_select(struct reader *reader, struct signal *signal);
const struct signal *reader_signal_of(const struct reader *reader, int channel);

/* The number that its declaration gives a bus's bit, counted from the least significant. */
static inline int signal_index(const struct signal *signal, int bit)
{
	return signal->ascending ? signal->low_index - bit : signal->low_index + bit;
}

/* As --pins takes it: "tb.uo_out[3]", or with a `bit` of -1, "tb.uo_out". */
struct signal_name {
	char text[SIGNAL_NAME_MAX + 16];
};
struct signal_name signal_name(const struct signal *signal, int bit);

/* The rest is for the formats. They return 0, -EILSEQ for a bad line, or another negative errno. */
int vcd_read(struct reader *reader, struct text_input *text);
int csv_read(struct reader *reader, struct text_input *text);
int sigrok_read(struct reader *reader, const char *path);

/* Reads a rate as sigrok writes it, "125.5 MHz", and returns its period in seconds, or 0. */
double sigrok_sample_period(const char *rate);

/* `scope` is empty, or ends in a dot. */
int reader_add_signal(struct reader *reader, struct signal signal, const char *scope,
		      const char *name);

/* Notes that the capture has reached this time, and passes the levels on if they are new. */
static inline int reader_advance(struct reader *reader, struct change change)
{
	bool is_new = !reader->started || change.levels != reader->last.levels;

	if (!reader->started)
		reader->first = change;
	reader->started = true;
	reader->last = change;
	return is_new ? reader->take(reader->user, change) : 0;
}
