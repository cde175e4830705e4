/* The bytes as a capture of any format, with all the signals that fit selected. */
#include "beamctl/capture/read/reader.h"
#include "fuzz.h"

static struct reader reader;
static int64_t latest;

static int select_all(void *user)
{
	for (int i = 0; i < reader.signal_count; i++)
		reader_select(&reader, &reader.signals[i]);
	return 0;
}

static int check_change(void *user, struct change change)
{
	assert(change.time >= latest);
	assert(reader.channel_count == CHANNELS_MAX || change.levels >> reader.channel_count == 0);
	latest = change.time;
	return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct problem problem = {0};

	reader = (struct reader){select_all, check_change, .problem = &problem};
	latest = INT64_MIN;
	fuzz_check_refusal(reader_read(&reader, fuzz_file(data, size)), &problem);
	reader_finish(&reader);
	return 0;
}
