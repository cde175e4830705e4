/*
 * sigrok's sessions (.sr): a zip of an INI file, "metadata", and the samples, in members named
 * logic-1-1, logic-1-2 and so on, or in older files all in logic-1. Probe N is a sample's bit N
 * - 1.
 */
#include "beamctl/capture/read/formats.h"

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
	METADATA_MAX = 1 << 16,
	MEMBER_NAME_MAX = 100,
	NAME_IS_CASE_SENSITIVE = 1,
};

struct sigrok {
	unzFile zip;
	char prefix[MEMBER_NAME_MAX];
	char probes[CHANNELS_MAX][INI_MAX_LINE];
	size_t unit_size;
	int member; /* its number; 0 before the first */
	bool in_member, ended;
	int64_t time;
	uint64_t last_sample;
	size_t start, end; /* of the bytes not yet read */
	uint8_t bytes[METADATA_MAX + sizeof(uint64_t)];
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
	struct reader *reader = user;
	struct sigrok *sigrok = reader->state;
	long long number;

	if (strcmp(section, "device 1") != 0)
		return 1;
	if (strcmp(key, "capturefile") == 0)
		snprintf(sigrok->prefix, sizeof(sigrok->prefix), "%s", value);
	else if (strcmp(key, "samplerate") == 0)
		reader->tick = sigrok_sample_period(value);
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

/* Returns 1, 0 at the end, or a negative errno. A sample may lie across two members. */
static int fill(struct reader *reader, struct problem *problem)
{
	struct sigrok *sigrok = reader->state;

	sigrok->end -= sigrok->start;
	memmove(sigrok->bytes, sigrok->bytes + sigrok->start, sigrok->end);
	sigrok->start = 0;
	if (!sigrok->in_member && !open_samples(sigrok, ++sigrok->member)) {
		if (open_samples(sigrok, sigrok->member + 1))
			problem_set(&reader->cut_short, 0, "part %d of its samples is missing",
				    sigrok->member);
		return 0;
	}

	int count = unzReadCurrentFile(sigrok->zip, sigrok->bytes + sigrok->end,
				       METADATA_MAX - (unsigned)sigrok->end);
	if (count < 0 || (count == 0 && unzCloseCurrentFile(sigrok->zip) != UNZ_OK))
		return problem_set(problem, -EIO, "part %d of its samples is damaged",
				   sigrok->member);
	sigrok->in_member = count > 0;
	sigrok->end += (size_t)count;
	return 1;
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

static int read_samples(struct reader *reader, struct change *changes, int room)
{
	struct sigrok *sigrok = reader->state;
	const size_t size = sigrok->unit_size, end = sigrok->end;
	uint64_t wanted = 0, last = sigrok->last_sample;
	int64_t time = sigrok->time;
	size_t at = sigrok->start;
	int count = 0;

	for (int i = 0; i < reader->signal_count; i++)
		wanted |= (uint64_t)(reader->signals[i].channel != NO_CHANNEL)
			  << reader->signals[i].key;
	for (; at + size <= end && count < room; at += size, time++) {
		uint64_t sample;

		memcpy(&sample, sigrok->bytes + at, sizeof(sample));
		sample = le64toh(sample) & wanted;
		if (sample != last || time == 0)
			changes[count++] = (struct change){time, levels_of(reader, sample)};
		last = sample;
	}
	sigrok->start = at;
	sigrok->time = time;
	sigrok->last_sample = last;
	return count;
}

static int sigrok_read(struct reader *reader, struct change *changes, int room,
		       struct problem *problem)
{
	struct sigrok *sigrok = reader->state;
	int count = 0;

	while (!sigrok->ended && (count = read_samples(reader, changes, room)) == 0) {
		int more = fill(reader, problem);

		if (more < 0)
			return more;
		sigrok->ended = !more;
		if (sigrok->ended && sigrok->time > 0)
			changes[count++] = (struct change){sigrok->time,
							   levels_of(reader, sigrok->last_sample)};
	}
	return count;
}

static void sigrok_release(void *state)
{
	struct sigrok *sigrok = state;

	unzClose(sigrok->zip);
	free(sigrok);
}

static int read_metadata(struct reader *reader, struct problem *problem)
{
	struct sigrok *sigrok = reader->state;
	int error = 0;

	if (!open_member(sigrok->zip, "metadata"))
		return problem_set(problem, -EINVAL,
				   "it is a zip file but no sigrok session; from Saleae's Logic, "
				   "export the raw data as CSV");
	if (unzReadCurrentFile(sigrok->zip, sigrok->bytes, METADATA_MAX) < 0 ||
	    unzCloseCurrentFile(sigrok->zip) != UNZ_OK)
		return problem_set(problem, -EIO, "its metadata are damaged");
	ini_parse_string((char *)sigrok->bytes, take_key, reader);
	if (!*sigrok->prefix || sigrok->unit_size == 0)
		return problem_set(problem, -EINVAL, "it has no logic channels, or more than %d",
				   CHANNELS_MAX);
	for (size_t bit = 0; bit < 8 * sigrok->unit_size && error == 0; bit++)
		if (*sigrok->probes[bit])
			error = reader_add_signal(
				reader, (struct signal){.scope = "", .width = 1, .key = bit},
				sigrok->probes[bit], problem);
	return error;
}

int sigrok_open(struct reader *reader, const char *path, struct problem *problem)
{
	struct sigrok *sigrok = reader->state = calloc(1, sizeof(*sigrok));
	struct stat status;

	if (!sigrok)
		return problem_set(problem, -ENOMEM, "out of memory");
	reader->format = "sigrok session";
	reader->sample_ticks = 1;
	reader->read = sigrok_read;
	reader->release = sigrok_release;
	if (stat(path, &status) < 0 || !S_ISREG(status.st_mode))
		return problem_set(problem, -ESPIPE,
				   "a .sr file has its index at its end, so it can't come through "
				   "a pipe; give its name");
	if (!(sigrok->zip = unzOpen64(path)))
		return problem_set(problem, -EINVAL,
				   "it is cut short or damaged: the zip file's index is missing");
	return read_metadata(reader, problem);
}
