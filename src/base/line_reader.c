#include "base/line_reader.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

ssize_t line_reader_fill(struct line_reader *reader, int fd)
{
	reader->end -= reader->start;
	memmove(reader->data, reader->data + reader->start, reader->end);
	reader->start = 0;

	ssize_t count = read(fd, reader->data + reader->end, reader->size - reader->end);
	if (count < 0 && (errno == EAGAIN || errno == EINTR))
		return -errno;
	reader->ended = count <= 0;
	if (count < 0)
		return -errno;
	reader->end += (size_t)count;
	/* The last line needs no LF, unless an error may have cut it short. */
	if (count == 0 && reader->end > 0)
		reader->data[reader->end++] = '\n';
	return count;
}

static char *find_line_end(const struct line_reader *reader)
{
	return memchr(reader->data + reader->start, '\n', reader->end - reader->start);
}

static void skip_rest_of_line(struct line_reader *reader)
{
	const char *line_end = find_line_end(reader);

	reader->start = line_end ? (size_t)(line_end + 1 - reader->data) : reader->end;
	reader->skipping = !line_end;
}

/* Either fault would hide the rest of the line, behind a terminator or in a comment. */
static int check_text(const char *line, const char *line_end, struct problem *problem)
{
	const char *first_cr = strchrnul(line, '\r');

	if (first_cr + strlen(first_cr) != line_end)
		return problem_set(problem, -EILSEQ,
				   "the line has a zero byte; write plain text, in UTF-8");
	if (first_cr + strspn(first_cr, "\r \t") != line_end)
		return problem_set(problem, -EILSEQ,
				   "lines end in CR alone; end them in LF or CRLF");
	return 1;
}

int line_reader_next(struct line_reader *reader, char **line, struct problem *problem)
{
	if (reader->skipping)
		skip_rest_of_line(reader);

	char *line_end = find_line_end(reader);
	if (!line_end && reader->end - reader->start < reader->size)
		return 0;
	if (!line_end) {
		skip_rest_of_line(reader);
		return problem_set(problem, -EMSGSIZE,
				   "the line is longer than the limit, %zu bytes",
				   reader->size - 1);
	}
	*line_end = '\0';
	*line = reader->data + reader->start;
	reader->start = (size_t)(line_end + 1 - reader->data);
	return check_text(*line, line_end, problem);
}
