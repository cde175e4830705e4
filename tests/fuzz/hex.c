/* The same bytes as each file of the hex pair. */
#include "art/hex.h"
#include "rom_check.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct reel *reel = fuzz_reel();
	struct problem problem = {0};
	FILE *stream = fuzz_stream(data, size);

	fuzz_check_refusal(hex_read_colours(stream, "input", reel, &problem), &problem);
	rewind(stream);
	problem.text[0] = '\0';
	fuzz_check_rom(hex_read_frames(stream, "input", reel, &problem), &reel->rom, &problem);
	fclose(stream);
	return 0;
}
