/* The same bytes as a typed map and as a stored one. Either must be safe to walk in. */
#include "art/import/plan.h"
#include "fuzz.h"
#include "world/pose.h"

static void check_and_free(int result, struct world *world, const struct problem *problem)
{
	struct pose start = pose_from_pov(&world->start);

	fuzz_check_refusal(result, problem);
	assert(result < 0 || !maze_is_wall(&world->rom, start.x, start.y));
	for (int i = 0; i < RAYBOX_MAP_SIZE && result == 0; i++)
		assert(maze_is_wall(&world->rom, i, 0) && maze_is_wall(&world->rom, i, 15) &&
		       maze_is_wall(&world->rom, 0, i) && maze_is_wall(&world->rom, 15, i));
	world_free(world);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const char *path = fuzz_file(data, size);
	FILE *notes = fopen("/dev/null", "we");
	struct world *world = world_new();
	struct problem problem = {0};
	struct scanner scanner;

	check_and_free(plan_read(path, world, notes, &problem), world, &problem);
	fclose(notes);

	world = world_new();
	problem.text[0] = '\0';

	int result = scanner_open(&scanner, path, &problem);
	if (result == 0)
		result = world_files[0].read(&scanner, world);
	scanner_close(&scanner);
	check_and_free(result, world, &problem);
	return 0;
}
