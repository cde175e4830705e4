/*
 * The bytes as a capture, and as faults in a signal. No fuzzer would come by a whole frame, so each
 * four bytes give a line of a good one, an edge in it, the wires that flip there, and a delay.
 */
#include <stdlib.h>

#include "beamctl/capture/report.h"
#include "fuzz.h"

static void check_frame(void *user, struct frame *frame)
{
	const struct monitor *monitor = user;

	assert(monitor->frames > 0);
}

static void read_capture(const char *path)
{
	struct capture *capture = calloc(1, sizeof(*capture));
	struct problem problem = {0};

	capture->monitor.take_frame = check_frame;
	capture->monitor.user = &capture->monitor;
	capture->monitor.frames_to_read = 1;

	int result = capture_read(capture, path, &problem);
	fuzz_check_refusal(result, &problem);
	if (result == 0) {
		json_t *report = report_make(capture, NULL);

		assert(report);
		json_decref(report);
	}
	capture_finish(capture);
	free(capture);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const struct {
		int clock, flips;
	} good[] = {{0, 0x54}, {320, 0xfc}, {640, 0xa8}, {656, 1}, {752, 1}};
	char *text;
	size_t length;
	FILE *vcd = open_memstream(&text, &length);
	unsigned levels = 3;
	long long time = 0;

	read_capture(fuzz_file(data, size));
	fputs("$var wire 8 ! uo_out $end $enddefinitions $end\n", vcd);
	for (int line = 0, next_fault = size ? 4 * data[0] : 0; line < 1100; line++, time += 3200) {
		int y = (line + 485) % 525;

		levels ^= y == 490 || y == 492 ? 2 : 0;
		for (size_t i = y < VGA_HEIGHT ? 0 : 3; i < COUNT_OF(good); i++) {
			levels ^= (unsigned)good[i].flips;
			fprintf(vcd, "#%lld b", time + 4 * good[i].clock);
			for (; size >= 4 && line == next_fault && data[1] % 5 <= i;
			     data += 4, size -= 4) {
				levels ^= data[2];
				time += (long long)(data[3] >> 2) << 8 * (data[3] & 3);
				next_fault += size >= 8 ? data[4] : 0;
			}
			for (int bit = 7; bit >= 0; bit--)
				fputc('0' + (levels >> bit & 1), vcd);
			fputs(" !\n", vcd);
		}
	}
	fclose(vcd);
	read_capture(fuzz_file((uint8_t *)text, length));
	free(text);
	return 0;
}
