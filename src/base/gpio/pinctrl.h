/*
 * The pins that the device tree gives to something other than GPIO, such as a DPI panel or a UART.
 *
 * A Pi's kernel lists them as free, and grants a request for one by taking it from its device until
 * the next boot. Its own table is in debugfs, which only root can read. The device tree is public.
 */
#pragma once

#include <linux/gpio.h>

enum {
	PINCTRL_PINS = 64 /* a Pi has 54 or 58 */
};

struct pinctrl {
	char users[PINCTRL_PINS][GPIO_MAX_NAME_SIZE]; /* each pin's device, or "" */
};

/* Both are folders in sysfs: the tree's root, and the GPIO chip's node. They need not exist. */
void pinctrl_read(struct pinctrl *pinctrl, const char *tree, const char *controller);
