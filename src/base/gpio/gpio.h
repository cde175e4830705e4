/* GPIO lines, the same over libgpiod 1.6 and 2.x. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
	GPIO_NONE = -1, /* in settings: no line */
	GPIO_LINE_MAX = 511,
	GPIO_LABEL_SIZE = 32,
	GPIO_REQUEST_MAX = 32, /* lines in one request */
};

struct gpio_chip;
struct gpio_lines;

/*
 * Opens the chip with this label, or for "" a Raspberry Pi's header. -ENODEV if there is none, or
 * -EACCES if it may be among those that this user can't open.
 */
int gpio_chip_open(const char *label, struct gpio_chip **result);
void gpio_chip_close(struct gpio_chip *chip);
const char *gpio_chip_label(const struct gpio_chip *chip);
bool gpio_chip_has_gone(struct gpio_chip *chip);

/* Returns 1 and names the user if the line is taken, 0 if it is free, or a negative errno. */
int gpio_chip_line_user(struct gpio_chip *chip, int line, char *user, size_t size);

enum gpio_bias {
	GPIO_BIAS_NONE,
	GPIO_BIAS_PULL_UP,
	GPIO_BIAS_PULL_DOWN,
};

enum gpio_edges {
	GPIO_EDGES_BOTH,
	GPIO_EDGES_RISING,
	GPIO_EDGES_NONE,
};

struct gpio_input {
	int line;
	enum gpio_bias bias;
	enum gpio_edges edges;
};

struct gpio_edge {
	uint64_t when_ns; /* on clock_now_ns() */
	int line;
	bool rising;
	bool after_loss; /* the kernel's queue was full, so edges near this one may be missing */
};

/*
 * Request all of the lines or none: -EBUSY if one is taken, -EINVAL if the chip has no such line.
 * Release them before closing the chip. Levels are those on the wire.
 */
int gpio_request_inputs(struct gpio_chip *chip, const struct gpio_input *inputs, size_t count,
			struct gpio_lines **result);
int gpio_request_output(struct gpio_chip *chip, int line, bool level, struct gpio_lines **result);
void gpio_release(struct gpio_lines *lines);

/* Readable when edges wait, or when the chip has gone. Borrowed. */
int gpio_fd(const struct gpio_lines *lines);

/* Never blocks. Returns how many edges it stored, oldest first, or -ENODEV if the chip has gone. */
int gpio_read_edges(struct gpio_lines *lines, struct gpio_edge *edges, size_t room);

/* Returns 0, 1 or a negative errno. */
int gpio_get(struct gpio_lines *lines, int line);
int gpio_set(struct gpio_lines *lines, int line, bool level);

/* Adds `edge` to `count` edges that are in time order, after any of the same time. */
void gpio_edge_insert(struct gpio_edge *edges, size_t count, struct gpio_edge edge);
