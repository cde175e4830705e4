#include "beamctl/render/view_options.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum {
	POV_WORDS_MAX = 12 /* more than a view has, so that pov_parse() is the one to object */
};

int view_options_check(const struct cli *cli, const struct scene *scene, struct problem *problem)
{
	bool is_maze = scene->type->steerable, is_animated = scene->type->chip->images;
	const struct {
		const char *option;
		bool applies;
	} rows[] = {
		{"--pov", is_maze},
		{"--angle", is_maze},
		{"--zoom", is_maze},
		{"--pov-hex", is_maze},
		{"--sky", is_maze},
		{"--floor", is_maze},
		{"--leak", is_maze},
		{"--debug", is_maze},
		{"--no-tear", is_animated},
		{"--all-rows", is_animated},
		{"--animations", scene->type->load},
	};

	for (size_t i = 0; i < COUNT_OF(rows); i++)
		if (!rows[i].applies && cli_has(cli, rows[i].option))
			return problem_set(problem, -EINVAL, "%s does not apply to the scene %s",
					   rows[i].option, scene->name.text);
	return 0;
}

int view_options_finish(struct view_options *view, struct problem *problem)
{
	char text[2 * sizeof(view->pov)], *words[POV_WORDS_MAX], *rest;
	int count = 0;

	if (view->pov[0] && view->pov_hex)
		return problem_set(problem, -EINVAL, "give --pov or --pov-hex, not both");
	if (!view->pov[0] && (view->angle || view->zoom))
		return problem_set(problem, -EINVAL, "--angle and --zoom go with --pov X Y");
	if (!view->pov[0])
		return view->pov_hex ? pov_parse_hex(view->pov_hex, &view->registers.pov, problem)
				     : 0;

	snprintf(text, sizeof(text), "%s%s%s%s%s", view->pov, view->angle ? " --angle " : "",
		 view->angle ? view->angle : "", view->zoom ? " --zoom " : "",
		 view->zoom ? view->zoom : "");
	for (char *word = strtok_r(text, ", ", &rest); word && count < POV_WORDS_MAX;
	     word = strtok_r(NULL, ", ", &rest))
		words[count++] = word;
	return pov_parse(count, words, &view->registers.pov, problem);
}

void view_options_apply(const struct view_options *view, struct stage *stage)
{
	struct raybox_registers registers = view->registers;

	/* After a reset, the ray caster draws a whole frame before it takes a view. */
	raybox_run_frame(&stage->raybox, RAYBOX_INPUTS_IDLE, NULL);
	if (!view_options_have_pov(view))
		registers.pov = raybox_next_registers(&stage->raybox).pov;
	raybox_write_registers(&stage->raybox, &registers);
}
