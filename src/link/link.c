#include "link/link.h"

#include <errno.h>
#include <stdlib.h>

#include "base/log.h"
#include "link/board.h"
#include "link/wired.h"

struct link {
	struct wired *wired;
	struct board *board;
};

int link_new(sd_event *loop, const struct link_settings *settings, struct link **result)
{
	if (wired_is_configured(settings) && settings->board[0])
		log_warning(
			"chip.board is set as well as the wired link: unless they are two chips, "
			"the board and this computer now drive the same pins, so unset one");

	struct link *link = calloc(1, sizeof(*link));
	if (!link)
		return -ENOMEM;

	int error = wired_new(loop, settings, &link->wired);
	if (error >= 0)
		error = board_new(loop, settings->board, &link->board);
	if (error < 0) {
		link_free(link);
		return error;
	}
	*result = link;
	return 0;
}

void link_free(struct link *link)
{
	if (!link)
		return;
	board_free(link->board);
	wired_free(link->wired);
	free(link);
}

void link_show(struct link *link, const struct link_view *view)
{
	wired_show(link->wired, view);
	board_show(link->board, view);
}

void link_report(const struct link *link, json_t *devices)
{
	wired_report(link->wired, devices);
	board_report(link->board, devices);
}
