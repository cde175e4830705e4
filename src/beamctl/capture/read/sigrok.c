/*
 * sigrok's sessions (.sr): a zip of an INI file, "metadata", and the samples, in members named
 * logic-1-1, logic-1-2 and so on, or in older files all in logic-1. Probe 1 is a sample's bit 0.
 */
#include "beamctl/capture/read/reader.h"

#include <endian.h>
#include <errno.h>
#include <ini.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unzip.h>

#include "base/text.h"

enum {
	READ_SIZE = 1 << 16,
	MEMBER_NAME_MAX = 100,
	NAME_IS_CASE_SENSITIVE = 1,
};

struct sigrok {
	struct reader *reader;
	unzFile zip;
	char prefix[MEMBER_NAME_MAX];
	char probes[CHANNELS_MAX][INI_MAX_LINE];
	size_t unit_size;
	int64_t time;
	size_t kept; /* bytes of a sample that goes on in the next read, or the next member */
	uint8_t bytes[READ_SIZE + sizeof(uint64_t)];
};

double sigrok_sample_period(const char *rate)
{
	char *unit;
	double hertz = strtod(rate, &unit);

	unit += strspn(unit, " ");
	hertz *= *unit == 'G' ? 1e9 : *unit == 'M' ? 1e6 : *unit == 'k' ? 1e3 : 1;
	return hertz >= 1 && hertz <= 1e15 ? 1 / hertz : 0;
}

static int take_key(void *user, const char *section, const char *key, const char *value)
{
	struct sigrok *sigrok = user;
	long long number;

	if (strcmp(section, "device 1") != 0)
		return 1;
	if (strcmp(key, "capturefile") == 0)
		snprintf(sigrok->prefix, sizeof(sigrok->prefix), "%s", value);
	else if (strcmp(key, "samplerate") == 0)
		sigrok->reader->tick = sigrok_sample_period(value);
	else if (strcmp(key, "unitsize") == 0 &&
		 text_to_integer(value, 1, sizeof(uint64_t), &number))
		sigrok->unit_size = (size_t)number;
	else if (strncmp(key, "probe", 5) == 0 &&
		 text_to_integer(key + 5, 1, CHANNELS_MAX, &number))
		snprintf(sigrok->probes[number - 1], sizeof(*sigrok->probes), "%s", value);
	return 1;
}

/* A search starts from the first member, so try the next one before it. */
static bool open_member(unzFile zip, const char *name)
{
	char next[2 * MEMBER_NAME_MAX] = "";

	if (unzGoToNextFile(zip) == UNZ_OK)
		unzGetCurrentFileInfo64(zip, NULL, next, sizeof(next) - 1, NULL, 0, NULL, 0);
	if (strcmp(next, name) != 0 && (unzGoToFirstFile(zip) != UNZ_OK ||
					unzLocateFile(zip, name, NAME_IS_CASE_SENSITIVE) != UNZ_OK))
		return false;
	return unzOpenCurrentFile(zip) == UNZ_OK;
}

static bool open_samples(struct sigrok *sigrok, int member)
{
	char name[2 * MEMBER_NAME_MAX];

	snprintf(name, sizeof(name), "%s-%d", sigrok->prefix, member);
	return open_member(sigrok->zip, name) ||
	       (member == 1 && open_member(sigrok->zip, sigrok->prefix));
}

static uint64_t levels_of(const struct reader *reader, uint64_t sample)
{
	uint64_t levels = 0;

	for (int i = 0; i < reader->signal_count; i++)
		if (reader->signals[i].channel != NO_CHANNEL)
			levels |= (sample >> reader->signals[i].key & 1)
				  << reader->signals[i].channel;
	return levels;
}

static int take_samples(struct sigrok *sigrok, size_t end)
{
	const size_t size = sigrok->unit_size;
	const uint64_t mask = UINT64_MAX >> (64 - 8 * size);
	uint64_t last = 0;
	int64_t time = sigrok->time;
	int error = 0;

	for (size_t at = 0; at + size <= end && error == 0; at += size, time++) {
		uint64_t sample;

		memcpy(&sample, sigrok->bytes + at, sizeof(sample));
		sample = le64toh(sample) & mask;
		if (sample != last || at == 0)
			error = reader_advance(
				sigrok->reader,
				(struct change){time, levels_of(sigrok->reader, sample)});
		last = sample;
	}
	sigrok->reader->last.time = sigrok->time = time;
	sigrok->kept = end % size;
	memmove(sigrok->bytes, sigrok->bytes + end - sigrok->kept, sigrok->kept);
	return error;
}

static int read_samples(struct sigrok *sigrok)
{
	int member = 1, count, error;

	for (; open_samples(sigrok, member); member++) {
		while ((count = unzReadCurrentFile(sigrok->zip, sigrok->bytes + sigrok->kept,
						   READ_SIZE - (unsigned)sigrok->kept)) > 0)
			if ((error = take_samples(sigrok, sigrok->kept + (size_t)count)) < 0)
				return error;
		if (count < 0 || unzCloseCurrentFile(sigrok->zip) != UNZ_OK)
			return problem_set(sigrok->reader->problem, -EIO,
					   "part %d of its samples is damaged", member);
	}
	if (open_samples(sigrok, member + 1))
		problem_set(&sigrok->reader->cut_short, 0, "part %d of its samples is missing",
			    member);
	return 0;
}

static int read_metadata(struct sigrok *sigrok, struct reader *reader)
{
	int error = 0;

	if (!open_member(sigrok->zip, "metadata"))
		return problem_set(reader->problem, -EINVAL,
				   "it is a zip file but no sigrok session; from Saleae's Logic, "
				   "export the raw data as CSV");
	if (unzReadCurrentFile(sigrok->zip, sigrok->bytes, READ_SIZE) < 0 ||
	    unzCloseCurrentFile(sigrok->zip) != UNZ_OK)
		return problem_set(reader->problem, -EIO, "its metadata are damaged");
	ini_parse_string((char *)sigrok->bytes, take_key, sigrok);
	if (!*sigrok->prefix || sigrok->unit_size == 0)
		return problem_set(reader->problem, -EINVAL,
				   "it has no logic channels, or more than %d", CHANNELS_MAX);
	for (size_t bit = 0; bit < 8 * sigrok->unit_size && error == 0; bit++)
		if (*sigrok->probes[bit])
			error = reader_add_signal(reader, (struct signal){.width = 1, .key = bit},
						  "", sigrok->probes[bit]);
	return error;
}

int sigrok_read(struct reader *reader, const char *path)
{
	struct sigrok sigrok = {.reader = reader};
	struct stat status;
	int error;

	reader->format = "sigrok session";
	reader->sample_ticks = 1;
	if (stat(path, &status) < 0 || !S_ISREG(status.st_mode))
		return problem_set(reader->problem, -ESPIPE,
				   "a .sr file has its index at its end, so it can't come through "
				   "a pipe; give its name");
	if (!(sigrok.zip = unzOpen64(path)))
		return problem_set(reader->problem, -EINVAL,
				   "it is cut short or damaged: the zip file's index is missing");
	if ((error = read_metadata(&sigrok, reader)) == 0 &&
	    (error = reader->select(reader->user)) == 0)
		error = read_samples(&sigrok);
	unzClose(sigrok.zip);
	return error;
}
