#include "beamctl/bench/views.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/clock.h"
#include "base/text.h"
#include "base/text_file.h"
#include "control/values.h"
#include "world/tour.h"

static int make_room(struct views *views, size_t count, struct problem *problem)
{
	*views = (struct views){calloc(count, sizeof(*views->list)), 0};
	return views->list ? 0 : problem_set(problem, -ENOMEM, "out of memory");
}

int views_from_tour(struct views *views, size_t count, int frames_apart, uint64_t seed,
		    struct problem *problem)
{
	struct view view = {raybox_reset_registers, false};
	double seconds_apart = frames_apart * (double)vga_frame_ns(&raybox_timing) / NS_PER_S;
	static struct tour tour;
	int error = make_room(views, count, problem);

	tour_start(&tour, &raybox_stock_rom, seed, &view.registers.pov);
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

	for (; count < COUNT_OF(fields); line = NULL, count++)
		if (!(fields[count] = strtok_r(line, " \t", &rest)))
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

static int read_rows(struct views *views, char *text, const char *path, struct problem *problem)
{
	for (int number = 1; text; number++)
		if (take_row(views, strsep(&text, "\n"), problem) < 0)
			return problem_set(problem, -EINVAL, "%s:%d: %s", path, number,
					   problem->text);
	return views->count ? 0 : problem_set(problem, -EINVAL, "%s has no views", path);
}

int views_read(struct views *views, const char *path, struct problem *problem)
{
	char *text = NULL;
	int error = text_file_read(path, VIEWS_FILE_MIB_MAX, &text, problem);

	if (error == 0)
		error = make_room(views, VIEWS_MAX, problem);
	if (error == 0)
		error = read_rows(views, text, path, problem);
	free(text);
	return error;
}
