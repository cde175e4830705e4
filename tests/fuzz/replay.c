/* Stands in for libFuzzer, so that any compiler's build runs a target over a folder of inputs. */
#include <glob.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "fuzz.h"

static void replay(const char *path)
{
	struct stat status;
	FILE *stream = fopen(path, "re");

	puts(path);
	fflush(stdout);
	if (!stream || fstat(fileno(stream), &status) < 0)
		abort();

	uint8_t *data = malloc((size_t)status.st_size);
	assert(data);
	LLVMFuzzerTestOneInput(data, fread(data, 1, (size_t)status.st_size, stream));
	free(data);
	fclose(stream);
}

int main(int argc, char **argv)
{
	glob_t inputs;

	if (argc != 2 || chdir(argv[1]) < 0 || glob("*", 0, NULL, &inputs) != 0) {
		fputs("Name a folder that holds inputs.\n", stderr);
		return EXIT_FAILURE;
	}
	for (size_t i = 0; i < inputs.gl_pathc; i++)
		replay(inputs.gl_pathv[i]);
	globfree(&inputs);
	return EXIT_SUCCESS;
}
