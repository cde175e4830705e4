/* Chips are found by label, because their numbers change between kernels and between boots. */
#include <errno.h>
#include <glob.h>
#include <string.h>

#include "base/gpio/gpio_driver.h"
#include "base/util.h"

static bool label_matches(const char *label, const char *wanted)
{
	static const char *const headers[] = {"pinctrl-bcm2835", "pinctrl-bcm2711", "pinctrl-rp1"};

	if (*wanted)
		return strcmp(label, wanted) == 0;
	for (size_t i = 0; i < COUNT_OF(headers); i++)
		if (strcmp(label, headers[i]) == 0)
			return true;
	return false;
}

static int open_if_labelled(const char *path, const char *label, struct gpio_chip **result)
{
	struct gpio_chip *chip;
	int error = gpio_chip_open_path(path, &chip);

	if (error < 0)
		return error == -EACCES || error == -EPERM ? -EACCES : -ENODEV;
	if (!label_matches(gpio_chip_label(chip), label)) {
		gpio_chip_close(chip);
		return -ENODEV;
	}
	*result = chip;
	return 0;
}

int gpio_chip_open(const char *label, struct gpio_chip **result)
{
	glob_t nodes;
	int outcome = -ENODEV;

	if (glob("/dev/gpiochip*", 0, NULL, &nodes) != 0)
		return -ENODEV;
	for (size_t i = 0; i < nodes.gl_pathc && outcome < 0; i++) {
		int error = open_if_labelled(nodes.gl_pathv[i], label, result);

		if (error != -ENODEV)
			outcome = error;
	}
	globfree(&nodes);
	return outcome;
}

bool gpio_chip_has_gone(struct gpio_chip *chip)
{
	char user[GPIO_LABEL_SIZE];

	return gpio_chip_line_user(chip, 0, user, sizeof(user)) < 0;
}
