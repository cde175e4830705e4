#include "beamctl/capture/read/reader.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

enum {
	SIGNALS_AT_ONCE = 1024
};

int reader_add_signal(struct reader *reader, struct signal signal, const char *scope,
		      const char *name)
{
	size_t count = (size_t)reader->signal_count;
	struct signal *signals = reader->signals;

	if (count == SIGNALS_MAX)
		return problem_set(reader->problem, -E2BIG,
				   "it has more than %d signals; dump the top module alone",
				   SIGNALS_MAX);
	if (strlen(scope) + strlen(name) > SIGNAL_NAME_MAX)
		return problem_set(reader->problem, -E2BIG,
				   "a signal's name is longer than %d bytes", SIGNAL_NAME_MAX);
	if (count % SIGNALS_AT_ONCE == 0 &&
	    (signals = reallocarray(signals, count + SIGNALS_AT_ONCE, sizeof(signal))))
		reader->signals = signals;
	if (!signals || asprintf(&signal.path, "%s%s", scope, name) < 0)
		return problem_set(reader->problem, -ENOMEM, "out of memory");
	signal.name = signal.path + strlen(scope);
	signal.channel = NO_CHANNEL;
	text_make_printable(signal.path + strlen(scope));
	signals[reader->signal_count++] = signal;
	return 0;
}

bool reader_select(struct reader *reader, struct signal *signal)
{
	if (signal->channel == NO_CHANNEL &&
	    signal->width <= CHANNELS_MAX - reader->channel_count) {
		signal->channel = reader->channel_count;
		reader->channel_count += signal->width;
	}
	return signal->channel != NO_CHANNEL;
}

/* A file's first bytes say what it is, whatever its name. */
static int read_format(struct reader *reader, struct text_input *text, const char *path)
{
	const char *head = text->at;
	size_t size = (size_t)(text->filled - head);

	if (size == 0)
		return problem_set(reader->problem, -ENODATA, "it is empty");
	if (strncmp(head, "PK\3\4", 4) == 0)
		return sigrok_read(reader, path);
	if (strlen(head) < size)
		return problem_set(reader->problem, -EINVAL,
				   "it is not a VCD, a CSV in UTF-8 or a sigrok .sr file; export "
				   "it as one of those (fst2vcd converts an .fst)");
	if (strchr(head, '\r') && !strchr(head, '\n'))
		return problem_set(reader->problem, -EINVAL,
				   "its lines end in CR alone; end them in LF or CRLF");
	if (head[strspn(head, " \t\r\n")] == '$' || strstr(head, "$end"))
		return vcd_read(reader, text);
	return csv_read(reader, text);
}

int reader_read(struct reader *reader, const char *path)
{
	struct text_input *text;
	int error = text_input_open(path, &text, reader->problem);

	if (error == 0)
		error = read_format(reader, text, strcmp(path, "-") ? path : "/dev/stdin");
	if (error == -EILSEQ && text->unfinished)
		error = problem_set(&reader->cut_short, 0, "it stops in the middle of line %lu",
				    text->line);
	if (text && text->cut_short)
		problem_set(&reader->cut_short, 0, "its packed data stop before their end");
	text_input_close(text);
	return error;
}

void reader_finish(struct reader *reader)
{
	for (int i = 0; i < reader->signal_count; i++)
		free(reader->signals[i].path);
	free(reader->signals);
}

const struct signal *reader_signal_of(const struct reader *reader, int channel)
{
	const struct signal *signal = reader->signals;

	while (signal->channel == NO_CHANNEL || channel < signal->channel ||
	       channel >= signal->channel + signal->width)
		signal++;
	return signal;
}

struct signal_name signal_name(const struct signal *signal, int bit)
{
	struct signal_name name;

	snprintf(name.text, sizeof(name.text),
		 bit >= 0 && (signal->indexed || signal->width > 1) ? "%s[%d]" : "%s", signal->path,
		 signal_index(signal, bit));
	return name;
}
