#include "beamctl/capture/read/formats.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

int reader_add_signal(struct reader *reader, struct signal signal, const char *name,
		      struct problem *problem)
{
	enum {
		GROWTH = 1024
	};

	if (reader->signal_count == SIGNALS_MAX)
		return problem_set(problem, -E2BIG,
				   "it has more than %d signals; dump the top module alone",
				   SIGNALS_MAX);
	if (strlen(signal.scope) + strlen(name) > SIGNAL_NAME_MAX)
		return problem_set(problem, -E2BIG, "a signal's name is longer than %d bytes",
				   SIGNAL_NAME_MAX);
	if (reader->signal_count % GROWTH == 0) {
		struct signal *more = reallocarray(
			reader->signals, (size_t)reader->signal_count + GROWTH, sizeof(signal));

		if (!more)
			return problem_set(problem, -ENOMEM, "out of memory");
		reader->signals = more;
	}
	signal.channel = NO_CHANNEL;
	signal.name = strdup(name);
	if (!signal.name)
		return problem_set(problem, -ENOMEM, "out of memory");
	text_make_printable(signal.name);
	reader->signals[reader->signal_count++] = signal;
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
int reader_open(struct reader *reader, const char *path, struct problem *problem)
{
	*reader = (struct reader){0};
	int error = text_input_open(path, &reader->text, problem);
	if (error < 0)
		return error;

	size_t size;
	const char *head = text_input_head(reader->text, &size);
	if (size == 0)
		return problem_set(problem, -ENODATA, "it is empty");
	if (size >= 4 && memcmp(head, "PK\3\4", 4) == 0)
		return sigrok_open(reader, strcmp(path, "-") == 0 ? "/dev/stdin" : path, problem);
	if (memchr(head, '\0', size))
		return problem_set(problem, -EINVAL,
				   "it is not a VCD, a CSV in UTF-8 or a sigrok .sr file; export "
				   "it as one of those (fst2vcd converts an .fst)");
	if (strchr(head, '\r') && !strchr(head, '\n'))
		return problem_set(problem, -EINVAL,
				   "its lines end in CR alone; end them in LF or CRLF");
	if (head[strspn(head, " \t\r\n")] == '$' || memmem(head, size, "$end", 4))
		return vcd_open(reader, problem);
	return csv_open(reader, problem);
}

void reader_close(struct reader *reader)
{
	if (reader->state)
		reader->release(reader->state);
	for (int i = 0; i < reader->signal_count; i++)
		free(reader->signals[i].name);
	free(reader->signals);
	text_input_close(reader->text);
}

int signal_index(const struct signal *signal, int bit)
{
	return signal->ascending ? signal->low_index - bit : signal->low_index + bit;
}

struct signal_name signal_name(const struct signal *signal, int bit)
{
	struct signal_name name;
	int length = snprintf(name.text, sizeof(name.text), "%s%s%s", signal->scope,
			      *signal->scope ? "." : "", signal->name);

	if (bit >= 0 && (signal->indexed || signal->width > 1))
		snprintf(name.text + length, sizeof(name.text) - (size_t)length, "[%d]",
			 signal_index(signal, bit));
	return name;
}

struct signal_name channel_name(const struct reader *reader, int channel)
{
	for (int i = 0; i < reader->signal_count; i++) {
		const struct signal *signal = &reader->signals[i];
		int bit = channel - signal->channel;

		if (signal->channel != NO_CHANNEL && bit >= 0 && bit < signal->width)
			return signal_name(signal, bit);
	}
	return (struct signal_name){"none"};
}
