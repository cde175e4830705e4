/* GPIO, SPI and USB. No line is requested and no port opened, as that could disturb its user. */
#include <errno.h>
#include <fnmatch.h>
#include <glob.h>
#include <ini.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/gpio/gpio.h"
#include "base/spidev.h"
#include "beamctl/doctor/programs.h"
#include "beamctl/doctor/report.h"
#include "input/controls/settings.h"
#include "link/board_finder.h"

enum {
	HEADER_LINES = 28
};

/* A running daemon reports on the lines that it really wants. */
static void check_button_line(struct report *report, const char *label, int line, const char *user)
{
	if (report->devices || strcmp(user, "beamd") == 0 || line < BUTTON_FIRST_LINE ||
	    line >= BUTTON_FIRST_LINE + BUTTON_NAMES)
		return;
	report_add(report, SEVERITY_WRONG, "gpio",
		   "line %d of %s is a button's by default, but %s has it", line, label, user);
	report_advise("stop that program or remove that overlay, or move the button in [buttons]");
}

static void check_lines(struct report *report, struct gpio_chip *chip)
{
	char list[HEADER_LINES * (GPIO_LABEL_SIZE + 8)] = "", user[GPIO_LABEL_SIZE];

	for (int line = 0; line < HEADER_LINES; line++) {
		size_t used = strlen(list);

		if (gpio_chip_line_user(chip, line, user) <= 0)
			continue;
		snprintf(list + used, sizeof(list) - used, "%s%d (%s)", used ? ", " : "", line,
			 user);
		check_button_line(report, chip->label, line, user);
	}
	report_add(report, *list ? SEVERITY_NOTE : SEVERITY_OK, "gpio", "lines in use on %s: %s",
		   chip->label, *list ? list : "none");
}

void check_gpio(struct report *report)
{
	struct gpio_chip chip;
	int result = gpio_chip_open(&chip, "");

	if (result == 0) {
		check_lines(report, &chip);
		gpio_chip_close(&chip);
	} else if (result == -EACCES) {
		report_add(report, SEVERITY_NOTE, "gpio",
			   "run this with sudo to see the lines in use");
	} else {
		report_add(report, SEVERITY_NOTE, "gpio", "no Raspberry Pi header");
	}
}

#define BOOT_CONFIG "/boot/firmware/config.txt"

/* Lines under a filter such as [pi4] are passed over: only the firmware knows which apply. */
struct overlays {
	char spi[100]; /* the line that turns on SPI0 or SPI1 */
	bool vga666;
};

static bool matches(const char *pattern, const char *text)
{
	return fnmatch(pattern, text, 0) == 0;
}

static int read_setting(void *user, const char *filter, const char *key, const char *value)
{
	struct overlays *overlays = user;
	bool overlay = strcmp(key, "dtoverlay") == 0, parameter = strcmp(key, "dtparam") == 0;

	if (*filter && strcasecmp(filter, "all") != 0)
		return 1;
	if ((parameter && matches("*spi=on*", value)) || (overlay && matches("spi[01]-*", value)))
		snprintf(overlays->spi, sizeof(overlays->spi), "%s=%s", key, value);
	if (parameter && matches("*spi=off*", value) && matches("dtparam=*", overlays->spi))
		overlays->spi[0] = '\0';
	overlays->vga666 |= overlay && matches("*vga666*", value);
	return 1;
}

static size_t list_names(const char *pattern, char *list, size_t size)
{
	glob_t found = {0};
	size_t count = 0;

	list[0] = '\0';
	glob(pattern, 0, NULL, &found);
	for (size_t i = 0; i < found.gl_pathc; i++)
		if (!spidev_is_boot_flash(found.gl_pathv[i]))
			snprintf(list + strlen(list), size - strlen(list), "%s%s",
				 count++ ? ", " : "", basename(found.gl_pathv[i]));
	globfree(&found);
	return count;
}

static void explain_no_device(struct report *report, const struct overlays *overlays)
{
	bool needed = report_severity(report, "spi-target") == SEVERITY_WRONG ||
		      report_severity(report, "spi-register-target") == SEVERITY_WRONG ||
		      report_severity(report, "chip") == SEVERITY_WRONG;
	char buses[200];

	report_add(report, needed ? SEVERITY_WRONG : SEVERITY_NOTE, "spi",
		   "no real spidev device, which %s",
		   needed ? "the configuration names" : "only a wired chip or [spi] target needs");
	if (list_names("/sys/class/spi_master/*", buses, sizeof(buses)) > 0)
		report_advise(
			"there is an SPI bus: sudo modprobe spidev, or remove the overlay that "
			"gives it to another driver");
	else if (overlays->spi[0])
		report_advise("reboot, for %s in " BOOT_CONFIG " to take effect", overlays->spi);
	else
		report_advise("on a Pi, put dtparam=spi=on in " BOOT_CONFIG " and reboot");
}

/* Compares the devices that exist with the overlays that the firmware is asked for. */
void check_spi(struct report *report)
{
	struct overlays overlays = {0};
	char devices[400];

	ini_parse(BOOT_CONFIG, read_setting, &overlays);
	if (overlays.vga666 && overlays.spi[0]) {
		report_add(report, SEVERITY_WRONG, "spi",
			   "%s wants pins that the VGA666 overlay takes (GPIO 2 to 21)",
			   overlays.spi);
		report_advise("remove one of the two from " BOOT_CONFIG " and reboot");
	} else if (list_names("/sys/class/spidev/*", devices, sizeof(devices)) > 0) {
		report_add(report, SEVERITY_OK, "spi", "real devices in /dev: %s", devices);
	} else {
		explain_no_device(report, &overlays);
	}
}

static void check_board(struct report *report, const struct board_candidate *board)
{
	struct holders holders = program_find_holders(board->tty);

	if (holders.count > 0) {
		report_add(report, report_severity(report, "board"), "usb",
			   "board %s at %s is held by %s", board->serial, board->tty,
			   holders.names);
		report_advise("stop that before beamd uses the board");
	} else {
		report_add(report, SEVERITY_OK, "usb",
			   "a MicroPython board at %s; chip.board = %s selects it", board->tty,
			   board->serial);
	}
}

void check_boards(struct report *report)
{
	struct board_candidate boards[BOARD_CANDIDATES_MAX];
	int count = board_find_all(boards);
	enum severity severity = report_severity(report, "board");

	for (int i = 0; i < count; i++)
		check_board(report, &boards[i]);
	if (count > 0)
		return;
	report_add(report, severity, "usb", "no demo board is plugged in");
	if (severity == SEVERITY_WRONG)
		report_advise("plug it in without holding its BOOT button, or clear chip.board");
}
