#include "beamctl/capture/read/text_input.h"

#include <errno.h>
#include <lzma.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "base/text.h"

enum {
	READ_SIZE = 1 << 17,     /* stays in the cache while it is parsed */
	XZ_MEMORY_MAX = 1 << 27, /* xz -9 needs half of it */
};

struct text_input {
	gzFile file; /* zlib passes on what is not gzip */
	bool is_xz, ended, cut_short;
	lzma_stream xz;
	size_t start, end; /* of the bytes not yet handed out */
	uint8_t packed[READ_SIZE];
	char data[TEXT_LINE_MAX + READ_SIZE + TEXT_PADDING];
};

static int read_file(struct text_input *input, void *bytes, struct problem *problem)
{
	int count = gzread(input->file, bytes, READ_SIZE), code;

	gzerror(input->file, &code);
	if (count < 0)
		return problem_set(problem, -EIO, "%s",
				   code == Z_ERRNO ? strerror(errno) : "its gzip data are damaged");
	input->cut_short |= code == Z_BUF_ERROR;
	return count;
}

static int read_xz(struct text_input *input, void *bytes, struct problem *problem)
{
	lzma_stream *xz = &input->xz;
	lzma_ret code = LZMA_OK;

	xz->next_out = bytes;
	xz->avail_out = READ_SIZE;
	while (code == LZMA_OK && xz->avail_out > 0) {
		if (xz->avail_in == 0) {
			int count = read_file(input, input->packed, problem);

			if (count < 0)
				return count;
			xz->next_in = input->packed;
			xz->avail_in = (size_t)count;
		}
		code = lzma_code(xz, xz->avail_in > 0 ? LZMA_RUN : LZMA_FINISH);
	}
	if (code == LZMA_MEMLIMIT_ERROR)
		return problem_set(problem, -E2BIG, "unpacking it would take more than %d MB",
				   XZ_MEMORY_MAX >> 20);
	if (code != LZMA_OK && code != LZMA_STREAM_END && code != LZMA_BUF_ERROR)
		return problem_set(problem, -EIO, "its xz data are damaged");
	input->cut_short |= code == LZMA_BUF_ERROR;
	return READ_SIZE - (int)xz->avail_out;
}

static int fill(struct text_input *input, struct problem *problem)
{
	input->end -= input->start;
	memmove(input->data, input->data + input->start, input->end);
	input->start = 0;

	int count = (input->is_xz ? read_xz : read_file)(input, input->data + input->end, problem);
	if (count < 0)
		return count;
	input->ended = count < READ_SIZE;
	input->end += (size_t)count;
	input->data[input->end] = '\0';
	return 0;
}

static int start_xz(struct text_input *input, struct problem *problem)
{
	if (lzma_stream_decoder(&input->xz, XZ_MEMORY_MAX, LZMA_CONCATENATED) != LZMA_OK)
		return problem_set(problem, -ENOMEM, "out of memory");
	input->is_xz = true;
	input->xz.next_in = memcpy(input->packed, input->data, input->end);
	input->xz.avail_in = input->end;
	input->end = 0;
	return fill(input, problem);
}

int text_input_open(const char *path, struct text_input **result, struct problem *problem)
{
	static const char xz_magic[] = "\xfd"
				       "7zXZ";
	struct text_input *input = *result = calloc(1, sizeof(*input));

	if (!input)
		return problem_set(problem, -ENOMEM, "out of memory");
	input->file = strcmp(path, "-") == 0 ? gzdopen(STDIN_FILENO, "r") : gzopen(path, "re");
	if (!input->file)
		return problem_set(problem, -EIO, "%s", strerror(errno));

	int error = fill(input, problem);
	if (error == 0 && memcmp(input->data, xz_magic, sizeof(xz_magic)) == 0)
		error = start_xz(input, problem);
	if (error == 0 && input->end == 0 && input->cut_short)
		return problem_set(problem, -ENODATA, "it is cut short before its first line");
	input->start = (size_t)(text_skip_bom(input->data) - input->data);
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

const char *text_input_head(const struct text_input *input, size_t *size)
{
	*size = input->end - input->start;
	return input->data + input->start;
}

int text_input_next(struct text_input *input, struct text_block *block, struct problem *cut_short,
		    struct problem *problem)
{
	char *last;

	while (!(last = memrchr(input->data + input->start, '\n', input->end - input->start)) &&
	       !input->ended) {
		if (input->end - input->start > TEXT_LINE_MAX)
			return problem_set(problem, -EMSGSIZE, "a line is longer than %d bytes",
					   TEXT_LINE_MAX);

		int error = fill(input, problem);
		if (error < 0)
			return error;
	}
	if (!last && input->cut_short)
		return problem_set(cut_short, 0, "its packed data stop before their end");
	if (!last && input->start == input->end)
		return 0;
	block->unfinished = !last;
	if (!last)
		*(last = input->data + input->end++) = '\n';
	block->at = input->data + input->start;
	block->end = last + 1;
	input->start = (size_t)(block->end - input->data);
	return 1;
}
