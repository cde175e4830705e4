/*
 * GPIO chips and lines, through the kernel's character device. libgpiod is not used because its
 * versions in Debian 12 and 13 share no API, and the older has no way to tell that edges were lost.
 */
#pragma once

#include <linux/gpio.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/gpio/pinctrl.h"

enum {
	GPIO_NONE = -1, /* in settings: no line */
	GPIO_LINE_MAX = 511,
	GPIO_LABEL_SIZE = GPIO_MAX_NAME_SIZE,
};

enum {
	GPIO_OUTPUT = GPIO_V2_LINE_FLAG_OUTPUT,
	GPIO_RISING_EDGES = GPIO_V2_LINE_FLAG_INPUT | GPIO_V2_LINE_FLAG_EDGE_RISING,
	GPIO_BOTH_EDGES = GPIO_RISING_EDGES | GPIO_V2_LINE_FLAG_EDGE_FALLING,
	GPIO_PULL_UP = GPIO_V2_LINE_FLAG_BIAS_PULL_UP,
	GPIO_PULL_DOWN = GPIO_V2_LINE_FLAG_BIAS_PULL_DOWN,
	GPIO_NO_PULL = GPIO_V2_LINE_FLAG_BIAS_DISABLED,
};

/* Levels are those on the wire. */
struct gpio_line {
	int offset;
	unsigned flags; /* GPIO_OUTPUT, or which edges and which pull */
	bool level;     /* of an output */
};

struct gpio_edge {
	uint64_t when_ns; /* on clock_now_ns() */
	int line;
	bool rising;
	bool after_loss; /* the kernel's queue was full, and dropped this line's previous edge */
};

struct gpio_chip {
	int fd; /* -1 while closed */
	char label[GPIO_LABEL_SIZE];
	struct pinctrl pinctrl;
};

/* Whether two labels name one chip. "" stands for any that a Raspberry Pi's header has. */
bool gpio_labels_match(const char *one, const char *other);

/*
 * Opens the chip with this label, or for "" a Raspberry Pi's header. -ENODEV if there is none, or
 * -EACCES if it may be among those that this user can't open.
 */
int gpio_chip_open(struct gpio_chip *chip, const char *label);
void gpio_chip_close(struct gpio_chip *chip);

/*
 * Returns 1 and names the user if a program, a driver or the device tree has taken the line, or 0
 * if it is free. -EINVAL if the chip has no such line, and -ENODEV if the chip has gone.
 */
int gpio_chip_line_user(const struct gpio_chip *chip, int line, char user[GPIO_LABEL_SIZE]);

/*
 * Requests up to nine lines, all or none, with one queue of `queue_edges` for their edges. Returns
 * a descriptor that does not block and that the caller closes, or a negative errno.
 */
int gpio_chip_request(const struct gpio_chip *chip, const struct gpio_line *lines, size_t count,
		      unsigned queue_edges);
