/*
 * Tables of levels: sigrok's, with a row a sample or a column of times, and Saleae's, with a row
 * for each transition. The first row of levels shows how the table is laid out.
 */
#include "beamctl/capture/read/formats.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/text.h"

enum {
	COLUMNS_MAX = 256,
	HEADER_LINE_MAX = 8192,
	HEADER_LINES_MAX = 100,
};

static const double picosecond = 1e-12;

struct row {
	int count;
	char *cells[COLUMNS_MAX];
};

struct csv {
	struct text_block text;
	unsigned long line;
	char *waiting; /* the first row of levels, until it is read */
	char separator[2];
	int columns;
	bool has_times, started, ended;
	double ticks_per_unit; /* of the column of times */
	time_t first_second;   /* where times are dates */
	struct change now;
	char last_row[HEADER_LINE_MAX];
};

/* What stands above the levels. */
struct header {
	char labels[HEADER_LINE_MAX];
	char channels[HEADER_LINE_MAX]; /* from sigrok's comment */
	double sample_period;
};

/* Returns 1 and the next line that has a cell in it, 0 at the end, or a negative errno. */
static int next_line(struct reader *reader, char **line, struct problem *problem)
{
	struct csv *csv = reader->state;
	struct text_block *text = &csv->text;

	do {
		if (text->at == text->end) {
			int more = text_input_next(reader->text, text, &reader->cut_short, problem);

			if (more <= 0)
				return more;
		}
		*line = text->at;
		text->at = memchr(text->at, '\n', (size_t)(text->end - text->at));
		*text->at++ = '\0';
		csv->line++;
	} while (!isdigit((unsigned char)**line) && !(*line)[strspn(*line, " \t\r,;\"")]);
	return 1;
}

/* Takes spaces and quotes off each cell, and empty cells off the end. */
static void split(char *line, const char *separator, struct row *row)
{
	for (row->count = 0; line && row->count < COLUMNS_MAX;) {
		char *cell = line + strspn(line, " ");
		char *closing = *cell == '"' ? strchr(++cell, '"') : NULL;

		if (closing) {
			*closing = '\0';
			line = closing + 1;
		}
		strsep(&line, separator);
		row->cells[row->count++] = text_trim(cell);
	}
	while (row->count > 0 && !*row->cells[row->count - 1])
		row->count--;
}

/* Saleae writes X where a channel has no data. */
static bool is_level(const char *cell)
{
	return *cell && strchr("01xX", *cell) && !cell[1];
}

/* Labels may be numbers too, and analogue columns may stand among the levels. */
static bool holds_levels(const struct row *row)
{
	int levels = 0;

	for (int i = 1; i < row->count; i++)
		levels += is_level(row->cells[i]);
	return row->count > 1 && 2 * levels >= row->count - 1;
}

static void read_comment(const char *line, struct header *header)
{
	const char *rate = strcasestr(line, "samplerate:"), *channels = strstr(line, "Channels (");

	if (rate)
		header->sample_period = sigrok_sample_period(strchr(rate, ':') + 1);
	if (channels && strchr(channels, ':'))
		snprintf(header->channels, sizeof(header->channels), "%s",
			 strchr(channels, ':') + 1);
}

static bool is_comment(const char *line)
{
	return *line == ';' || strncmp(line, "META ", 5) == 0;
}

/* Leaves the first row of levels in `first`, cut from a copy, and waiting. */
static int read_header(struct reader *reader, struct header *header, struct row *first,
		       struct problem *problem)
{
	struct csv *csv = reader->state;
	char *line;
	int more, label_count = 0;

	while ((more = next_line(reader, &line, problem)) > 0 && csv->line <= HEADER_LINES_MAX) {
		if (is_comment(line)) {
			read_comment(line, header);
			continue;
		}
		csv->separator[0] = strchr(line, ';')                          ? ';'
				    : strchr(line, ',') && !strchr(line, '\t') ? ','
									       : '\t';
		snprintf(csv->last_row, sizeof(csv->last_row), "%s", line);
		split(csv->last_row, csv->separator, first);
		if (holds_levels(first)) {
			csv->waiting = line;
			return 0;
		}
		/* A title has fewer cells than the labels, and a row of units below them as many.
		 */
		if (first->count != label_count)
			snprintf(header->labels, sizeof(header->labels), "%s", line);
		label_count = first->count;
	}
	if (more == 0 || csv->line > HEADER_LINES_MAX)
		problem_set(
			problem, 0,
			"it is not a VCD or a sigrok .sr file, and as a CSV it has no row of 0s "
			"and 1s in its first %d lines",
			HEADER_LINES_MAX);
	return -EINVAL;
}

/* In seconds, or 0 if the label has none. */
static double unit_of(const char *label)
{
	static const char *const units[][2] = {
		{"[s]", "(s)"},   {"[ms]", "milli"}, {"[us]", "micro"},
		{"[ns]", "nano"}, {"[ps]", "pico"},
	};

	for (int i = 0; i < (int)COUNT_OF(units); i++)
		if (strcasestr(label, units[i][0]) || strcasestr(label, units[i][1]))
			return pow(1000, -i);
	return 0;
}

/*
 * sigrok counts in the largest of ms, us, ns and so on that a sample fills. Release 0.5 starts at
 * one sample and adds a whole number for each, so that at 96 MHz its "10 ns" are 10.4.
 */
static void choose_tick(struct reader *reader, const char *label, const char *first_time,
			double sample_period)
{
	struct csv *csv = reader->state;
	double unit = strchr(first_time, ':') ? 1 : unit_of(label);

	if (sample_period > 0 && !strchr(first_time, '.')) {
		unit = pow(1000, floor(log(sample_period * 1.000001) / log(1000)));
		if (strtod(first_time, NULL) == floor(sample_period * 1.000001 / unit))
			unit = sample_period / strtod(first_time, NULL);
		csv->ticks_per_unit = 1;
		reader->tick = unit;
		reader->sample_ticks = sample_period / unit;
		return;
	}
	if (unit == 0 && strpbrk(first_time, ".,"))
		unit = 1;
	csv->ticks_per_unit = unit > 0 ? unit / picosecond : 1000;
	reader->tick = unit > 0 ? picosecond : 0;
}

static int add_columns(struct reader *reader, struct header *header, const struct row *first,
		       struct problem *problem)
{
	struct csv *csv = reader->state;
	struct row labels, channels;

	split(header->labels, csv->separator, &labels);
	split(header->channels, ",", &channels);
	const char *label = labels.count == first->count ? labels.cells[0] : "";
	csv->columns = first->count;
	csv->has_times = *label ? strcasestr(label, "time") || strcasestr(label, "second") ||
					  strcasestr(label, "sample")
				: first->count == channels.count + 1;
	csv->has_times |= !is_level(first->cells[0]);
	reader->tick = header->sample_period;
	if (csv->has_times)
		choose_tick(reader, label, first->cells[0], header->sample_period);
	else
		reader->sample_ticks = 1;

	int error = 0;
	for (int column = csv->has_times; column < first->count && error == 0; column++) {
		int number = column - csv->has_times;
		char numbered[16];
		const char *name = numbered;

		snprintf(numbered, sizeof(numbered), "D%d", number);
		if (*label && strcmp(labels.cells[column], "logic") != 0)
			name = labels.cells[column];
		else if (number < channels.count)
			name = channels.cells[number];
		if (unit_of(name) > 0 && strcasestr(name, "time"))
			error = problem_set(problem, -EINVAL,
					    "its column '%.60s' has to be the first", name);
		else if (is_level(first->cells[column]))
			error = reader_add_signal(
				reader,
				(struct signal){.scope = "", .width = 1, .key = (uint64_t)column},
				name, problem);
	}
	return error;
}

/* A number, or a date as Saleae can write it: 2024-05-01T09:30:00.000000040+00:00. */
static bool read_time(struct csv *csv, char *cell, int64_t *time)
{
	struct tm date = {0};
	char *rest = strchr(cell, ':') ? strptime(cell, "%Y-%m-%dT%H:%M:", &date) : NULL;
	double value;

	if (strchr(cell, ','))
		*strchr(cell, ',') = '.';
	if (rest) {
		if (!csv->started)
			csv->first_second = timegm(&date);
		value = difftime(timegm(&date), csv->first_second) + strtod(rest, NULL);
	} else if (!text_to_real(cell, -HUGE_VAL, HUGE_VAL, &value)) {
		return false;
	}
	value *= csv->ticks_per_unit;
	if (!(fabs(value) < 1e18))
		return false;
	*time = llround(value);
	return !csv->started || *time >= csv->now.time;
}

static int read_row(struct reader *reader, char *line, struct change *change,
		    struct problem *problem)
{
	struct csv *csv = reader->state;
	struct row row;

	split(line, csv->separator, &row);
	if (row.count != csv->columns || row.count == 0)
		return problem_set(problem, -EINVAL, "line %lu has %d columns, not %d", csv->line,
				   row.count, csv->columns);
	if (csv->has_times && !read_time(csv, row.cells[0], &change->time))
		return problem_set(problem, -EINVAL,
				   "line %lu: '%.40s' is not a time after the last one", csv->line,
				   row.cells[0]);
	change->levels = 0;
	for (int i = 0; i < reader->signal_count; i++) {
		const struct signal *signal = &reader->signals[i];
		const char *cell = row.cells[signal->key];

		if (signal->channel == NO_CHANNEL)
			continue;
		if (!is_level(cell))
			return problem_set(problem, -EINVAL,
					   "line %lu: %.60s is '%.40s', not 0 or 1", csv->line,
					   signal->name, cell);
		change->levels |= (uint64_t)(*cell == '1') << signal->channel;
		reader->unknown |= (uint64_t)(*cell > '1') << signal->channel;
	}
	return 0;
}

/* Returns 1 if the row changes a level, else 0 or a negative errno. */
static int take_row(struct reader *reader, char *line, struct problem *problem)
{
	struct csv *csv = reader->state;
	struct change change = {csv->now.time + csv->started, csv->now.levels};

	/* Most samples repeat the one before. */
	if (csv->has_times || !csv->started || strcmp(line, csv->last_row) != 0) {
		memccpy(csv->last_row, line, '\0', sizeof(csv->last_row) - 1);

		int error = read_row(reader, line, &change, problem);
		if (error < 0 && csv->text.unfinished)
			return problem_set(&reader->cut_short, 0,
					   "it stops in the middle of line %lu", csv->line);
		if (error < 0)
			return error;
	}

	bool changed = !csv->started || change.levels != csv->now.levels;
	csv->now = change;
	csv->started = true;
	return changed;
}

static int csv_read(struct reader *reader, struct change *changes, int room,
		    struct problem *problem)
{
	struct csv *csv = reader->state;
	int count = 0;

	while (count < room && !csv->ended) {
		char *line = csv->waiting;
		int result = line ? 1 : next_line(reader, &line, problem);

		csv->waiting = NULL;
		csv->ended = result == 0;
		if (result > 0)
			result = is_comment(line) ? 0 : take_row(reader, line, problem);
		if (result < 0)
			return result;
		/* The last sample lasts as long as the others. */
		if (csv->ended && !csv->has_times)
			csv->now.time++;
		if (result > 0 || csv->ended)
			changes[count++] = csv->now;
	}
	return count;
}

int csv_open(struct reader *reader, struct problem *problem)
{
	struct header header = {0};
	struct row first = {0};

	if (!(reader->state = calloc(1, sizeof(struct csv))))
		return problem_set(problem, -ENOMEM, "out of memory");
	reader->format = "CSV";
	reader->read = csv_read;
	reader->release = free;

	int error = read_header(reader, &header, &first, problem);
	return error < 0 ? error : add_columns(reader, &header, &first, problem);
}
