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
	NUMBERS = 100,        /* that may end a wire's name */
	NAMED_WIDTH_MAX = 24, /* a wider bus is no set of pins */
	UNNAMED_WIDTH_MAX = 16,
	RANKS = 64, /* two for each depth of scope; deeper ones share the last */
};

const char *const wire_names[WIRES] = {
	"red0",   "red1",   "green0",   "green1",   "blue0",    "blue1",
	"hsync",  "vsync",  "pov_sclk", "pov_mosi", "pov_ss_n", "debug",
	"inc_px", "inc_py", "reg_sclk", "reg_mosi", "reg_ss_n", "rst_n",
};

enum shape {
	WIRES_IN_ROW, /* `count` of them, from the bus's bit `skip` on */
	LEVEL,        /* of one colour: its top two bits count, and a single bit stands for both */
	RED_FIRST,    /* a third of the bus each for red, green and blue, from the top */
	BLUE_FIRST,   /* the other way round */
	COLOUR,       /* one of those two */
};

/* What a name means. The spellings are as read_name() leaves them. */
static const struct meaning {
	const char *spellings;
	enum shape shape;
	enum wire wire;
	int skip, count;
} meanings[] = {
	/* A Tiny Tapeout design's outputs, in an order that only their behaviour tells. */
	{" uo uoout ", WIRES_IN_ROW, WIRE_RED0, 0, 0},
	{" hsync hs horizontalsync ", WIRES_IN_ROW, WIRE_HSYNC, 0, 1},
	{" vsync vs verticalsync ", WIRES_IN_ROW, WIRE_VSYNC, 0, 1},
	{" rrggbb ", RED_FIRST, WIRE_RED0, 0, COLOUR_WIRES},
	{" bbggrr bgr ", BLUE_FIRST, WIRE_RED0, 0, COLOUR_WIRES},
	{" red r rr ", LEVEL, WIRE_RED0, 0, 2},
	{" green g gg grn ", LEVEL, WIRE_GREEN0, 0, 2},
	{" blue b bb blu ", LEVEL, WIRE_BLUE0, 0, 2},
	{" rgb colour color ", COLOUR, WIRE_RED0, 0, COLOUR_WIRES},
	{" uiin ", WIRES_IN_ROW, WIRE_POV_SCLK, 0, 6},
	{" uioin ", WIRES_IN_ROW, WIRE_REG_SCLK, 2, 3},
	{" povsclk sclk sck ", WIRES_IN_ROW, WIRE_POV_SCLK, 0, 1},
	{" povmosi mosi ", WIRES_IN_ROW, WIRE_POV_MOSI, 0, 1},
	{" povss ss cs csb ncs nss ", WIRES_IN_ROW, WIRE_POV_SS_N, 0, 1},
	{" debug ", WIRES_IN_ROW, WIRE_DEBUG, 0, 1},
	{" incpx ", WIRES_IN_ROW, WIRE_INC_PX, 0, 1},
	{" incpy ", WIRES_IN_ROW, WIRE_INC_PY, 0, 1},
	{" regsclk ", WIRES_IN_ROW, WIRE_REG_SCLK, 0, 1},
	{" regmosi ", WIRES_IN_ROW, WIRE_REG_MOSI, 0, 1},
	{" regss ", WIRES_IN_ROW, WIRE_REG_SS_N, 0, 1},
	{" rstn resetn ", WIRES_IN_ROW, WIRE_RST_N, 0, 1},
};

static const struct meaning *const tiny_tapeout_outputs = &meanings[0];

/* A bus, whether it was dumped whole or wire by wire. */
struct bus {
	int width;
	int channel[CHANNELS_MAX]; /* least significant first */
};

/* What a name says of its signal. */
struct name {
	const struct meaning *meaning; /* may be NULL */
	int number;                    /* that ended the name, or -1 */
	bool is_port;                  /* it has a word like "vga" or "out" */
};

static const struct meaning *find_meaning(const char *letters, int length)
{
	char word[SPELLING_MAX + 2];

	snprintf(word, sizeof(word), " %.*s ", length, letters);
	for (size_t i = 0; i < COUNT_OF(meanings); i++)
		if (strcasestr(meanings[i].spellings, word))
			return &meanings[i];
	return NULL;
}

/* "o_VGA_Red1" is "red" and 1: letters alone, without the words that only say "this is a pin". */
static struct name read_name(const char *text)
{
	static const char *const port_words[] = {"o", "io", "out", "vga", "spi", "pin", "pad"};
	static const char separators[] = "_- []()/!~#";
	char copy[SPELLING_MAX], letters[SPELLING_MAX] = "", *rest, *end = letters;
	bool is_port = strcasestr(text, "vga");

	snprintf(copy, sizeof(copy), "%s", strrchr(text, '.') ? strrchr(text, '.') + 1 : text);
	for (char *word = strtok_r(copy, separators, &rest); word;
	     word = strtok_r(NULL, separators, &rest))
		if (text_find_name(word, port_words, COUNT_OF(port_words)) >= 0)
			is_port = true;
		else if (strcasecmp(word, "i") != 0)
			end = stpcpy(end, word + (strncasecmp(word, "vga", 3) == 0 ? 3 : 0));
	for (int i = 0; i < 2 && end > letters && isdigit((unsigned char)end[-1]); i++)
		end--;

	int length = (int)(end - letters);
	struct name name = {find_meaning(letters, length), *end ? (int)strtol(end, NULL, 10) : -1,
			    is_port};

	/* A final n says "active low", which makes no difference: the polarity is measured. */
	if (!name.meaning && length > 2 && tolower((unsigned char)end[-1]) == 'n')
		name.meaning = find_meaning(letters, length - 1);
	return name;
}

/* Selects a signal, and any other wires of its bus that follow in its scope. */
static struct bus select_bus(struct reader *reader, struct signal *first,
			     const struct meaning *meaning)
{
	size_t scope_length = (size_t)(first->name - first->path);
	int by_number[NUMBERS + NAMED_WIDTH_MAX];
	struct bus bus = {0};

	memset(by_number, NO_CHANNEL, sizeof(by_number));
	for (struct signal *signal = first; signal < reader->signals + reader->signal_count;
	     signal++) {
		if (signal->depth != first->depth ||
		    strncmp(signal->path, first->path, scope_length) != 0 ||
		    (signal > first && (signal->width > 1 || first->width > 1)))
			continue;

		struct name name = read_name(signal->name);
		int number = signal->indexed ? signal->low_index : int_max(name.number, 0);

		if (name.meaning == meaning && number < NUMBERS &&
		    by_number[number] == NO_CHANNEL && reader_select(reader, signal))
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

	if (bus->width == 0 || (meaning->count == 1 && bus->width > 1) ||
	    (meaning->shape >= RED_FIRST && bus->width % 3 != 0))
		return false;
	if (meaning->shape == COLOUR && !wiring_has_colour(wiring))
		wiring->red_end = RED_UNKNOWN;
	if (meaning->shape == WIRES_IN_ROW)
		for (int i = 0; i < meaning->count && meaning->skip + i < bus->width; i++)
			connect(wiring, (int)meaning->wire + i, bus->channel[meaning->skip + i]);
	else if (meaning->shape == LEVEL)
		connect_level(wiring, meaning->wire, bus->channel, bus->width);
	else
		for (int i = 0; i < 3; i++)
			connect_level(wiring, 2 * (meaning->shape == RED_FIRST ? 2 - i : i),
				      bus->channel + i * third, third);
	return true;
}

/* Any outer scopes may be left out. */
static bool has_name(const struct signal *signal, int bit, const char *wanted)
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
			if (has_name(signal, bit, wanted) &&
			    (!best || signal->depth < best->depth)) {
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

static int take_pair(struct wiring *wiring, struct reader *reader, char *pair)
{
	const char *key = text_trim(strsep(&pair, "="));
	struct name name = read_name(key);
	struct meaning meaning = name.meaning ? *name.meaning : (struct meaning){0};
	struct bus bus;

	if (meaning.shape == LEVEL && (name.number == 0 || name.number == 1))
		meaning = (struct meaning){"", WIRES_IN_ROW, meaning.wire + name.number, 0, 1};
	else if (name.number >= 0)
		meaning.spellings = NULL;
	if (!pair || !meaning.spellings)
		return problem_set(
			reader->problem, -ENOENT,
			"--pins takes PIN=SIGNAL, where PIN is hsync, vsync, red1, red0, "
			"green1 and so on, not '%.60s'",
			key);
	pair = text_trim(pair);
	if (!select_named(reader, pair, &bus))
		return problem_set(reader->problem, -ENOENT,
				   "it has no signal '%.100s', or that is wider than %d bits", pair,
				   CHANNELS_MAX);
	if (!connect_bus(wiring, &meaning, &bus))
		return problem_set(reader->problem, -ENOENT,
				   "%s can't be %.100s, which has %d bits", key, pair, bus.width);
	return 0;
}

/* The signals that are equally likely to be pins: the first with each meaning, or NULL. */
struct rank {
	struct signal *signals[COUNT_OF(meanings)];
};

/* The nearer the top, the likelier a signal is a pin. At each depth, vga_r comes before r. */
static void rank_signals(struct reader *reader, struct rank ranks[RANKS])
{
	for (int i = 0; i < reader->signal_count; i++) {
		struct signal *signal = &reader->signals[i];
		struct name name = read_name(signal->name);
		struct rank *ports = &ranks[int_min(2 * signal->depth, RANKS - 2)],
			    *all = ports + 1;

		if (!name.meaning || signal->width > NAMED_WIDTH_MAX)
			continue;

		ptrdiff_t meaning = name.meaning - meanings;
		if (name.is_port && !ports->signals[meaning])
			ports->signals[meaning] = all->signals[meaning] = signal;
		else if (!all->signals[meaning])
			all->signals[meaning] = signal;
	}
}

/* A b without an r and a g beside it is something else: a button, or the second channel. */
static bool has_each_colour(const struct wiring *wiring, const struct rank *rank)
{
	for (size_t i = 0; i < COUNT_OF(meanings); i++)
		if (meanings[i].shape == LEVEL && !rank->signals[i] &&
		    !wiring_levels(wiring, UINT64_MAX, meanings[i].wire, meanings[i].wire + 2))
			return false;
	return true;
}

static bool is_wanted(const struct wiring *wiring, const struct rank *rank,
		      const struct meaning *meaning)
{
	if (meaning->shape == WIRES_IN_ROW)
		return meaning == tiny_tapeout_outputs ||
		       wiring->channel[meaning->wire] == NO_CHANNEL;
	if (meaning->shape == LEVEL)
		return has_each_colour(wiring, rank) && !wiring_has_all_colours(wiring);
	return meaning->shape == COLOUR ? !wiring_has_colour(wiring)
					: !wiring_has_all_colours(wiring);
}

/* Returns whether there is a uo_out. Nothing below that is a pin. */
static bool take_names(struct wiring *wiring, struct reader *reader)
{
	struct rank ranks[RANKS] = {0};
	struct wiring given = *wiring;
	bool has_outputs = false;

	rank_signals(reader, ranks);
	for (int rank = 0; rank < RANKS && !(has_outputs && rank % 2 == 0); rank++)
		for (size_t i = 0; i < COUNT_OF(meanings); i++) {
			struct signal *signal = ranks[rank].signals[i];

			if (!signal || !is_wanted(wiring, &ranks[rank], &meanings[i]))
				continue;

			struct bus bus = select_bus(reader, signal, &meanings[i]);
			connect_bus(wiring, &meanings[i], &bus);
			has_outputs |= &meanings[i] == tiny_tapeout_outputs;
		}
	/* Colours are found beside the syncs in uo_out, not beside a bench's copies of them. */
	if (has_outputs && !wiring_has_colour(wiring))
		memcpy(wiring->channel, given.channel, VIDEO_WIRES * sizeof(*given.channel));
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

int wiring_from_names(struct wiring *wiring, struct reader *reader, const char *option)
{
	int error = 0;

	*wiring = (struct wiring){.found = option ? "as given" : "by name"};
	memset(wiring->channel, NO_CHANNEL, sizeof(wiring->channel));
	while (option && *option && error == 0) {
		char pair[SPELLING_MAX + sizeof(struct signal_name)];
		size_t length = strcspn(option, ",");

		snprintf(pair, sizeof(pair), "%.*s", (int)length, option);
		error = take_pair(wiring, reader, pair);
		option += length + strspn(option + length, ", ");
	}

	bool has_outputs = take_names(wiring, reader);
	bool lacks_sync = wiring->channel[WIRE_HSYNC] == NO_CHANNEL ||
			  wiring->channel[WIRE_VSYNC] == NO_CHANNEL;

	if (wiring_has_colour(wiring) ? lacks_sync : !has_outputs)
		select_the_rest(reader);
	renumber_channels(wiring, reader);
	return error;
}
