/* Pin scripts. */
#include "fuzz.h"
#include "video/files/pin_script.h"

static void check_script(const struct pin_script *script)
{
	uint64_t clocks = 0;

	for (size_t i = 0; i < script->hold_count; i++)
		clocks += script->holds[i].clocks;
	for (size_t i = 0; i < script->check_count; i++)
		assert(script->checks[i].holds_before <= script->hold_count);
	assert(clocks == script->clocks && clocks <= PIN_SCRIPT_CLOCKS_MAX);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct pin_script *script = NULL;
	struct problem problem = {0};
	int result = pin_script_load(fuzz_file(data, size), &script, &problem);

	fuzz_check_refusal(result, &problem);
	if (result == 0) {
		check_script(script);
		pin_script_destroy(script);
	}
	return 0;
}
