#include "art/animation.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#include "art/hex_pair.h"

int animation_load(const char *folder, const char *name, struct nyancat_rom **result,
		   struct problem *problem)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/%s", folder, name);
	if (access(path, F_OK) < 0 && errno == ENOENT)
		return problem_set(
			problem, -ENOENT,
			"there is no animation '%s'; make it with 'beamctl import FILE -o %s', or "
			"name its parent folder with animations.folder (for render, --animations)",
			name, path);

	struct reel *reel = reel_new();
	if (!reel)
		return problem_set(problem, -ENOMEM, "out of memory");

	int error = hex_pair_read(path, reel, problem);
	if (error < 0)
		reel_free(reel);
	else
		*result = &reel->rom;
	return error;
}

void animation_free(struct nyancat_rom *rom)
{
	reel_free((struct reel *)rom);
}
