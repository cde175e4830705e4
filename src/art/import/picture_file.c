#include "art/import/picture_file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static const struct decoder *const decoders[] = {&gif_decoder, &png_decoder};

static int name_the_file(const struct picture_file *picture, int result, struct problem *problem)
{
	return result < 0 ? problem_set(problem, result, "%s: %s", picture->path, problem->text)
			  : 0;
}

static int map_file(struct picture_file *picture, int fd, struct problem *problem)
{
	struct stat status;

	if (fd < 0 || fstat(fd, &status) < 0)
		return problem_set(problem, -errno, "%s", strerror(errno));
	if (!S_ISREG(status.st_mode))
		return problem_set(problem, -EINVAL, "not a plain file; save it as one first");
	if (status.st_size == 0)
		return problem_set(problem, -EINVAL, "the file is empty");
	if (status.st_size > PICTURE_MIB_MAX << 20)
		return problem_set(problem, -EFBIG, "larger than the limit of %d MiB",
				   PICTURE_MIB_MAX);

	void *bytes = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
	if (bytes == MAP_FAILED)
		return problem_set(problem, -errno, "%s", strerror(errno));
	picture->bytes = bytes;
	picture->size = (size_t)status.st_size;
	return 0;
}

/* The first bytes tell the format, as downloads are often misnamed. */
static int probe(struct picture_file *picture, struct problem *problem)
{
	for (size_t i = 0; i < COUNT_OF(decoders); i++) {
		size_t length = strlen(decoders[i]->signature);

		if (picture->size >= length &&
		    !memcmp(picture->bytes, decoders[i]->signature, length))
			picture->decoder = decoders[i];
	}
	if (!picture->decoder)
		return problem_set(
			problem, -EINVAL,
			"not a GIF or a PNG inside, and not named .c or .hex; save other "
			"pictures as PNG first");

	int result = picture->decoder->probe(picture, problem);
	if (result < 0)
		return result;
	if (picture->width > PICTURE_SIDE_MAX || picture->height > PICTURE_SIDE_MAX ||
	    picture->width * picture->height > PICTURE_PIXELS_MAX)
		return problem_set(
			problem, -EFBIG,
			"%dx%d is too large: the limits are %d pixels a side, and as many "
			"in all as 4096x4096; scale it down first",
			picture->width, picture->height, PICTURE_SIDE_MAX);
	if (picture->width < 1 || picture->height < 1 || picture->frames < 1)
		return problem_set(problem, -EINVAL, "there is no picture in it");
	return 0;
}

int picture_file_open(struct picture_file *picture, const char *path, struct problem *problem)
{
	*picture = (struct picture_file){.path = path};

	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
	int result = map_file(picture, fd, problem);

	if (fd >= 0)
		close(fd);
	return name_the_file(picture, result < 0 ? result : probe(picture, problem), problem);
}

void picture_file_close(struct picture_file *picture)
{
	if (picture->bytes)
		munmap(picture->bytes, picture->size);
}

int picture_file_decode(struct picture_file *picture, const struct frame_sink *sink,
			struct problem *problem)
{
	return name_the_file(picture, picture->decoder->decode(picture, sink, problem), problem);
}
