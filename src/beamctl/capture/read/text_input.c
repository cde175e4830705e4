#include "beamctl/capture/read/text_input.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"

enum {
	XZ_MEMORY_MAX = 1 << 27 /* xz -9 needs half of it */
};

static int read_file(struct text_input *input, void *bytes)
{
	int count = gzread(input->file, bytes, TEXT_READ_SIZE), code;

	gzerror(input->file, &code);
	if (count < 0)
		return problem_set(input->problem, -EIO, "%s",
				   code == Z_ERRNO ? strerror(errno) : "its gzip data are damaged");
	input->cut_short |= code == Z_BUF_ERROR && count < TEXT_READ_SIZE;
	return count;
}

static int read_xz(struct text_input *input, void *bytes)
{
	lzma_stream *xz = &input->xz;
	lzma_ret code = LZMA_OK;

	xz->next_out = bytes;
	xz->avail_out = TEXT_READ_SIZE;
	while (code == LZMA_OK && xz->avail_out > 0) {
		if (xz->avail_in == 0) {
			int count = read_file(input, input->packed);

			if (count < 0)
				return count;
			xz->next_in = input->packed;
			xz->avail_in = (size_t)count;
		}
		code = lzma_code(xz, xz->avail_in > 0 ? LZMA_RUN : LZMA_FINISH);
	}
	if (code == LZMA_MEMLIMIT_ERROR)
		return problem_set(input->problem, -E2BIG,
				   "unpacking it would take more than %d MB", XZ_MEMORY_MAX >> 20);
	if (code != LZMA_OK && code != LZMA_STREAM_END && code != LZMA_BUF_ERROR)
		return problem_set(input->problem, -EIO, "its xz data are damaged");
	input->cut_short |= code == LZMA_BUF_ERROR;
	return TEXT_READ_SIZE - (int)xz->avail_out;
}

static int fill(struct text_input *input)
{
	size_t kept = (size_t)(input->filled - input->at);

	input->at = input->end = memmove(input->data, input->at, kept);

	int count = (input->is_xz ? read_xz : read_file)(input, input->data + kept);
	if (count < 0)
		return count;
	input->ended = count < TEXT_READ_SIZE;
	input->filled = input->data + kept + count;
	*input->filled = '\0';
	return 0;
}

static int start_xz(struct text_input *input)
{
	if (lzma_stream_decoder(&input->xz, XZ_MEMORY_MAX, LZMA_CONCATENATED) != LZMA_OK)
		return problem_set(input->problem, -ENOMEM, "out of memory");
	input->is_xz = true;
	input->xz.avail_in = (size_t)(input->filled - input->data);
	input->xz.next_in = memcpy(input->packed, input->data, input->xz.avail_in);
	input->at = input->filled;
	return fill(input);
}

int text_input_open(const char *path, struct text_input **result, struct problem *problem)
{
	static const uint8_t xz_magic[] = {0xfd, '7', 'z', 'X', 'Z', 0};
	struct text_input *input = *result = calloc(1, sizeof(*input));

	if (!input)
		return problem_set(problem, -ENOMEM, "out of memory");
	input->problem = problem;
	input->at = input->filled = input->data;
	input->file = strcmp(path, "-") == 0 ? gzdopen(STDIN_FILENO, "r") : gzopen(path, "re");
	if (!input->file)
		return problem_set(problem, -EIO, "%s", strerror(errno));

	int error = fill(input);
	if (error == 0 && memcmp(input->data, xz_magic, sizeof(xz_magic)) == 0)
		error = start_xz(input);
	input->at = input->end = text_skip_bom(input->data);
	return error;
}

void text_input_close(struct text_input *input)
{
	if (!input)
		return;
	lzma_end(&input->xz);
	gzclose(input->file);
	free(input);
}

int text_input_more(struct text_input *input)
{
	while (input->at == input->end) {
		size_t size = (size_t)(input->filled - input->at);
		char *last = memrchr(input->at, '\n', size);
		int error;

		if (last) {
			input->end = last + 1;
		} else if (input->ended) {
			if (size == 0 || input->cut_short)
				return 0;
			input->unfinished = true;
			*input->filled++ = '\n';
		} else if (size > TEXT_LINE_MAX) {
			return problem_set(input->problem, -EMSGSIZE,
					   "a line is longer than %d bytes", TEXT_LINE_MAX);
		} else if ((error = fill(input)) < 0) {
			return error;
		}
	}
	return 1;
}
