/* A client's bytes, through the line reader and the command parser. */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/line_reader.h"
#include "control/command.h"
#include "fuzz.h"

static void check_command(const struct command *command)
{
	if (command->kind == COMMAND_SPI)
		assert(command->spi.bits > 0 && command->spi.bits <= 8 * COMMAND_SPI_BYTES_MAX);
	if (command->kind == COMMAND_PIN)
		assert(command->pin.pin < PINS);
	/* A client can never name a path. */
	if (command->kind == COMMAND_SCENE)
		assert(command->scene.text[0] && !strpbrk(command->scene.text, "/."));
}

static void parse(const char *line)
{
	struct parsed_command parsed;
	struct problem problem = {0};
	char *copy = fuzz_text((const uint8_t *)line, strlen(line));
	int result = command_parse(copy, &parsed, &problem);

	fuzz_check_refusal(result, &problem);
	if (result > 0)
		check_command(&parsed.command);
	free(copy);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char buffer[COMMAND_LINE_MAX], *line;
	struct line_reader reader = {.data = buffer, .size = sizeof(buffer)};
	int fd = open(fuzz_file(data, size), O_RDONLY | O_CLOEXEC);

	for (;;) {
		struct problem problem = {0};
		int result = line_reader_next(&reader, &line, &problem);

		fuzz_check_refusal(result, &problem);
		if (result > 0)
			parse(line);
		else if (result == 0 && reader.ended)
			break;
		else if (result == 0)
			line_reader_fill(&reader, fd);
	}
	close(fd);
	return 0;
}
