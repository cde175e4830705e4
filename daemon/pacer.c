#include "pacer.h"

#include "base/clock.h"

/* For the kernel's part of a flip, and for a frame that costs more than those before it. */
#define MARGIN_NS (2 * NS_PER_MS)

/* The cost rises by a step at most and falls slowly, so that one slow frame does not rule it. */
#define RISE_NS NS_PER_MS
#define FALL_NS (RISE_NS / 16)

static uint64_t period(const struct pacer *pacer)
{
	return pacer->refresh.period_ns ? pacer->refresh.period_ns : pacer->chip_frame_ns;
}

static bool is_locked(const struct pacer *pacer)
{
	return 100 * period(pacer) >= 99 * pacer->chip_frame_ns &&
	       100 * period(pacer) <= 101 * pacer->chip_frame_ns;
}

static uint64_t lead(const struct pacer *pacer)
{
	if (!pacer->refresh.vblank_ns)
		return 0;
	return u64_min(pacer->cost_ns + MARGIN_NS, period(pacer) * 3 / 4);
}

void pacer_start(struct pacer *pacer, uint64_t now_ns)
{
	pacer->served_ns = now_ns;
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

static void allow_more_time(struct pacer *pacer, uint64_t more_ns)
{
	pacer->cost_ns = u64_min(pacer->cost_ns + u64_min(more_ns, RISE_NS), period(pacer) * 3 / 4);
}

void pacer_drew(struct pacer *pacer, uint64_t now_ns)
{
	uint64_t due_ns = u64_max(pacer->served_ns - lead(pacer), pacer->ready_ns);

	pacer->was_hurried = due_ns == pacer->ready_ns;
	if (now_ns > due_ns + pacer->cost_ns)
		allow_more_time(pacer, now_ns - due_ns - pacer->cost_ns);
	else
		pacer->cost_ns -= u64_min(pacer->cost_ns, FALL_NS);
}

void pacer_shown(struct pacer *pacer, uint64_t meant_ns, uint64_t shown_ns)
{
	if (shown_ns > meant_ns + period(pacer) / 2 && !pacer->was_hurried)
		allow_more_time(pacer, RISE_NS);
}
