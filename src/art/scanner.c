#include "art/scanner.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"

int scanner_refuse(struct scanner *scanner, const char *format, ...)
{
	char message[sizeof(scanner->problem->text)];
	va_list arguments;
	int line = 1;

	for (const char *at = scanner->file; at < scanner->start; at++)
		line += *at == '\n' || (*at == '\r' && at[1] != '\n');
	va_start(arguments, format);
	vsnprintf(message, sizeof(message), format, arguments);
	va_end(arguments);
	return problem_set(scanner->problem, -EINVAL, "%s:%d: %s", scanner->path, line, message);
}

static int cannot_read(const struct scanner *scanner)
{
	return problem_set(scanner->problem, -errno, "cannot read %s: %s", scanner->path,
			   strerror(errno));
}

static int read_file(struct scanner *scanner)
{
	struct stat status;

	if (fstat(scanner->fd, &status) < 0 || !S_ISREG(status.st_mode))
		return problem_set(scanner->problem, -EINVAL, "cannot read %s: not a plain file",
				   scanner->path);
	if (status.st_size > SCANNER_MIB_MAX << 20)
		return problem_set(scanner->problem, -EFBIG,
				   "%s is longer than the limit of %d MiB", scanner->path,
				   SCANNER_MIB_MAX);
	scanner->size = (size_t)status.st_size;

	/* Not from malloc(), which would keep these megabytes in the daemon's heap for good. */
	char *file = mmap(NULL, scanner->size + 1, PROT_READ | PROT_WRITE,
			  MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
	if (file == MAP_FAILED)
		return cannot_read(scanner);
	scanner->file = file;
	if (read(scanner->fd, file, scanner->size) < 0)
		return cannot_read(scanner);
	scanner->start = scanner->next = text_skip_bom(file);
	if (strlen(file) != scanner->size)
		return scanner_refuse(scanner, "this is not UTF-8 text; save it as UTF-8 or ASCII");
	return 0;
}

int scanner_open(struct scanner *scanner, const char *path, struct problem *problem)
{
	*scanner = (struct scanner){.problem = problem};
	snprintf(scanner->path, sizeof(scanner->path), "%s", path);

	/* Opening a pipe would otherwise wait, and stop the exhibit. */
	scanner->fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
	if (scanner->fd < 0)
		return cannot_read(scanner);

	int result = read_file(scanner);
	if (!scanner->file)
		close(scanner->fd);
	return result;
}

void scanner_close(struct scanner *scanner)
{
	if (!scanner->file)
		return;
	munmap(scanner->file, scanner->size + 1);
	close(scanner->fd);
	scanner->file = NULL;
}

bool scanner_is_current(const struct scanner *scanner)
{
	struct stat then, now;

	return fstat(scanner->fd, &then) == 0 && stat(scanner->path, &now) == 0 &&
	       then.st_ino == now.st_ino;
}

/* Moves the next character into the token. */
static void take(struct scanner *scanner)
{
	if (scanner->length < sizeof(scanner->text) - 1) {
		scanner->text[scanner->length] = *scanner->next;
		scanner->text[scanner->length + 1] = '\0';
	}
	scanner->length++;
	scanner->next++;
}

static bool at_line_end(const struct scanner *scanner)
{
	return *scanner->next == '\n' || *scanner->next == '\r' || *scanner->next == '\0';
}

static bool is_word(char character)
{
	return isalnum((unsigned char)character) || character == '_';
}

static int read_string(struct scanner *scanner)
{
	scanner->token = TOKEN_STRING;
	for (scanner->next++; *scanner->next != '"'; take(scanner)) {
		scanner->next += *scanner->next == '\\';
		if (at_line_end(scanner))
			return scanner_refuse(scanner, "this string has no closing quote");
	}
	scanner->next++;
	return 0;
}

static void read_word_or_mark(struct scanner *scanner)
{
	scanner->token = is_word(*scanner->next) ? TOKEN_WORD : TOKEN_MARK;
	/* A mark is a whole UTF-8 character, so that a message can quote it. */
	do
		take(scanner);
	while (scanner->token == TOKEN_WORD ? is_word(*scanner->next)
					    : (*scanner->next & 0xc0) == 0x80);
}

int scanner_next(struct scanner *scanner)
{
	scanner->token = TOKEN_END;
	scanner->text[0] = '\0';
	scanner->length = 0;
	for (;;) {
		scanner->next += strspn(scanner->next, " \t\n\v\f\r");
		if (*scanner->next == '\0')
			return 0;
		scanner->start = scanner->next;
		if (strncmp(scanner->next, "/*", 2) != 0)
			break;

		const char *end = strstr(scanner->next + 2, "*/");
		if (!end)
			return scanner_refuse(scanner, "this comment has no closing */");
		scanner->next = end + 2;
	}
	if (*scanner->next == '"')
		return read_string(scanner);
	if (strncmp(scanner->next, "//", 2) == 0) {
		scanner->token = TOKEN_COMMENT;
		for (scanner->next += 2; !at_line_end(scanner);)
			take(scanner);
	} else {
		read_word_or_mark(scanner);
	}
	return 0;
}
