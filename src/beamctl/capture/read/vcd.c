/* Value change dumps (IEEE 1364): declarations, then times and the values that change at each. */
#include "beamctl/capture/read/formats.h"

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

struct scope {
	struct scope *parent, *older;
	char path[];
};

struct vcd {
	struct text_block text;
	unsigned long line;
	struct scope *scope, *newest_scope;
	int scope_count;
	uint64_t last_key; /* the greatest that was declared */
	struct change now;
	uint64_t sent, defined; /* the levels last handed out; the channels that have been 0 or 1 */
	bool has_targets, has_time, started, in_comment, ended;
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
static int next_word(struct reader *reader, char **word, struct problem *problem)
{
	struct vcd *vcd = reader->state;
	struct text_block *text = &vcd->text;

	for (;; text->at++) {
		if (text->at == text->end) {
			int more = text_input_next(reader->text, text, &reader->cut_short, problem);

			if (more == 0)
				problem_set(problem, 0, "it is cut short in its list of signals");
			if (more <= 0)
				return -EINVAL;
		}
		if (!is_space(*text->at))
			break;
		vcd->line += *text->at == '\n';
	}
	for (*word = text->at; !is_space(*text->at);)
		text->at++;
	vcd->line += *text->at == '\n';
	*text->at++ = '\0';
	return 0;
}

/* The words up to $end, with a space after each, as far as they fit. */
static int read_section(struct reader *reader, char *text, size_t size, struct problem *problem)
{
	char *word;
	int error;

	text[0] = '\0';
	while ((error = next_word(reader, &word, problem)) == 0 && strcmp(word, "$end") != 0) {
		size_t used = strlen(text);

		snprintf(text + used, size - used, "%s ", word);
	}
	text_make_printable(text);
	return error;
}

static int set_timescale(struct reader *reader, char *text, struct problem *problem)
{
	static const char *const units[] = {"s", "ms", "us", "ns", "ps", "fs"};
	char *unit;
	double count = strtod(text, &unit);
	int thousands = text_find_name(text_trim(unit), units, COUNT_OF(units));

	if (thousands < 0 || !(count >= 1e-6 && count <= 1e9))
		return problem_set(problem, -EINVAL, "'%.40s' is not a timescale like 1 ns", text);
	reader->tick = count * pow(1000, -thousands);
	return 0;
}

static int enter_scope(struct vcd *vcd, char *text, struct problem *problem)
{
	const char *outer = vcd->scope ? vcd->scope->path : "";
	const char *name = text_trim(text + strcspn(text, " "));
	size_t size = strlen(outer) + strlen(name) + 2;

	if (size > SIGNAL_NAME_MAX)
		return problem_set(problem, -E2BIG, "a scope's name is longer than %d bytes",
				   SIGNAL_NAME_MAX);

	if (vcd->scope_count++ == SIGNALS_MAX)
		return problem_set(problem, -E2BIG,
				   "it has more than %d scopes; dump the top module alone",
				   SIGNALS_MAX);

	struct scope *scope = malloc(sizeof(*scope) + size);
	if (!scope)
		return problem_set(problem, -ENOMEM, "out of memory");
	scope->parent = vcd->scope;
	scope->older = vcd->newest_scope;
	snprintf(scope->path, size, "%s%s%s", outer, *outer ? "." : "", name);
	vcd->scope = vcd->newest_scope = scope;
	return 0;
}

/* "wire 8 # uo_out [7:0]". The range may be one index, may touch the name, or may be missing. */
static int add_variable(struct reader *reader, char *text, struct problem *problem)
{
	struct vcd *vcd = reader->state;
	const char *type = strsep(&text, " "), *width = strsep(&text, " ");
	const char *code = strsep(&text, " ");
	long long bits;

	if (!text || !text_to_integer(width, 0, WIDTH_MAX, &bits))
		return problem_set(problem, -EINVAL,
				   "a $var near line %lu lacks its type, width, code or name",
				   vcd->line);
	uint64_t key;
	read_code(code, &key);
	vcd->last_key = u64_max(vcd->last_key, key);
	if (bits == 0 || strncmp(type, "real", 4) == 0 || strcmp(type, "string") == 0)
		return 0;

	struct signal signal = {
		.scope = vcd->scope ? vcd->scope->path : "", .width = (int)bits, .key = key};
	char *range = strrchr(text, '[');
	if (range && (bits == 1 || strchr(range, ':'))) {
		long left = strtol(range + 1, NULL, 10);
		long right = strchr(range, ':') ? strtol(strchr(range, ':') + 1, NULL, 10) : left;

		signal.indexed = true;
		signal.ascending = left < right;
		signal.low_index = right >= 0 && right <= WIDTH_MAX ? (int)right : 0;
		*range = '\0';
	}
	return reader_add_signal(reader, signal, text_trim(text + (*text == '\\')), problem);
}

static int read_header(struct reader *reader, struct problem *problem)
{
	struct vcd *vcd = reader->state;
	char keyword[20] = "", text[2 * SIGNAL_NAME_MAX], *word;
	int error = 0;

	while (error == 0 && strcmp(keyword, "$enddefinitions") != 0) {
		if ((error = next_word(reader, &word, problem)) < 0 || *word != '$')
			continue;
		snprintf(keyword, sizeof(keyword), "%s", word);
		if ((error = read_section(reader, text, sizeof(text), problem)) < 0)
			break;
		if (strcmp(keyword, "$timescale") == 0)
			error = set_timescale(reader, text, problem);
		else if (strcmp(keyword, "$scope") == 0)
			error = enter_scope(vcd, text, problem);
		else if (strcmp(keyword, "$upscope") == 0 && vcd->scope)
			vcd->scope = vcd->scope->parent;
		else if (strcmp(keyword, "$var") == 0)
			error = add_variable(reader, text, problem);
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

static void make_targets(struct reader *reader)
{
	for (int i = 0; i < reader->signal_count; i++) {
		const struct signal *signal = &reader->signals[i];

		if (signal->channel == NO_CHANNEL)
			continue;

		struct target *target = find_target(reader->state, signal->key);
		target->key = signal->key;
		target->places |= channel_mask(signal->channel, 1);
		target->value_mask = channel_mask(0, signal->width);
	}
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
static const char *take_value(struct reader *reader, struct vcd *vcd, const char *at)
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
	else /* A leading x stands for all the bits above it too. */
		reader->unknown |=
			vcd->defined & (digits[(unsigned char)*first] & UNKNOWN
						? mask
						: (unknown & target->value_mask) * target->places);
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

static int refuse_word(struct reader *reader, struct vcd *vcd, const char *word,
		       struct problem *problem)
{
	int length = int_min((int)strcspn(word, "\r\n"), 40);

	if (vcd->text.unfinished)
		return problem_set(&reader->cut_short, 0, "it stops in the middle of line %lu",
				   vcd->line);
	return problem_set(problem, -EINVAL, "line %lu: '%.*s' is %s", vcd->line, length, word,
			   *word == '#' ? "not a time after the last one, of 18 digits at most"
					: "not a time or a value");
}

/* A time's levels are known when the next time comes. */
static int read_block(struct reader *reader, struct change *changes, int room,
		      struct problem *problem)
{
	struct vcd *vcd = reader->state;
	const char *at = vcd->text.at, *end = vcd->text.end, *next;
	int count = 0;

	for (; at < end && count < room; at = next + 1) {
		int64_t time;

		if (is_space(*at)) {
			next = at;
		} else if (*at == '#' && !vcd->in_comment) {
			if (!(next = take_time(at + 1, &time)) || time < vcd->now.time)
				break;
			if (vcd->has_time && time > vcd->now.time &&
			    (vcd->now.levels != vcd->sent || !vcd->started)) {
				changes[count++] = vcd->now;
				vcd->sent = vcd->now.levels;
				vcd->started = true;
			}
			vcd->now.time = time;
			vcd->has_time = true;
		} else if (!vcd->in_comment &&
			   (digits[(unsigned char)*at] || (*at | 0x20) == 'b')) {
			next = take_value(reader, vcd, at);
		} else {
			next = skip_other(vcd, at);
		}
		if (!next)
			break;
		vcd->line += *next == '\n';
	}
	if (at < end && count < room) {
		if (refuse_word(reader, vcd, at, problem) < 0)
			return -EINVAL;
		at = end;
	}
	vcd->text.at += at - vcd->text.at;
	return count;
}

static int vcd_read(struct reader *reader, struct change *changes, int room,
		    struct problem *problem)
{
	struct vcd *vcd = reader->state;
	int count = 0;

	if (!vcd->has_targets)
		make_targets(reader);
	vcd->has_targets = true;
	while (count == 0 && !vcd->ended) {
		if (vcd->text.at < vcd->text.end) {
			count = read_block(reader, changes, room, problem);
			continue;
		}

		int more = text_input_next(reader->text, &vcd->text, &reader->cut_short, problem);
		if (more < 0)
			return more;
		vcd->ended = !more;
		if (vcd->ended && vcd->has_time)
			changes[count++] = vcd->now;
	}
	return count;
}

static void vcd_release(void *state)
{
	struct vcd *vcd = state;

	for (struct scope *scope = vcd->newest_scope, *older; scope; scope = older) {
		older = scope->older;
		free(scope);
	}
	free(vcd);
}

int vcd_open(struct reader *reader, struct problem *problem)
{
	struct vcd *vcd = reader->state = calloc(1, sizeof(*vcd));

	if (!vcd)
		return problem_set(problem, -ENOMEM, "out of memory");
	vcd->line = 1;
	reader->format = "VCD";
	reader->read = vcd_read;
	reader->release = vcd_release;
	return read_header(reader, problem);
}
