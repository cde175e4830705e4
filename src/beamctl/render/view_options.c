#include "beamctl/render/view_options.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum {
	POV_WORDS_MAX = 12 /* more than a view has, so that pov_parse() is the one to object */
};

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
