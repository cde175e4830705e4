/* Who uses which line of a Pi's header. It asks about lines, and requests none. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "base/gpio/gpio.h"
#include "beamctl/doctor/checkup.h"
#include "input/hands/hands_settings.h"

enum {
	HEADER_LINES = 28
};

/* A running daemon reports on the lines that it really wants. */
static void check_button_line(struct checkup *checkup, const char *label, int line,
			      const char *user)
{
	if (checkup->devices || strcmp(user, "beamd") == 0 || line < BUTTON_FIRST_LINE ||
	    line >= BUTTON_FIRST_LINE + BUTTON_NAMES)
		return;
	checkup_say(checkup, VERDICT_WRONG, "gpio",
		    "line %d of %s is a button's by default, but %s has it", line, label, user);
	checkup_advise("stop that program or remove that overlay, or move the button in [buttons]");
}

static void check_lines(struct checkup *checkup, struct gpio_chip *chip)
{
	char list[HEADER_LINES * (GPIO_LABEL_SIZE + 8)] = "", user[GPIO_LABEL_SIZE];

	for (int line = 0; line < HEADER_LINES; line++) {
		size_t used = strlen(list);

		if (gpio_chip_line_user(chip, line, user) <= 0)
			continue;
		snprintf(list + used, sizeof(list) - used, "%s%d (%s)", used ? ", " : "", line,
			 user);
		check_button_line(checkup, chip->label, line, user);
	}
	checkup_say(checkup, *list ? VERDICT_NOTE : VERDICT_OK, "gpio", "lines in use on %s: %s",
		    chip->label, *list ? list : "none");
}

void check_gpio(struct checkup *checkup)
{
	struct gpio_chip chip;
	int result = gpio_chip_open(&chip, "");

	if (result == 0) {
		check_lines(checkup, &chip);
		gpio_chip_close(&chip);
	} else if (result == -EACCES) {
		checkup_say(checkup, VERDICT_NOTE, "gpio",
			    "run this with sudo to see the lines in use");
	} else {
		checkup_say(checkup, VERDICT_NOTE, "gpio", "no Raspberry Pi header");
	}
}
