/* Restores a terminal or console even when the process dies without cleaning up. */
#pragma once

/*
 * Runs `restore` on exit() and on any signal that would kill the process, which then dies as it
 * would have. `restore` must be safe in a signal handler, and do nothing if there is nothing to
 * restore. It replaces any earlier one.
 */
void crash_set_handler(void (*restore)(void));
