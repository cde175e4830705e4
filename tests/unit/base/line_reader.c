#include "unit.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/line_reader.h"
#include "base/random.h"

static void note_lines(struct line_reader *reader, FILE *notes)
{
	struct problem problem;
	char *line;
	int found;

	while ((found = line_reader_next(reader, &line, &problem)) != 0)
		fprintf(notes, "%s|", found > 0 ? line : found == -EMSGSIZE ? "LONG" : "BINARY");
}

static void check_in_pieces(const char *bytes, size_t size, const char *expected, uint64_t seed)
{
	char buffer[8], seen[200] = "";
	struct line_reader reader = {.data = buffer, .size = sizeof(buffer)};
	FILE *notes = fmemopen(seen, sizeof(seen), "w");
	int ends[2];

	assert_int_equal(pipe2(ends, O_NONBLOCK), 0);
	while (size > 0) {
		size_t piece = 1 + random_below(&seed, (uint32_t)size);

		assert_int_equal(write(ends[1], bytes, piece), piece);
		bytes += piece;
		size -= piece;
		while (line_reader_fill(&reader, ends[0]) > 0)
			note_lines(&reader, notes);
		assert_false(reader.ended);
	}
	close(ends[1]);
	assert_int_equal(line_reader_fill(&reader, ends[0]), 0);
	assert_true(reader.ended);
	note_lines(&reader, notes);
	close(ends[0]);
	fclose(notes);
	assert_string_equal(seen, expected);
}

static void lines_are_the_same_however_the_bytes_arrive(void **state)
{
	static const char mixed[] =
		"a\n\n1234567\n12345678\nb\r\nx\0y\n#\rc\r\n12345678901234567890\n1234567";
	static const char long_at_the_end[] = "a\n1234567890";

	for (uint64_t seed = 0; seed < 300; seed++) {
		check_in_pieces(mixed, sizeof(mixed) - 1,
				"a||1234567|LONG|b\r|BINARY|BINARY|LONG|1234567|", seed);
		check_in_pieces(long_at_the_end, sizeof(long_at_the_end) - 1, "a|LONG|", seed);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(lines_are_the_same_however_the_bytes_arrive),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
