/* What differs between libgpiod 1.6 (gpio_v1.c) and 2.x (gpio_v2.c). Private to this folder. */
#pragma once

#include "base/gpio/gpio.h"

#define GPIO_CONSUMER "beamd"

enum {
	/* The depth of a line's queue under the kernel's first GPIO interface. */
	GPIO_BATCH = 16,
};

struct gpio_request;

/* All return a negative errno on failure. Each driver also has gpio.h's other gpio_chip calls. */
int gpio_chip_open_path(const char *path, struct gpio_chip **result);

int gpio_request_new_inputs(struct gpio_chip *chip, const struct gpio_input *inputs, size_t count,
			    struct gpio_request **result);
int gpio_request_new_output(struct gpio_chip *chip, int line, bool level,
			    struct gpio_request **result);
void gpio_request_free(struct gpio_request *request);

/* Stores the descriptors that edges arrive on, and returns how many there are. */
size_t gpio_request_fds(struct gpio_request *request, int fds[GPIO_REQUEST_MAX]);

/* Reads from one of those, which must be readable. Returns how many edges it stored. */
int gpio_request_read(struct gpio_request *request, int fd, struct gpio_edge edges[GPIO_BATCH]);

int gpio_request_get(struct gpio_request *request, int line);
int gpio_request_set(struct gpio_request *request, int line, bool level);
