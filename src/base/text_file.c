#include "base/text_file.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"

struct bytes {
	char *data; /* with a zero after them */
	size_t size;
};

/* Stops soon after `limit`, as the file may have no end. */
static int read_bytes(FILE *file, size_t limit, struct bytes *bytes)
{
	for (size_t room = BUFSIZ;; room *= 2) {
		char *data = realloc(bytes->data, room + 1);

		if (!data)
			return -ENOMEM;
		bytes->data = data;
		bytes->size += fread(data + bytes->size, 1,
				     (room < limit + 1 ? room : limit + 1) - bytes->size, file);
		data[bytes->size] = '\0';
		if (bytes->size < room || bytes->size > limit)
			return ferror(file) ? -errno : bytes->size > limit ? -EFBIG : 0;
	}
}

static int convert_utf16(struct bytes *bytes)
{
	size_t in_left = bytes->size, out_left = 2 * bytes->size;
	char *utf8 = calloc(1, out_left + 1), *in = bytes->data, *out = utf8;

	if (!utf8)
		return -ENOMEM;

	iconv_t converter = iconv_open("UTF-8", "UTF-16");
	int error = -EILSEQ;
	if ((intptr_t)converter != -1) {
		if (iconv(converter, &in, &in_left, &out, &out_left) != (size_t)-1)
			error = 0;
		iconv_close(converter);
	}
	free(bytes->data);
	*bytes = (struct bytes){utf8, (size_t)(out - utf8)};
	return error;
}

/* Returns the number of the line with a zero byte, which would hide the rest of the text, or 0. */
static int normalise(struct bytes *bytes)
{
	const char *in = text_skip_bom(bytes->data);
	char *out = bytes->data;
	int line = 1;

	for (;;) {
		size_t length = (size_t)(strchrnul(in, '\r') - in);

		memmove(out, in, length);
		out += length;
		in += length;
		if (*in == '\0')
			break;
		*out++ = '\n';
		in += in[1] == '\n' ? 2 : 1;
	}
	*out = '\0';
	if (in == bytes->data + bytes->size)
		return 0;
	for (in = bytes->data; *in; in++)
		line += *in == '\n';
	return line;
}

static int read_text(FILE *file, const char *name, int mib_max, struct bytes *bytes,
		     struct problem *problem)
{
	int error = file ? read_bytes(file, (size_t)mib_max << 20, bytes) : -errno;

	if (error == -EFBIG)
		return problem_set(problem, error, "%.240s is larger than the limit of %d MiB",
				   name, mib_max);
	if (error < 0 || !bytes->data)
		return problem_set(problem, error, "cannot read %.240s: %s", name,
				   strerror(-error));

	bool is_utf16 = strncmp(bytes->data, "\xff\xfe", 2) == 0 ||
			strncmp(bytes->data, "\xfe\xff", 2) == 0;
	if (is_utf16 && convert_utf16(bytes) < 0)
		return problem_set(problem, -EILSEQ, "%.240s is damaged UTF-16; save it as UTF-8",
				   name);

	int line = normalise(bytes);
	if (line > 0)
		return problem_set(problem, -EILSEQ,
				   "%.240s:%d: this is not plain text; save it as UTF-8", name,
				   line);
	return 0;
}

int text_file_read(const char *path, int mib_max, char **text, struct problem *problem)
{
	FILE *file = path ? fopen(path, "re") : stdin;
	struct bytes bytes = {0};
	int error = read_text(file, path ? path : "standard input", mib_max, &bytes, problem);

	if (file && path)
		fclose(file);
	if (error < 0)
		free(bytes.data);
	else
		*text = bytes.data;
	return error;
}

size_t small_file_read(const char *path, void *buffer, size_t size)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		return 0;

	ssize_t count = read(fd, buffer, size);
	close(fd);
	return count > 0 ? (size_t)count : 0;
}
