/* Value change dumps (IEEE 1364): declarations, then times and the values that change at each. */
#include "beamctl/capture/read/reader.h"

#include <endian.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

enum {
	TARGETS = 1024, /* so many more than the channels that most look-ups miss at once */
	TIME_DIGITS_MAX = 18,
	WIDTH_MAX = TEXT_LINE_MAX,
};

/* Signals that are one net share a code, so a value may go to several places in the levels. */
struct target {
	uint64_t key;
	uint64_t places; /* a bit at each place's lowest channel; 0 in a free slot */
	uint64_t value_mask;
};

struct vcd {
	struct reader *reader;
	struct text_input *text;
	char scope[SIGNAL_NAME_MAX + 1]; /* "tb.dut." */
	size_t scope_ends[SIGNAL_NAME_MAX + 1];
	int depth;
	double sample_period; /* from sigrok's comment */
	uint64_t last_key;    /* the greatest that was declared */
	struct change now;
	uint64_t defined; /* the channels that have been 0 or 1 */
	bool has_time, in_comment;
	struct target targets[TARGETS];
};

static bool is_space(char c)
{
	return (unsigned char)c <= ' ';
}

/* Exact for codes of up to nine characters; a simulator needs three for a million signals. */
static const char *read_code(const char *at, uint64_t *key)
{
	for (*key = 0; !is_space(*at); at++)
		*key = *key * 127 + (unsigned char)*at;
	return at;
}

/* The header is not in a hurry, so it is read a word at a time. A word lasts until the next. */
static int next_word(struct text_input *text, char **word)
{
	int more;

	while ((more = text_input_more(text)) > 0 && is_space(*text->at))
		text->line += *text->at++ == '\n';
	if (more == 0)
		problem_set(text->problem, 0, "it is cut short in its list of signals");
	if (more <= 0)
		return -EINVAL;
	for (*word = text->at; !is_space(*text->at);)
		text->at++;
	text->line += *text->at == '\n';
	*text->at++ = '\0';
	return 0;
}

/* The words up to $end, with a space after each, as far as they fit. */
static int read_section(struct text_input *text, char *words, size_t size)
{
	char *word;
	int error;

	words[0] = '\0';
	while ((error = next_word(text, &word)) == 0 && strcmp(word, "$end") != 0)
		snprintf(words + strlen(words), size - strlen(words), "%s ", word);
	text_make_printable(words);
	return error;
}

static int set_timescale(struct reader *reader, char *words)
{
	static const char *const units[] = {"s", "ms", "us", "ns", "ps", "fs"};
	char *unit;
	double count = strtod(words, &unit);
	int thousands = text_find_name(text_trim(unit), units, COUNT_OF(units));

	if (thousands < 0 || !(count >= 1e-6 && count <= 1e9))
		return problem_set(reader->problem, -EINVAL, "'%.40s' is not a timescale like 1 ns",
				   words);
	reader->tick = count * pow(1000, -thousands);
	return 0;
}

static int enter_scope(struct vcd *vcd, char *words)
{
	const char *name = text_trim(words + strcspn(words, " "));
	size_t end = strlen(vcd->scope);

	if (end + strlen(name) >= SIGNAL_NAME_MAX)
		return problem_set(vcd->reader->problem, -E2BIG,
				   "a scope's name is longer than %d bytes", SIGNAL_NAME_MAX);
	vcd->scope_ends[vcd->depth++] = end;
	snprintf(vcd->scope + end, sizeof(vcd->scope) - end, "%s.", name);
	return 0;
}

/* "wire 8 # uo_out [7:0]". The range may be one index, may touch the name, or may be missing. */
static int add_variable(struct vcd *vcd, char *words)
{
	const char *type = strsep(&words, " "), *width = strsep(&words, " ");
	const char *code = strsep(&words, " ");
	long long bits;

	if (!words || !text_to_integer(width, 0, WIDTH_MAX, &bits))
		return problem_set(vcd->reader->problem, -EINVAL,
				   "a $var near line %lu lacks its type, width, code or name",
				   vcd->text->line);

	struct signal signal = {.depth = vcd->depth, .width = (int)bits};
	read_code(code, &signal.key);
	vcd->last_key = u64_max(vcd->last_key, signal.key);
	if (bits == 0 || strncmp(type, "real", 4) == 0 || strcmp(type, "string") == 0 ||
	    strcmp(type, "parameter") == 0)
		return 0;

	char *range = strrchr(words, '[');
	if (range && (bits == 1 || strchr(range, ':'))) {
		long left = strtol(range + 1, NULL, 10);
		long right = strchr(range, ':') ? strtol(strchr(range, ':') + 1, NULL, 10) : left;

		signal.indexed = true;
		signal.ascending = left < right;
		signal.low_index = right >= 0 && right <= WIDTH_MAX ? (int)right : 0;
		*range = '\0';
	}
	return reader_add_signal(vcd->reader, signal, vcd->scope,
				 text_trim(words + (*words == '\\')));
}

static int read_header(struct vcd *vcd)
{
	char keyword[20] = "", words[2 * SIGNAL_NAME_MAX], *word;
	int error = 0;

	while (error == 0 && strcmp(keyword, "$enddefinitions") != 0) {
		if ((error = next_word(vcd->text, &word)) < 0 || *word != '$')
			continue;
		snprintf(keyword, sizeof(keyword), "%s", word);
		if ((error = read_section(vcd->text, words, sizeof(words))) < 0)
			break;
		if (strcmp(keyword, "$timescale") == 0)
			error = set_timescale(vcd->reader, words);
		else if (strncmp(words, "Acquisition with", 16) == 0 && strstr(words, " at "))
			vcd->sample_period = sigrok_sample_period(strstr(words, " at ") + 4);
		else if (strcmp(keyword, "$scope") == 0)
			error = enter_scope(vcd, words);
		else if (strcmp(keyword, "$upscope") == 0 && vcd->depth > 0)
			vcd->scope[vcd->scope_ends[--vcd->depth]] = '\0';
		else if (strcmp(keyword, "$var") == 0)
			error = add_variable(vcd, words);
	}
	return error;
}

/* Returns the key's slot, or the free one where it would go. */
static struct target *find_target(struct vcd *vcd, uint64_t key)
{
	size_t slot = key % TARGETS;

	while (vcd->targets[slot].places && vcd->targets[slot].key != key)
		slot = (slot + 1) % TARGETS;
	return &vcd->targets[slot];
}

static void add_target(struct vcd *vcd, const struct signal *signal)
{
	struct target *target = find_target(vcd, signal->key);

	target->key = signal->key;
	target->places |= UINT64_C(1) << signal->channel;
	target->value_mask = UINT64_MAX >> (CHANNELS_MAX - signal->width);
}

/* VHDL's simulators add u, w and - (unknown), and l and h (weak). */
enum {
	HIGH = 1,
	UNKNOWN = 2,
	DIGIT = 4
};
static const uint8_t digits[256] = {
	['0'] = DIGIT,           ['l'] = DIGIT,           ['L'] = DIGIT,
	['1'] = DIGIT | HIGH,    ['h'] = DIGIT | HIGH,    ['H'] = DIGIT | HIGH,
	['x'] = DIGIT | UNKNOWN, ['X'] = DIGIT | UNKNOWN, ['z'] = DIGIT | UNKNOWN,
	['Z'] = DIGIT | UNKNOWN, ['u'] = DIGIT | UNKNOWN, ['U'] = DIGIT | UNKNOWN,
	['w'] = DIGIT | UNKNOWN, ['W'] = DIGIT | UNKNOWN, ['-'] = DIGIT | UNKNOWN,
};

/* Each of these three returns where the next word may start, or NULL if this one is wrong. */
static const char *take_value(struct vcd *vcd, const char *at)
{
	uint64_t value = 0, unknown = 0, key;
	bool is_vector = (*at | 0x20) == 'b';
	const char *first = at += is_vector;
	unsigned digit;

	while ((digit = digits[(unsigned char)*at]) && (is_vector || at == first)) {
		value = value << 1 | (digit & HIGH);
		unknown = unknown << 1 | (digit >> 1 & 1);
		at++;
	}
	if (at == first || (is_vector && !is_space(*at)))
		return NULL;
	while (*at == ' ' || *at == '\t')
		at++;
	if (is_space(*at))
		return NULL;
	at = read_code(at, &key);

	const struct target *target = find_target(vcd, key);
	if (!target->places)
		return key <= vcd->last_key ? at : NULL;

	uint64_t mask = target->value_mask * target->places;
	vcd->now.levels = (vcd->now.levels & ~mask) | (value & target->value_mask) * target->places;
	if (!unknown)
		vcd->defined |= mask;
	if (digits[(unsigned char)*first] & UNKNOWN)
		unknown = UINT64_MAX; /* A leading x stands for all the bits above it too. */
	vcd->reader->unknown |= vcd->defined & (unknown & target->value_mask) * target->places;
	return at;
}

/* Times are most of a dump's bytes, so their first eight digits are converted together. */
static const char *take_time(const char *at, int64_t *time)
{
	const uint64_t ones = UINT64_MAX / 255;
	const char *first = at;
	uint64_t value = 0, eight;

	memcpy(&eight, at, sizeof(eight));
	eight = le64toh(eight) ^ ones * '0';
	if (!((eight | (eight + ones * 6)) & ones * 0xf0)) {
		eight = (eight * 10 + (eight >> 8)) & UINT64_C(0x00ff00ff00ff00ff);
		eight = (eight * 100 + (eight >> 16)) & UINT64_C(0x0000ffff0000ffff);
		value = (uint32_t)(eight * 10000 + (eight >> 32));
		at += sizeof(eight);
	}
	for (; *at >= '0' && *at <= '9'; at++)
		value = value * 10 + (uint64_t)(*at - '0');
	*time = (int64_t)value;
	return at > first && at - first <= TIME_DIGITS_MAX && is_space(*at) ? at : NULL;
}

/* $dumpvars and its like only group values. Real numbers and strings are no pins. */
static const char *skip_other(struct vcd *vcd, const char *at)
{
	const char *word = at;
	uint64_t ignored;

	at = read_code(at, &ignored);
	if (vcd->in_comment || *word == '$') {
		vcd->in_comment = vcd->in_comment ? strncmp(word, "$end", 4) != 0
						  : strncmp(word, "$comment", 8) == 0;
		return at;
	}
	if (!strchr("rRsS", *word) || *at != ' ')
		return NULL;
	return read_code(at + 1, &ignored);
}

static int refuse_word(const struct text_input *text, const char *word)
{
	return problem_set(text->problem, -EILSEQ, "line %lu: '%.*s' is %s", text->line,
			   int_min((int)strcspn(word, "\r\n"), 40), word,
			   *word == '#' ? "not a time after the last one, of 18 digits at most"
					: "not a time or a value");
}

/* A time's levels are known when the next time comes. */
static int read_block(struct vcd *vcd, struct text_input *text)
{
	for (const char *at = text->at, *end = text->end, *next; at < end; at = next + 1) {
		int64_t time;
		int error;

		if (is_space(*at)) {
			next = at;
		} else if (*at == '#' && !vcd->in_comment) {
			if (!(next = take_time(at + 1, &time)) || time < vcd->now.time)
				return refuse_word(text, at);
			if (vcd->has_time && time > vcd->now.time &&
			    (error = reader_advance(vcd->reader, vcd->now)) < 0)
				return error;
			vcd->now.time = time;
			vcd->has_time = true;
		} else if (!vcd->in_comment &&
			   (digits[(unsigned char)*at] || (*at | 0x20) == 'b')) {
			next = take_value(vcd, at);
		} else {
			next = skip_other(vcd, at);
		}
		if (!next)
			return refuse_word(text, at);
		text->line += *next == '\n';
	}
	text->at = text->end;
	return 0;
}

int vcd_read(struct reader *reader, struct text_input *text)
{
	struct vcd vcd = {.reader = reader, .text = text};
	int error;

	reader->format = "VCD";
	text->line = 1;
	if ((error = read_header(&vcd)) < 0 || (error = reader->select(reader->user)) < 0)
		return error;
	reader->sample_ticks = reader->tick > 0 ? vcd.sample_period / reader->tick : 0;
	for (int i = 0; i < reader->signal_count; i++)
		if (reader->signals[i].channel != NO_CHANNEL)
			add_target(&vcd, &reader->signals[i]);
	while (error == 0 && (error = text_input_more(text)) > 0)
		error = read_block(&vcd, text);
	/* A file that is cut in a line still lasts until its last time. */
	reader->last.time = vcd.now.time;
	return error == 0 && vcd.has_time ? reader_advance(reader, vcd.now) : error;
}
