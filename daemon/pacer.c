#include "pacer.h"

#include "base/clock.h"

/* For the kernel's part of a flip, which goes on after the call returns: up to 2 ms on a Pi 4. */
#define MARGIN_NS (2500 * NS_PER_US)

/* The cost is the peak of the last two windows, so a slow frame counts for 5 to 10 s at 60 Hz. */
#define WINDOW_FRAMES 300

/* Each missed vblank widens the margin by a step, which takes four windows to wear off. */
#define PENALTY_STEP_NS NS_PER_MS
#define PENALTY_MAX_NS (4 * PENALTY_STEP_NS)

static uint64_t period(const struct pacer *pacer)
{
	return pacer->refresh.period_ns ? pacer->refresh.period_ns : pacer->chip_frame_ns;
}

static bool is_locked(const struct pacer *pacer)
{
	return 100 * period(pacer) >= 99 * pacer->chip_frame_ns &&
	       100 * period(pacer) <= 101 * pacer->chip_frame_ns;
}

/* Any earlier, and the previous flip might not be known to have ended. */
static uint64_t longest_lead(const struct pacer *pacer)
{
	return period(pacer) * 29 / 32;
}

static uint64_t lead(const struct pacer *pacer)
{
	if (!pacer->refresh.vblank_ns)
		return 0;
	return u64_min(pacer->cost_ns + MARGIN_NS + pacer->penalty_ns + pacer->refresh.blanking_ns,
		       longest_lead(pacer));
}

void pacer_start(struct pacer *pacer, uint64_t now_ns)
{
	/* Until it has been measured, a frame may take any time. */
	pacer->cost_ns = longest_lead(pacer);
	pacer->ready_ns = pacer->served_ns = now_ns;
	pacer->served_ns = pacer_vblank_by(pacer, now_ns + lead(pacer)) - period(pacer);
	pacer->owed_ns =
		period(pacer) < pacer->chip_frame_ns ? pacer->chip_frame_ns - period(pacer) : 0;
}

uint64_t pacer_vblank_by(const struct pacer *pacer, uint64_t when_ns)
{
	uint64_t known = pacer->refresh.vblank_ns ? pacer->refresh.vblank_ns : pacer->served_ns;
	int64_t step = (int64_t)period(pacer), past = (int64_t)(when_ns - known) % step;

	return when_ns - (uint64_t)(past < 0 ? past + step : past);
}

uint64_t pacer_vblank_after(const struct pacer *pacer, uint64_t vblank_ns)
{
	return pacer_vblank_by(pacer, vblank_ns + period(pacer) * 3 / 2);
}

uint64_t pacer_next_draw(const struct pacer *pacer)
{
	return u64_max(pacer_vblank_after(pacer, pacer->served_ns) - lead(pacer), pacer->ready_ns);
}

static uint64_t serve_until(struct pacer *pacer, uint64_t when_ns)
{
	if (when_ns < pacer_vblank_after(pacer, pacer->served_ns))
		return 0;

	uint64_t vblank_ns = pacer_vblank_by(pacer, when_ns);
	uint64_t elapsed_ns = vblank_ns - pacer->served_ns;

	pacer->served_ns = vblank_ns;
	if (is_locked(pacer))
		return (elapsed_ns + period(pacer) / 2) / period(pacer);
	elapsed_ns += pacer->owed_ns;
	pacer->owed_ns = elapsed_ns % pacer->chip_frame_ns;
	return elapsed_ns / pacer->chip_frame_ns;
}

uint64_t pacer_take_frames(struct pacer *pacer, uint64_t now_ns)
{
	return now_ns < pacer->ready_ns ? 0 : serve_until(pacer, now_ns + lead(pacer));
}

uint64_t pacer_catch_up(struct pacer *pacer, uint64_t now_ns)
{
	pacer->ready_ns = u64_max(pacer->ready_ns, now_ns);
	return serve_until(pacer, now_ns);
}

void pacer_rest_after(struct pacer *pacer, uint64_t from_ns, uint64_t until_ns)
{
	pacer->ready_ns = until_ns + u64_min((until_ns - from_ns) / 4, period(pacer));
}

void pacer_drew(struct pacer *pacer, uint64_t now_ns)
{
	uint64_t due_ns = u64_max(pacer->served_ns - lead(pacer), pacer->ready_ns);

	pacer->started_late = due_ns == pacer->ready_ns;
	/* No lead would have covered a stall, so only the miss that follows it counts. */
	if (now_ns > due_ns && now_ns - due_ns < longest_lead(pacer))
		pacer->window_cost_ns = u64_max(pacer->window_cost_ns, now_ns - due_ns);
	pacer->cost_ns = u64_max(pacer->cost_ns, pacer->window_cost_ns);
	if (++pacer->window_frames == WINDOW_FRAMES) {
		pacer->cost_ns = pacer->window_cost_ns;
		pacer->window_cost_ns = pacer->window_frames = 0;
		pacer->penalty_ns -= u64_min(pacer->penalty_ns, PENALTY_STEP_NS / 4);
	}
}

void pacer_shown(struct pacer *pacer, uint64_t meant_ns, uint64_t shown_ns)
{
	if (shown_ns > meant_ns + period(pacer) / 2 && !pacer->started_late)
		pacer->penalty_ns = u64_min(pacer->penalty_ns + PENALTY_STEP_NS, PENALTY_MAX_NS);
}
