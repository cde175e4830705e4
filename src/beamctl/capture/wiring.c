#include "beamctl/capture/wiring.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"

enum {
	SPELLING_MAX = 40,
	OPTION_MAX = 8192,
	NUMBERS = 100,        /* that may end a wire's name */
	NAMED_WIDTH_MAX = 24, /* a wider bus is no set of pins */
	UNNAMED_WIDTH_MAX = 16,
};

const char *const wire_names[WIRES] = {
	"red0",   "red1",   "green0",   "green1",   "blue0",    "blue1",
	"hsync",  "vsync",  "pov_sclk", "pov_mosi", "pov_ss_n", "debug",
	"inc_px", "inc_py", "reg_sclk", "reg_mosi", "reg_ss_n", "rst_n",
};

enum shape {
	ONE_WIRE,
	LEVEL,      /* of one colour: its top two bits count, and a single bit stands for both */
	RED_FIRST,  /* a third of the bus each for red, green and blue, from the top */
	BLUE_FIRST, /* the other way round */
	COLOUR,     /* one of those two */
	PORT,       /* eight pins, of which `count` from bit `skip` on are these wires */
	OUTPUTS,    /* a Tiny Tapeout design's, in an order that only their behaviour tells */
};

/* What a name means. The spellings are as plain_name() leaves them. */
static const struct meaning {
	const char *spellings;
	enum shape shape;
	enum wire wire;
	int skip, count;
} meanings[] = {
	{" hsync hs horizontalsync ", ONE_WIRE, WIRE_HSYNC, 0, 1},
	{" vsync vs verticalsync ", ONE_WIRE, WIRE_VSYNC, 0, 1},
	{" rrggbb ", RED_FIRST, WIRE_RED0, 0, COLOUR_WIRES},
	{" bbggrr bgr ", BLUE_FIRST, WIRE_RED0, 0, COLOUR_WIRES},
	{" red r rr ", LEVEL, WIRE_RED0, 0, 2},
	{" green g gg grn ", LEVEL, WIRE_GREEN0, 0, 2},
	{" blue b bb blu ", LEVEL, WIRE_BLUE0, 0, 2},
	{" rgb colour color ", COLOUR, WIRE_RED0, 0, COLOUR_WIRES},
	{" uiin ", PORT, WIRE_POV_SCLK, 0, 6},
	{" uioin ", PORT, WIRE_REG_SCLK, 2, 3},
	{" povsclk sclk sck ", ONE_WIRE, WIRE_POV_SCLK, 0, 1},
	{" povmosi mosi ", ONE_WIRE, WIRE_POV_MOSI, 0, 1},
	{" povss ss cs ", ONE_WIRE, WIRE_POV_SS_N, 0, 1},
	{" debug ", ONE_WIRE, WIRE_DEBUG, 0, 1},
	{" incpx ", ONE_WIRE, WIRE_INC_PX, 0, 1},
	{" incpy ", ONE_WIRE, WIRE_INC_PY, 0, 1},
	{" regsclk ", ONE_WIRE, WIRE_REG_SCLK, 0, 1},
	{" regmosi ", ONE_WIRE, WIRE_REG_MOSI, 0, 1},
	{" regss ", ONE_WIRE, WIRE_REG_SS_N, 0, 1},
	{" rstn resetn ", ONE_WIRE, WIRE_RST_N, 0, 1},
	{" uo uoout ", OUTPUTS, WIRES, 0, 0},
};

/* A bus, whether it was dumped whole or wire by wire. */
struct bus {
	int width;
	int channel[CHANNELS_MAX]; /* least significant first */
};

struct plain_name {
	char text[SPELLING_MAX];
	int number; /* that ended the name, or -1 */
};

/* What a signal's name says of it. */
struct guess {
	const struct meaning *meaning; /* may be NULL */
	int number, depth;
};

/* "o_VGA_Red1" is "red" and 1: letters alone, without the words that only say "this is a pin". */
static struct plain_name plain_name(const char *name)
{
	static const char *const fillers[] = {"i", "o", "io", "out", "vga", "spi", "pin", "pad"};
	struct plain_name plain = {.number = -1};
	char copy[SPELLING_MAX], *rest, *end = plain.text;

	snprintf(copy, sizeof(copy), "%s", strrchr(name, '.') ? strrchr(name, '.') + 1 : name);
	for (char *word = strtok_r(copy, "_- []()/!~#", &rest); word;
	     word = strtok_r(NULL, "_- []()/!~#", &rest)) {
		if (text_find_name(word, fillers, COUNT_OF(fillers)) >= 0)
			continue;
		for (word += strncasecmp(word, "vga", 3) == 0 ? 3 : 0; *word; word++)
			*end++ = (char)tolower((unsigned char)*word);
	}
	while (end > plain.text && isdigit((unsigned char)end[-1]))
		end--;
	if (*end && strlen(end) <= 2)
		plain.number = (int)strtol(end, NULL, 10);
	if (plain.number >= 0)
		*end = '\0';
	return plain;
}

/* A final n, for "active low", is the name's own affair: the polarity is measured. */
static bool is_spelled(const char *spellings, const char *name)
{
	char word[SPELLING_MAX + 2];
	int length = snprintf(word, sizeof(word), " %s ", name);

	if (strstr(spellings, word))
		return true;
	if (length < 5 || word[length - 2] != 'n')
		return false;
	memcpy(word + length - 2, " ", 2);
	return strstr(spellings, word);
}

static int depth_of(const struct signal *signal)
{
	int depth = *signal->scope != '\0';

	for (const char *dot = signal->scope; (dot = strchr(dot, '.')); dot++)
		depth++;
	return depth;
}

static struct guess guess_from(const char *name)
{
	struct plain_name plain = plain_name(name);
	struct guess guess = {.number = plain.number};

	for (size_t i = 0; i < COUNT_OF(meanings); i++)
		if (is_spelled(meanings[i].spellings, plain.text))
			guess.meaning = &meanings[i];
	return guess;
}

/* Selects a signal, and any other wires of its bus that follow in its scope. */
static struct bus select_bus(struct reader *reader, const struct guess *guesses, int first)
{
	int by_number[NUMBERS + NAMED_WIDTH_MAX];
	struct bus bus = {0};

	memset(by_number, NO_CHANNEL, sizeof(by_number));
	for (int i = first; i < reader->signal_count; i++) {
		struct signal *signal = &reader->signals[i];
		int number = signal->indexed ? signal->low_index : int_max(guesses[i].number, 0);

		if (guesses[i].meaning != guesses[first].meaning || number >= NUMBERS ||
		    strcmp(signal->scope, reader->signals[first].scope) != 0 ||
		    (i > first && (signal->width > 1 || reader->signals[first].width > 1)) ||
		    by_number[number] != NO_CHANNEL || !reader_select(reader, signal))
			continue;
		for (int bit = 0; bit < signal->width; bit++)
			by_number[number + bit] = signal->channel + bit;
	}
	for (size_t number = 0; number < COUNT_OF(by_number); number++)
		if (by_number[number] != NO_CHANNEL)
			bus.channel[bus.width++] = by_number[number];
	return bus;
}

static void connect(struct wiring *wiring, int wire, int channel)
{
	if (wiring->channel[wire] == NO_CHANNEL)
		wiring->channel[wire] = channel;
}

static void connect_level(struct wiring *wiring, int wire, const int *channels, int width)
{
	connect(wiring, wire, channels[int_max(width - 2, 0)]);
	connect(wiring, wire + 1, channels[width - 1]);
}

/* Returns whether the bus has a width that suits the meaning. */
static bool connect_bus(struct wiring *wiring, const struct meaning *meaning, const struct bus *bus)
{
	int third = bus->width / 3;

	switch (meaning->shape) {
	case ONE_WIRE:
	case PORT:
		if (meaning->shape == ONE_WIRE ? bus->width != 1 : bus->width < meaning->skip + 3)
			return false;
		for (int i = 0; i < meaning->count && meaning->skip + i < bus->width; i++)
			connect(wiring, (int)meaning->wire + i, bus->channel[meaning->skip + i]);
		return true;
	case OUTPUTS:
		return true;
	case LEVEL:
		if (bus->width > 0)
			connect_level(wiring, meaning->wire, bus->channel, bus->width);
		return bus->width > 0;
	default:
		if (third == 0 || bus->width % 3 != 0)
			return false;
		if (meaning->shape == COLOUR && !wiring_has_colour(wiring))
			wiring->order = ORDER_OPEN;
		for (int i = 0; i < 3; i++)
			connect_level(wiring, 2 * (meaning->shape == RED_FIRST ? 2 - i : i),
				      bus->channel + i * third, third);
		return true;
	}
}

/* Any outer scopes may be left out. */
static bool answers_to(const struct signal *signal, int bit, const char *wanted)
{
	struct signal_name name = signal_name(signal, bit);
	size_t length = strlen(name.text), extra = length - strlen(wanted);

	return extra <= length && strcasecmp(name.text + extra, wanted) == 0 &&
	       (extra == 0 || name.text[extra - 1] == '.');
}

/* A whole signal, or one bit of it. */
static bool select_named(struct reader *reader, const char *wanted, struct bus *bus)
{
	struct signal *best = NULL;
	int best_bit = -1;

	for (int i = 0; i < reader->signal_count; i++) {
		struct signal *signal = &reader->signals[i];
		int bits = strchr(wanted, '[') && signal->width <= CHANNELS_MAX ? signal->width : 0;

		for (int bit = -1; bit < bits; bit++)
			if (answers_to(signal, bit, wanted) &&
			    (!best || depth_of(signal) < depth_of(best))) {
				best = signal;
				best_bit = bit;
			}
	}
	if (!best || !reader_select(reader, best))
		return false;
	bus->width = best_bit < 0 ? best->width : 1;
	for (int i = 0; i < bus->width; i++)
		bus->channel[i] = best->channel + int_max(best_bit, 0) + i;
	return true;
}

static int take_pair(struct wiring *wiring, struct reader *reader, char *pair,
		     struct problem *problem)
{
	const char *key = text_trim(strsep(&pair, "="));
	struct guess guess = guess_from(key);
	struct meaning meaning = guess.meaning ? *guess.meaning : (struct meaning){0};
	struct bus bus;

	if (meaning.shape == LEVEL && (guess.number == 0 || guess.number == 1))
		meaning = (struct meaning){"", ONE_WIRE, meaning.wire + guess.number, 0, 1};
	else if (guess.number >= 0)
		meaning.spellings = NULL;
	if (!pair || !meaning.spellings)
		return problem_set(
			problem, -ENOENT,
			"--pins takes PIN=SIGNAL, where PIN is hsync, vsync, red1, red0, "
			"green1 and so on, not '%.60s'",
			key);
	pair = text_trim(pair);
	if (!select_named(reader, pair, &bus))
		return problem_set(problem, -ENOENT,
				   "it has no signal '%.100s', or that is wider than %d bits", pair,
				   CHANNELS_MAX);
	if (!connect_bus(wiring, &meaning, &bus))
		return problem_set(problem, -ENOENT, "%s can't be %.100s, which has %d bits", key,
				   pair, bus.width);
	return 0;
}

static int take_option(struct wiring *wiring, struct reader *reader, const char *option,
		       struct problem *problem)
{
	char copy[OPTION_MAX], *rest;
	int error = 0;

	if (snprintf(copy, sizeof(copy), "%s", option) >= OPTION_MAX)
		return problem_set(problem, -ENOENT, "--pins is longer than %d bytes", OPTION_MAX);
	for (char *pair = strtok_r(copy, ",", &rest); pair && error == 0;
	     pair = strtok_r(NULL, ",", &rest))
		error = take_pair(wiring, reader, pair, problem);
	return error;
}

bool wiring_has_colour(const struct wiring *wiring)
{
	return wiring_levels(wiring, UINT64_MAX, WIRE_RED0, WIRE_HSYNC) != 0;
}

void wiring_set_order(struct wiring *wiring, enum colour_order order)
{
	for (int bit = 0; bit < 2 && wiring->order != ORDER_KNOWN && order == ORDER_RRGGBB; bit++) {
		int red = wiring->channel[WIRE_RED0 + bit];

		wiring->channel[WIRE_RED0 + bit] = wiring->channel[WIRE_BLUE0 + bit];
		wiring->channel[WIRE_BLUE0 + bit] = red;
	}
}

/* The signals at one depth. Returns whether a Tiny Tapeout design's outputs are among them. */
static bool take_depth(struct wiring *wiring, struct reader *reader, const struct guess *guesses,
		       int depth, bool wants_colour)
{
	bool has_outputs = false;

	for (const struct meaning *meaning = meanings; meaning < meanings + COUNT_OF(meanings);
	     meaning++) {
		int i = 0;

		while (i < reader->signal_count &&
		       (guesses[i].meaning != meaning || guesses[i].depth != depth))
			i++;
		if (i == reader->signal_count || (meaning->wire < WIRE_HSYNC && !wants_colour) ||
		    (meaning->count > 0 && wiring->channel[meaning->wire] != NO_CHANNEL))
			continue;

		struct bus bus = select_bus(reader, guesses, i);
		connect_bus(wiring, meaning, &bus);
		has_outputs |= meaning->shape == OUTPUTS;
	}
	return has_outputs;
}

/*
 * The nearer the top, the likelier a signal is a pin, and below uo_out none is. Returns 1 if there
 * is a uo_out, else 0 or -ENOMEM.
 */
static int take_names(struct wiring *wiring, struct reader *reader, struct problem *problem)
{
	struct guess *guesses = calloc((size_t)reader->signal_count + 1, sizeof(*guesses));
	bool wants_colour = !wiring_has_colour(wiring), has_outputs = false;
	int deepest = 0;

	if (!guesses)
		return problem_set(problem, -ENOMEM, "out of memory");
	for (int i = 0; i < reader->signal_count; i++) {
		if (reader->signals[i].width <= NAMED_WIDTH_MAX)
			guesses[i] = guess_from(reader->signals[i].name);
		guesses[i].depth = depth_of(&reader->signals[i]);
		deepest = int_max(deepest, guesses[i].meaning ? guesses[i].depth : 0);
	}
	for (int depth = 0; depth <= deepest && !has_outputs; depth++)
		has_outputs = take_depth(wiring, reader, guesses, depth, wants_colour);
	free(guesses);
	return has_outputs;
}

/* A simulator lists a net again in each module that it enters. */
static void select_the_rest(struct reader *reader)
{
	for (int i = 0; i < reader->signal_count && reader->channel_count < CHANNELS_MAX; i++) {
		struct signal *signal = &reader->signals[i];
		int first = 0;

		if (signal->width >
		    int_min(UNNAMED_WIDTH_MAX, CHANNELS_MAX - reader->channel_count))
			continue;
		while (reader->signals[first].key != signal->key)
			first++;
		if (first == i)
			reader_select(reader, signal);
	}
}

/* Pins are told by their neighbours, so the channels have to be in the file's order. */
static void renumber_channels(struct wiring *wiring, struct reader *reader)
{
	int renumbered[CHANNELS_MAX] = {0}, next = 0;

	for (int i = 0; i < reader->signal_count; i++) {
		struct signal *signal = &reader->signals[i];

		if (signal->channel == NO_CHANNEL)
			continue;
		for (int bit = 0; bit < signal->width; bit++)
			renumbered[signal->channel + bit] = next++;
		signal->channel = renumbered[signal->channel];
	}
	for (int wire = 0; wire < WIRES; wire++)
		if (wiring->channel[wire] != NO_CHANNEL)
			wiring->channel[wire] = renumbered[wiring->channel[wire]];
}

int wiring_from_names(struct wiring *wiring, struct reader *reader, const char *option,
		      struct problem *problem)
{
	*wiring = (struct wiring){.found = option ? "as given" : "by name"};
	memset(wiring->channel, NO_CHANNEL, sizeof(wiring->channel));

	int error = option ? take_option(wiring, reader, option, problem) : 0;
	int hsync = wiring->channel[WIRE_HSYNC], vsync = wiring->channel[WIRE_VSYNC];
	int has_outputs = error < 0 ? error : take_names(wiring, reader, problem);
	if (has_outputs < 0)
		return has_outputs;

	if (has_outputs && !wiring_has_colour(wiring)) {
		/* A bench's own hsync is a copy, and says nothing of where the colours are. */
		wiring->channel[WIRE_HSYNC] = hsync;
		wiring->channel[WIRE_VSYNC] = vsync;
	} else if (!wiring_has_colour(wiring) || wiring->channel[WIRE_HSYNC] == NO_CHANNEL ||
		   wiring->channel[WIRE_VSYNC] == NO_CHANNEL) {
		select_the_rest(reader);
	}
	renumber_channels(wiring, reader);
	return 0;
}
