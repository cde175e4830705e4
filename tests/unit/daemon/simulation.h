/* The real frame loop and kiosk, on a simulated clock, with a display that shows each picture at
 * once. */
#pragma once

#include <string.h>

#include "base/clock.h"
#include "config.h"
#include "frame_loop.h"
#include "unit.h"

static struct config config;
static struct kiosk kiosk;
static struct frame_loop loop;
static struct {
	uint64_t now_ns, wake_ns;
	uint64_t wakes, shows, shown_generation;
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

/* With the settings in `config`. */
static inline void sim_start(const struct scene_name *scene)
{
	struct problem problem;

	kiosk_finish(&kiosk);
	memset(&kiosk, 0, sizeof(kiosk));
	memset(&sim, 0, sizeof(sim));
	sim.now_ns = NS_PER_S;
	assert_int_equal(kiosk_init(&kiosk, (struct kiosk_host){scene_load, sim_log}, &config.kiosk,
				    &config.animations, scene, 1, &problem),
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
