/* The kiosk makes no system calls, so whoever runs it lends it these. */
#pragma once

#include <syslog.h>

#include "scene/scene.h"

struct kiosk_host {
	/* As scene_search(), log_message() and event_post(). */
	int (*load_scene)(const struct scene_folders *folders, const struct scene_name *name,
			  struct scene *scene, struct problem *problem);
	PRINTF_LIKE(2) void (*log)(int priority, const char *format, ...);
	void (*post_event)(const char *name, const char *pack_format, ...);
	/* A visit has ended, which lasted this long from its first input to its last. */
	void (*log_visit)(double seconds, const char *source, const char *scene);
};
