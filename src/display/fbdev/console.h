/* The kernel's text console, which draws into a framebuffer whoever else is using it. */
#pragma once

#include <stdbool.h>

/* Whether the console is attached to /dev/fbNUMBER, which is open as `fd`. */
bool console_draws_on(int fd, unsigned number);

/*
 * Stops it drawing until console_resume() or the end of the process. The kernel allows that only to
 * root and to a program started from that console. Returns whether it worked.
 */
bool console_silence(void);
void console_resume(void);
