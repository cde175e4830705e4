#include "beamctl/bench/views.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/line_reader.h"
#include "base/text.h"
#include "control/values.h"
#include "world/tour.h"

static int make_room(struct views *views, size_t count, struct problem *problem)
{
	*views = (struct views){calloc(count, sizeof(*views->list)), 0};
	return views->list ? 0 : problem_set(problem, -ENOMEM, "out of memory");
}

int views_from_tour(struct views *views, size_t count, double seconds_apart,
		    struct problem *problem)
{
	struct view view = {raybox_reset_registers, false};
	struct tour tour;
	int error = make_room(views, count, problem);

	/* A new walk on every run, so that nothing can be tuned to it. */
	tour_start(&tour, clock_now_ns(), &view.registers.pov);
	while (error == 0 && views->count < count) {
		view.registers.pov = tour_step(&tour, seconds_apart);
		views->list[views->count++] = view;
	}
	return error;
}

static int parse_view(char **fields, struct view *view, struct problem *problem)
{
	uint8_t *value = view->registers.value;

	if (pov_parse_hex(fields[0], &view->registers.pov, problem) < 0 ||
	    colour_parse(fields[1], &value[RAYBOX_SKY], problem) < 0 ||
	    colour_parse(fields[2], &value[RAYBOX_FLOOR], problem) < 0 ||
	    leak_parse(fields[3], &value[RAYBOX_LEAK], problem) < 0)
		return -EINVAL;
	if (!text_to_switch(fields[4], &view->debug))
		return problem_set(problem, -EINVAL, "debug is 0 or 1, not '%s'", fields[4]);
	return 0;
}

static int take_row(struct views *views, char *line, struct problem *problem)
{
	char *fields[5], *rest;
	size_t count = 0;

	for (line = text_skip_bom(line); count < COUNT_OF(fields); line = NULL, count++)
		if (!(fields[count] = strtok_r(line, " \t\r", &rest)))
			break;
	if (count == 0 || fields[0][0] == '#' || strcasecmp(fields[0], "pov") == 0)
		return 0;
	if (count < COUNT_OF(fields))
		return problem_set(
			problem, -EINVAL,
			"a row needs pov, sky, floor, leak and debug, with tabs between");
	if (views->count == VIEWS_MAX)
		return problem_set(problem, -EFBIG, "more than %d views", VIEWS_MAX);
	return parse_view(fields, &views->list[views->count++], problem);
}

static int read_rows(struct views *views, int fd, const char *path, struct problem *problem)
{
	char buffer[4096], *line;
	struct line_reader reader = {.data = buffer, .size = sizeof(buffer)};

	for (int number = 1; number <= 2 * VIEWS_MAX;) {
		int result = line_reader_next(&reader, &line, problem);

		if (result == 0 && reader.ended)
			return views->count
				       ? 0
				       : problem_set(problem, -EINVAL, "%s has no views", path);
		if (result == 0 && line_reader_fill(&reader, fd) < 0)
			return problem_set(problem, -EIO, "cannot read %s: %s", path,
					   strerror(errno));
		if (result < 0 || (result > 0 && take_row(views, line, problem) < 0))
			return problem_set(problem, -EINVAL, "%s:%d: %s", path, number,
					   problem->text);
		number += result;
	}
	return problem_set(problem, -EFBIG, "%s has more than %d lines", path, 2 * VIEWS_MAX);
}

int views_read(struct views *views, const char *path, struct problem *problem)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		return problem_set(problem, -errno, "cannot read %s: %s", path, strerror(errno));

	int error = make_room(views, VIEWS_MAX, problem);
	if (error == 0)
		error = read_rows(views, fd, path, problem);
	close(fd);
	return error;
}
