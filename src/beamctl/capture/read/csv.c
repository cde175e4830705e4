/*
 * Tables of levels: sigrok's, with a row a sample or a column of times, and Saleae's, with a row
 * for each transition. The first row of levels shows how the table is laid out.
 */
#include "beamctl/capture/read/reader.h"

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
	struct reader *reader;
	struct text_input *text;
	char separator[2];

	/* What stands above the levels. */
	char labels[HEADER_LINE_MAX];
	char channels[HEADER_LINE_MAX]; /* from sigrok's comment */
	double sample_period;

	int columns;
	bool has_times;
	double ticks_per_unit; /* of the column of times */
	time_t first_second;   /* where times are dates */
	char last_row[HEADER_LINE_MAX];
};

static void read_comment(struct csv *csv, const char *line)
{
	const char *rate = strcasestr(line, "samplerate:"), *channels = strstr(line, "Channels (");

	if (rate)
		csv->sample_period = sigrok_sample_period(strchr(rate, ':') + 1);
	if (channels && strchr(channels, ':'))
		snprintf(csv->channels, sizeof(csv->channels), "%s", strchr(channels, ':') + 1);
}

/* Returns 1 and the next line that has a cell in it, 0 at the end, or a negative errno. */
static int next_line(struct csv *csv, char **line)
{
	struct text_input *text = csv->text;
	int more;

	while ((more = text_input_more(text)) > 0) {
		*line = text->at;
		text->at = memchr(text->at, '\n', (size_t)(text->end - text->at));
		*text->at++ = '\0';
		text->line++;
		if (isdigit((unsigned char)**line))
			break;
		if (**line == ';' || strncmp(*line, "META ", 5) == 0)
			read_comment(csv, *line);
		else if ((*line)[strspn(*line, " \t\r,;\"")])
			break;
	}
	return more;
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

/* Stops at the first `line` of levels, and cuts a copy of it into `first`. */
static int read_header(struct csv *csv, char **line, struct row *first)
{
	int more, label_count = 0;

	while ((more = next_line(csv, line)) > 0 && csv->text->line <= HEADER_LINES_MAX) {
		csv->separator[0] = strchr(*line, ';') ? ';' : strchr(*line, '\t') ? '\t' : ',';
		snprintf(csv->last_row, sizeof(csv->last_row), "%s", *line);
		split(csv->last_row, csv->separator, first);
		if (holds_levels(first))
			return 0;
		/* A title has fewer cells than the labels, and a row of units as many. */
		if (first->count != label_count)
			snprintf(csv->labels, sizeof(csv->labels), "%s", *line);
		label_count = first->count;
	}
	if (more >= 0)
		problem_set(
			csv->reader->problem, 0,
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
static void choose_tick(struct csv *csv, const char *label, const char *first_time)
{
	struct reader *reader = csv->reader;
	double sample_period = csv->sample_period;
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

static int add_columns(struct csv *csv, const struct row *first)
{
	struct reader *reader = csv->reader;
	struct row labels, channels;

	split(csv->labels, csv->separator, &labels);
	split(csv->channels, ",", &channels);
	const char *label = labels.count == first->count ? labels.cells[0] : "";
	csv->columns = first->count;
	csv->has_times = *label ? strcasestr(label, "time") || strcasestr(label, "second") ||
					  strcasestr(label, "sample")
				: first->count == channels.count + 1;
	csv->has_times |= !is_level(first->cells[0]);
	reader->tick = csv->sample_period;
	if (csv->has_times)
		choose_tick(csv, label, first->cells[0]);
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
			error = problem_set(reader->problem, -EINVAL,
					    "its column '%.60s' has to be the first", name);
		else if (is_level(first->cells[column]))
			error = reader_add_signal(
				reader, (struct signal){.width = 1, .key = (uint64_t)column}, "",
				name);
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
		if (!csv->reader->started)
			csv->first_second = timegm(&date);
		value = difftime(timegm(&date), csv->first_second) + strtod(rest, NULL);
	} else if (!text_to_real(cell, -HUGE_VAL, HUGE_VAL, &value)) {
		return false;
	}
	value *= csv->ticks_per_unit;
	if (!(fabs(value) < 1e18))
		return false;
	*time = llround(value);
	return !csv->reader->started || *time >= csv->reader->last.time;
}

static int take_row(struct csv *csv, char *line)
{
	struct reader *reader = csv->reader;
	unsigned long number = csv->text->line;
	struct change change = {.time = reader->last.time};
	struct row row;

	split(line, csv->separator, &row);
	if (row.count != csv->columns || row.count == 0)
		return problem_set(reader->problem, -EILSEQ, "line %lu has %d columns, not %d",
				   number, row.count, csv->columns);
	if (csv->has_times && !read_time(csv, row.cells[0], &change.time))
		return problem_set(reader->problem, -EILSEQ,
				   "line %lu: '%.40s' is not a time after the last one", number,
				   row.cells[0]);
	for (int i = 0; i < reader->signal_count; i++) {
		const struct signal *signal = &reader->signals[i];
		const char *cell = row.cells[signal->key];

		if (signal->channel == NO_CHANNEL)
			continue;
		if (!is_level(cell))
			return problem_set(reader->problem, -EILSEQ,
					   "line %lu: %.60s is '%.40s', not 0 or 1", number,
					   signal->name, cell);
		change.levels |= (uint64_t)(*cell == '1') << signal->channel;
		reader->unknown |= (uint64_t)(*cell > '1') << signal->channel;
	}
	return reader_advance(reader, change);
}

int csv_read(struct reader *reader, struct text_input *text)
{
	struct csv csv = {.reader = reader, .text = text};
	struct row first;
	char *line;
	int error;

	reader->format = "CSV";
	if ((error = read_header(&csv, &line, &first)) < 0 ||
	    (error = add_columns(&csv, &first)) < 0 || (error = reader->select(reader->user)) < 0)
		return error;
	do {
		/* Most samples repeat the one before. */
		if (!reader->started || strcmp(line, csv.last_row) != 0) {
			memccpy(csv.last_row, line, '\0', sizeof(csv.last_row) - 1);
			if ((error = take_row(&csv, line)) < 0)
				return error;
		}
		reader->last.time += !csv.has_times;
	} while ((error = next_line(&csv, &line)) > 0);
	return error;
}
