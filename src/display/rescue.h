/* Puts a terminal or console right even when the process dies without unwinding. */
#pragma once

/*
 * Runs `restore` on exit() and on any signal that would kill the process, which then dies as it
 * would have. `restore` must be safe in a signal handler. There is one at a time.
 */
void rescue_arm(void (*restore)(void));
void rescue_disarm(void);
