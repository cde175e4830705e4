/* The USB demo board: finds it by serial number, and carries its session's bytes. */
#pragma once

#include "link/link.h"

struct board;

/* It is off if `serial` is empty. Returns 0 or a negative errno; free `*result` either way. */
int board_new(sd_event *loop, const char *serial, struct board **result);
void board_free(struct board *board);

void board_show(struct board *board, const struct link_view *view);
void board_report(const struct board *board, json_t *devices);
