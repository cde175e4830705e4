/* The real frame loop and kiosk, on a simulated clock, with a display that never waits. */
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/event.h"
#include "config.h"
#include "config/keys.h"
#include "frame_loop.h"
#include "unit.h"

static struct config config;
static struct kiosk kiosk;
static struct frame_loop loop;
static struct {
	uint64_t now_ns, wake_ns;
	uint64_t wakes, shows, shown_generation;
	int visits_logged;
	double last_visit_seconds;
	void (*on_show)(void); /* may be set */
} sim;

static uint64_t sim_now(void *user)
{
	return sim.now_ns;
}

static void sim_wake_at(void *user, uint64_t when_ns)
{
	sim.wake_ns = when_ns;
}

static struct display_refresh sim_refresh(void *user)
{
	return (struct display_refresh){0};
}

static enum display_show_result sim_show(void *user, struct kiosk *shown)
{
	sim.shows++;
	if (sim.on_show)
		sim.on_show();
	return SHOW_DONE;
}

static void sim_frame_ran(void *user, const struct kiosk *ran)
{
}

static void sim_shown(void *user, uint64_t generation)
{
	sim.shown_generation = generation;
}

PRINTF_LIKE(2) static void sim_log(int priority, const char *format, ...)
{
}

static void sim_log_visit(double seconds, const char *source, const char *scene)
{
	sim.visits_logged++;
	sim.last_visit_seconds = seconds;
}

/* With the settings in `config`. */
static inline void sim_start(const struct scene_name *scene)
{
	struct problem problem;

	if (kiosk.host.log)
		kiosk_finish(&kiosk);
	memset(&kiosk, 0, sizeof(kiosk));
	memset(&sim, 0, sizeof(sim));
	sim.now_ns = NS_PER_S;
	assert_int_equal(
		kiosk_init(&kiosk,
			   (struct kiosk_host){scene_search, sim_log, event_post, sim_log_visit},
			   &config.kiosk, &config.animations, scene, 1, &problem),
		0);
	loop = (struct frame_loop){
		.host = {sim_now, sim_wake_at, sim_refresh, sim_show, sim_frame_ran, sim_shown,
			 .user = NULL},
		.kiosk = &kiosk,
	};
	frame_loop_start(&loop);
}

/* Fires the timer this much later than was asked, as if the machine had stalled. */
static inline void sim_wake(uint64_t late_ns)
{
	sim.now_ns = u64_max(sim.now_ns, sim.wake_ns) + late_ns;
	sim.wakes++;
	frame_loop_run(&loop);
}

/* Lets time pass. With `stride_ns`, the loop stalls for up to that long while the picture moves. */
static inline void sim_pass(uint64_t ns, uint64_t stride_ns)
{
	uint64_t end_ns = sim.now_ns + ns;

	while (sim.wake_ns <= end_ns) {
		uint64_t room_ns = end_ns - u64_max(sim.now_ns, sim.wake_ns);

		sim_wake(loop.moving && room_ns > 2 * stride_ns ? stride_ns : 0);
	}
	sim.now_ns = end_ns;
}

/* A line of the socket. `control` is as in struct command. Returns 0 or a negative errno. */
static inline int sim_command(enum command_origin origin, uint32_t control, const char *text)
{
	static struct parsed_command parsed;
	struct problem problem;
	char line[100];

	snprintf(line, sizeof(line), "%s", text);
	assert_int_equal(command_parse(line, &parsed, &problem), 1);
	parsed.command.control = control;
	return frame_loop_sink(&loop).take(&loop, &parsed.command, origin, "a test", &problem);
}

/* Lines of a script, with a `;` between them. They are on screen when it returns. */
static inline void sim_script(const char *lines)
{
	char copy[2000], *rest = copy;

	snprintf(copy, sizeof(copy), "%s%s", lines, strcmp(lines, "sync") ? ";sync" : "");
	while (rest) {
		const char *line = strsep(&rest, ";");

		if (strcmp(line, "sync") != 0) {
			assert_int_equal(sim_command(ORIGIN_SCRIPT, 0, line), 0);
			continue;
		}
		for (uint64_t generation = frame_loop_sync(&loop);
		     sim.shown_generation < generation;)
			sim_wake(0);
	}
}

/* For a longer search, set BEAMD_ROUNDS. */
static inline uint64_t sim_rounds(uint64_t usual)
{
	const char *text = getenv("BEAMD_ROUNDS");

	return text ? strtoull(text, NULL, 10) : usual;
}

/* Makes `hall` and `warren` scenes. */
static inline void sim_use_worlds(void)
{
	const char *vectors = getenv("BEAMD_VECTORS");

	snprintf(config.animations.folders.main, sizeof(config.animations.folders.main),
		 "%s/worlds", vectors ? vectors : "tests/vectors");
}

/* It takes effect at the next start or reload. */
static inline void sim_set(const char *section, const char *key, const char *value)
{
	struct problem problem;

	assert_int_equal(config_set_key(&config, section, key, value, &problem), 0);
}

static inline void sim_reload(void)
{
	frame_loop_configure(&loop, &config.kiosk, &config.animations);
}
