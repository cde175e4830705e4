/* The same bytes as each file of the hex pair. */
#include "rom_check.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct rom_buffer *buffer = fuzz_buffer();

	/* The colours go first, as only the frames make a whole ROM. */
	for (int i = 1; i >= 0; i--) {
		struct problem problem = {0};
		struct scanner scanner;
		int result = scanner_open(&scanner, fuzz_file(data, size), &problem);

		if (result == 0)
			result = animation_files[i].read(&scanner, buffer);
		scanner_close(&scanner);
		fuzz_check_refusal(result, &problem);
		if (i == 0)
			fuzz_check_rom(result, &buffer->rom, &problem);
	}
	return 0;
}
