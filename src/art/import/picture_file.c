#include "art/import/picture_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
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

	int result = picture->decoder->probe(picture, problem);
	bool transposed = picture->orientation > 4;

	picture->width = transposed ? picture->coded_height : picture->coded_width;
	picture->height = transposed ? picture->coded_width : picture->coded_height;
	return result < 0 ? result : check_limits(picture, problem);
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

int decoder_shrink(const struct picture_file *picture)
{
	const int side_min = 256; /* leaves 4x4 pixels to a cell */
	int side = int_min(picture->coded_width, picture->coded_height), shrink = 1;

	while (!picture->full_size && shrink < 8 && side / shrink >= 2 * side_min)
		shrink *= 2;
	return shrink;
}

/* Stands between a decoder and the caller's sink. */
struct relay {
	const struct frame_sink *sink;
	int orientation;
	struct rgba *upright; /* room for a frame, if it has to be turned */
	int frames;
};

static bool relay_frame(void *user, const struct bitmap *coded, double delay_ms)
{
	struct relay *relay = user;
	struct bitmap frame = *coded;

	if (relay->orientation > 1) {
		free(relay->upright);
		relay->upright =
			malloc((size_t)frame.width * (size_t)frame.height * sizeof(struct rgba));
		if (!relay->upright)
			return false;
		frame = exif_turn(coded, relay->orientation, relay->upright);
	}
	relay->frames++;
	return relay->sink->take(relay->sink->user, &frame, delay_ms);
}

int picture_file_decode(struct picture_file *picture, const struct frame_sink *sink,
			struct problem *problem)
{
	struct relay relay = {.sink = sink, .orientation = picture->orientation};
	int result = picture->decoder->decode(picture, &(struct frame_sink){relay_frame, &relay},
					      problem);

	/* Like a browser, play the frames that came before any damage. */
	if (result == -EINVAL && relay.frames > 0) {
		picture->cut_short = true;
		result = 0;
	} else if (result == 0 && relay.orientation > 1 && !relay.upright) {
		result = decoder_out_of_memory(problem);
	} else if (result == 0 && relay.frames == 0) {
		result = problem_set(problem, -EINVAL, "there is no picture in it");
	}
	free(relay.upright);
	return name_the_file(picture, result, problem);
}

bool picture_file_is_still_png(const struct picture_file *picture)
{
	return picture->decoder == &png_decoder && !picture->is_animation;
}
