#include "display/kms/search.h"

#include <errno.h>
#include <string.h>

#include "display/nodes.h"

static void note_obstacle(const char *path, int error, struct finding *finding)
{
	if (error == -EBUSY)
		problem_set(
			&finding->detail, error,
			"another program, such as a desktop or a boot splash, is DRM master of %s; "
			"waiting for it to let go",
			path);
	else if (!node_explain(path, error, &finding->detail))
		return;
	finding->presence = PRESENCE_BLOCKED;
}

static void try_card(const char *path, const struct screen_search *search,
		     struct search_result *best, struct finding *finding)
{
	struct search_result found;
	int error = card_open(path, &found.card);

	if (error < 0) {
		note_obstacle(path, error, finding);
		return;
	}
	screen_find(found.card, search, &found.screen);
	if (found.screen.chance > best->screen.chance) {
		card_free(best->card);
		*best = found;
	} else {
		card_free(found.card);
	}
}

static void explain_absence(const struct screen *screen, const char *wanted,
			    struct finding *finding)
{
	finding->presence = PRESENCE_ABSENT;
	if (screen->chance == SCREEN_NO_CARD)
		problem_set(&finding->detail, 0,
			    "no graphics card with an output in /dev/dri; waiting for one");
	else if (screen->chance == SCREEN_NO_CONNECTOR)
		problem_set(&finding->detail, 0,
			    "no connector is called %s; display.connector can be %s", wanted,
			    screen->connectors);
	else
		problem_set(&finding->detail, 0, "no screen on %s; waiting for one",
			    *wanted ? wanted : screen->connectors);
}

struct search_result search_cards(const struct display_host *host, const struct card *held,
				  struct screen_search search, struct finding *finding)
{
	struct search_result best = {0};
	glob_t nodes;

	if (held)
		screen_find(held, &search, &best.screen);
	if (best.screen.chance == SCREEN_CONNECTED ||
	    (best.screen.chance == SCREEN_PERHAPS && !search.probe))
		return best;

	/* A new card may have taken the name of one that has gone. */
	const char *skip = best.screen.chance == SCREEN_NO_CARD || !held ? "" : held->path;
	search.favourite = 0;
	search.probe = true;
	nodes_list(host, "dri/card", &nodes);
	for (size_t i = 0; i < nodes.gl_pathc && best.screen.chance < SCREEN_CONNECTED; i++)
		if (strcmp(nodes.gl_pathv[i], skip) != 0)
			try_card(nodes.gl_pathv[i], &search, &best, finding);
	globfree(&nodes);
	if (best.screen.chance >= SCREEN_PERHAPS)
		return best;

	if (finding->presence != PRESENCE_BLOCKED)
		explain_absence(&best.screen, host->settings.connector, finding);
	/* The kernel polls some connectors only every ten seconds, and a master leaves silently. */
	finding->keep_trying =
		finding->presence == PRESENCE_BLOCKED || best.screen.chance != SCREEN_NO_CARD;
	return best;
}
