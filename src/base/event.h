/* What happens in the daemon, as a JSON object a line, for scripts that listen. */
#pragma once

/*
 * Posts {"event": name, ..., "time": microseconds on clock_now_ns()}. `pack_format` is
 * json_pack()'s format for an object of the other fields, as in "{ss sb}", and its strings must be
 * valid UTF-8. With no listener the arguments are never read, so don't use "o", which hands over a
 * reference. Call from the event loop's thread only.
 */
void event_post(const char *name, const char *pack_format, ...);

/* `line` has no LF, and is borrowed for the call. */
typedef void event_listener(void *user, const char *line);

/* There is one listener at a time, or none (NULL). */
void event_set_listener(event_listener *listener, void *user);
