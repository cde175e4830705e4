/* The bytes as a capture of any format, with all the signals that fit selected. */
#include "beamctl/capture/read/reader.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct problem problem = {0};
	struct change changes[7];
	struct reader reader;
	int64_t time = INT64_MIN;
	int result = reader_open(&reader, fuzz_file(data, size), &problem);

	for (int i = 0; i < reader.signal_count; i++)
		reader_select(&reader, &reader.signals[i]);
	while (result >= 0 &&
	       (result = reader_read(&reader, changes, COUNT_OF(changes), &problem)) > 0)
		for (int i = 0; i < result; i++) {
			assert(changes[i].time >= time);
			assert(reader.channel_count == CHANNELS_MAX ||
			       changes[i].levels >> reader.channel_count == 0);
			time = changes[i].time;
		}
	fuzz_check_refusal(result, &problem);
	reader_close(&reader);
	return 0;
}
