/* A set of lines that is held whenever it can be: its chip may come late, be busy, or go away. */
#pragma once

#include <systemd/sd-event.h>

#include "base/device_state.h"
#include "base/gpio/gpio.h"

enum {
	GPIO_OUTPUTS_MAX = 4
};

struct gpio_output {
	int line;
	bool level;
};

struct gpio_plan {
	char chip[GPIO_LABEL_SIZE]; /* empty for a Pi's header */
	struct gpio_input inputs[GPIO_REQUEST_MAX];
	size_t input_count;
	struct gpio_output outputs[GPIO_OUTPUTS_MAX];
	size_t output_count;
	bool polled; /* edges wait in the kernel for gpio_claim_poll(), and wake nobody */
	struct device_state *state; /* the caller's, which the claim keeps up to date */
	/* Either may be NULL. Neither may free the claim. */
	void (*changed)(void *user, bool held);
	void (*edges)(void *user, const struct gpio_edge *edges, size_t count);
	void *user;
};

struct gpio_claim;

/*
 * Copies the plan, which needs a line or more. Sets `*result` before its first try, so `changed`
 * may use it. Missing hardware is no error. Returns 0 or a negative errno.
 */
int gpio_claim_new(sd_event *loop, const struct gpio_plan *plan, struct gpio_claim **result);

/* Releases the lines without calling `changed`. */
void gpio_claim_free(struct gpio_claim *claim);

bool gpio_claim_is_held(const struct gpio_claim *claim);

/* Passes on the edges that wait, without waiting for the loop. */
void gpio_claim_poll(struct gpio_claim *claim);

/* An input's level, or a negative errno: -ENODEV while the lines are not held. */
int gpio_claim_get(struct gpio_claim *claim, int line);

/* Drives an output now, or as soon as the lines are held. Ignores a line that is not one. */
void gpio_claim_set(struct gpio_claim *claim, int line, bool level);
