#include "art/import/picture_file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "art/import/decoders/decoder.h"

static const struct decoder *const decoders[] = {&bmp_decoder, &gif_decoder, &jpeg_decoder,
						 &png_decoder, &webp_decoder};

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

	void *bytes =
		mmap(NULL, (size_t)status.st_size, PROT_READ | PROT_WRITE, MAP_PRIVATE, fd, 0);
	if (bytes == MAP_FAILED)
		return problem_set(problem, -errno, "%s", strerror(errno));
	picture->bytes = bytes;
	picture->size = (size_t)status.st_size;
	return 0;
}

/* The first bytes tell the format, as downloads are often misnamed. */
static const struct decoder *find_decoder(const struct picture_file *picture)
{
	for (size_t i = 0; i < COUNT_OF(decoders); i++) {
		const uint8_t *signature = (const uint8_t *)decoders[i]->signature;
		size_t at = 0;

		while (signature[at] && at < picture->size &&
		       (signature[at] == '?' || signature[at] == picture->bytes[at]))
			at++;
		if (!signature[at])
			return decoders[i];
	}
	return NULL;
}

static int check_limits(const struct picture_file *picture, struct problem *problem)
{
	int square = picture->decoder->largest_square;

	if (picture->width > PICTURE_SIDE_MAX || picture->height > PICTURE_SIDE_MAX ||
	    picture->width * picture->height > square * square)
		return problem_set(
			problem, -EFBIG,
			"%dx%d is too large: the limits are %d pixels a side, and as many "
			"in all as %dx%d; scale it down first",
			picture->width, picture->height, PICTURE_SIDE_MAX, square, square);
	if (picture->frames > PICTURE_FRAMES_MAX)
		return problem_set(problem, -EFBIG, "more than the limit of %d frames; shorten it",
				   PICTURE_FRAMES_MAX);
	if (picture->width < 1 || picture->height < 1 || picture->frames < 1)
		return problem_set(problem, -EINVAL, "there is no picture in it");
	return 0;
}

static int probe(struct picture_file *picture, struct problem *problem)
{
	picture->decoder = find_decoder(picture);
	if (!picture->decoder)
		return problem_set(problem, -EINVAL,
				   "not a PNG, JPEG, GIF, WebP or BMP inside; save other pictures "
				   "as PNG first, or name a map .txt and put it first");

	int result = picture->decoder->probe(picture, problem), stored_width = picture->width;
	if (picture->orientation > 4) {
		picture->width = picture->height;
		picture->height = stored_width;
	}
	return result < 0 ? result : check_limits(picture, problem);
}

int picture_file_open(struct picture_file *picture, const char *path, struct problem *problem)
{
	*picture = (struct picture_file){.path = path, .frames = 1};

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

/* JPEG and lossy WebP decode far quicker at a fraction of their size. */
static int shrunk(const struct picture_file *picture, int length)
{
	const int side_min = 256; /* leaves 4x4 pixels to a cell */
	int side = int_min(picture->width, picture->height), shrink = 1;

	while (picture->may_shrink && shrink < 8 && side / shrink >= 2 * side_min)
		shrink *= 2;
	return (length + shrink - 1) / shrink;
}

int picture_file_decode(struct picture_file *picture, frame_callback *on_frame, void *user,
			struct problem *problem)
{
	bool transposed = picture->orientation > 4;
	struct decoding decoding = {
		.width = shrunk(picture, transposed ? picture->height : picture->width),
		.height = shrunk(picture, transposed ? picture->width : picture->height),
		.orientation = picture->orientation,
		.on_frame = on_frame,
		.user = user,
		.frames_left = picture->frames,
	};
	size_t count = (size_t)decoding.width * (size_t)decoding.height;
	size_t size = count * sizeof(struct rgba) *
		      (1U + picture->is_animation + (picture->orientation > 1));

	decoding.pixels =
		mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (decoding.pixels == MAP_FAILED)
		return problem_set(problem, -ENOMEM, "out of memory");
	/* Otherwise a tenth of a large picture's time goes to page faults. */
	madvise(decoding.pixels, size, MADV_HUGEPAGE);
	decoding.saved = decoding.pixels + count;
	decoding.upright = decoding.saved + (picture->is_animation ? count : 0);

	int result = picture->decoder->decode(picture, &decoding, problem);
	munmap(decoding.pixels, size);
	/* Like a browser, play the frames that came before any damage. */
	if (result == -EINVAL && decoding.frames_left < picture->frames) {
		picture->cut_short = true;
		return 0;
	}
	return name_the_file(picture, result, problem);
}

bool picture_file_is_still_png(const struct picture_file *picture)
{
	return picture->decoder == &png_decoder && !picture->is_animation;
}
