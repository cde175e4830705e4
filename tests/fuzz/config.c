/* A configuration file; and its first line as a --set, which skips the INI library's limits. */
#include <stdlib.h>
#include <string.h>

#include "config.h"
#include "fuzz.h"

static void load(const struct config_sources *sources)
{
	static struct config config;
	struct problem problem = {0};
	int result = config_load(&config, sources, &problem);

	fuzz_check_refusal(result, &problem);
	assert(result == 0 || !sources->lenient);
	if (result < 0)
		return;
	assert(config.kiosk.playlist_length >= 1 && config.kiosk.playlist_length <= PLAYLIST_MAX);
	assert(config.display.quarter_turns >= 0 && config.display.quarter_turns < 4);
	assert(memchr(config.animations.folders.main, '\0',
		      sizeof(config.animations.folders.main)));
	assert(memchr(config.chip.board, '\0', sizeof(config.chip.board)));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *line = fuzz_text(data, size);

	load(&(struct config_sources){.file = fuzz_file(data, size)});
	load(&(struct config_sources){.file = fuzz_file(data, size), .lenient = true});
	line[strcspn(line, "\n")] = '\0';
	load(&(struct config_sources){fuzz_file(data, 0), (const char *[]){line},
				      .override_count = 1});
	free(line);
	return 0;
}
