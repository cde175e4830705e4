/* A set of lines that is held whenever it can be: its chip may come late, be busy, or go away. */
#pragma once

#include <systemd/sd-event.h>

#include "base/device_state.h"
#include "base/gpio/gpio.h"

enum {
	GPIO_PLAN_LINES_MAX = 40
};

struct gpio_plan {
	char chip[GPIO_LABEL_SIZE]; /* empty for a Pi's header */
	struct gpio_line lines[GPIO_PLAN_LINES_MAX];
	size_t count;
	/* Each line is held by itself. Otherwise all or none are, and their edges share a queue. */
	bool independent;
	bool by_default; /* nobody asked for it, so on a machine that is no Pi it is off */
	bool polled;     /* edges wait in the kernel for gpio_claim_poll(), and wake nobody */
	struct device_state *state; /* the caller's, which the claim keeps up to date */
	/* Lines were gained, or all were lost. Neither callback may free the claim. */
	void (*changed)(void *user, bool held);
	/* Each line's edges are in order. A kernel thread queues them, so lines may overtake. */
	void (*edges)(void *user, const struct gpio_edge *edges, size_t count);
	void *user;
};

struct gpio_claim;

/*
 * Copies the plan, which needs a line or more. Sets `*result` before its first try, so `changed`
 * may use it. Missing hardware is no error. Returns 0 or a negative errno; free it either way.
 */
int gpio_claim_new(sd_event *loop, const struct gpio_plan *plan, struct gpio_claim **result);

/* Releases the lines without calling `changed`. */
void gpio_claim_free(struct gpio_claim *claim);

bool gpio_claim_holds(const struct gpio_claim *claim, int line);

/* Passes on the edges that wait, without waiting for the loop. */
void gpio_claim_poll(struct gpio_claim *claim);

/* An input's level, or a negative errno: -ENODEV while the line is not held. */
int gpio_claim_get(const struct gpio_claim *claim, int line);

/* Drives an output now, or as soon as it is held. Ignores a line that is not in the plan. */
void gpio_claim_set(struct gpio_claim *claim, int line, bool level);
