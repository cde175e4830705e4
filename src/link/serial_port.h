/*
 * A USB serial port that never holds up the event loop. Opening, configuring and closing one each
 * wait for the device, O_NONBLOCK or not: 5 s for each request that a hung board ignores, and 30 s
 * for unsent bytes. So a thread does those, and sleeps in between.
 */
#pragma once

/*
 * Starts to open `path` raw, locked and non-blocking. Returns a handle, which is a descriptor that
 * becomes readable when that is done, or a negative errno. It waits for any earlier port to close.
 * Closing the handle closes the port in the background. On exit, unsent bytes get half a second.
 */
int serial_port_open(const char *path);

/* Returns the port's descriptor, which the handle owns, or a negative errno. Call it once. */
int serial_port_take(int handle);
