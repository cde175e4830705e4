/* animation.c. */
#include "art/c_source.h"
#include "rom_check.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct rom_buffer *buffer = fuzz_buffer();
	struct problem problem = {0};

	fuzz_check_rom(c_source_read(fuzz_file(data, size), buffer, &problem), &buffer->rom,
		       &problem);
	return 0;
}
