/* animation.c. */
#include "art/c_source.h"
#include "rom_check.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct reel *reel = fuzz_reel();
	struct problem problem = {0};
	FILE *stream = fuzz_stream(data, size);

	fuzz_check_rom(c_source_read(stream, "input", reel, &problem), &reel->rom, &problem);
	fclose(stream);
	return 0;
}
