/* Device trees laid out as sysfs shows them, with the groups of bcm270x.dtsi and rp1.dtsi. */
#include "base/gpio/pinctrl.h"

#include <endian.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/util.h"
#include "unit.h"

#define TEXT(path, text) put(path, text, sizeof(text))
#define CELLS(path, ...)                                                                           \
	put_cells(path, (uint32_t[]){__VA_ARGS__}, COUNT_OF(((uint32_t[]){__VA_ARGS__})))

static char tree[32];

static int set_up(void **state)
{
	snprintf(tree, sizeof(tree), "/tmp/pinctrl-XXXXXX");
	return mkdtemp(tree) ? chdir(tree) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
	return remove(path);
}

static int tear_down(void **state)
{
	return nftw(tree, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static void put(const char *path, const void *value, size_t size)
{
	char folder[128];

	for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
		snprintf(folder, sizeof(folder), "%.*s", (int)(slash - path), path);
		mkdir(folder, 0700);
	}

	FILE *file = fopen(path, "we");
	assert_int_equal(fwrite(value, 1, size, file), size);
	fclose(file);
}

static void put_cells(const char *path, uint32_t *cells, size_t count)
{
	for (size_t i = 0; i < count; i++)
		cells[i] = htobe32(cells[i]);
	put(path, cells, count * sizeof(*cells));
}

static void expect_taken(const char *wanted)
{
	struct pinctrl pinctrl;
	char taken[256] = "";

	pinctrl_read(&pinctrl, tree, "soc/gpio");
	for (int pin = 0; pin < PINCTRL_PINS; pin++)
		if (*pinctrl.users[pin])
			snprintf(taken + strlen(taken), sizeof(taken) - strlen(taken), "%d:%s ",
				 pin, pinctrl.users[pin]);
	assert_string_equal(taken, wanted);
}

static void only_an_enabled_device_takes_its_pins(void **state)
{
	expect_taken("");
	CELLS("soc/gpio/dpi_pins/brcm,pins", 22, 25, 9999);
	CELLS("soc/gpio/dpi_pins/brcm,function", 6);
	CELLS("soc/gpio/dpi_pins/phandle", 7);
	expect_taken("");
	CELLS("soc/dpi/pinctrl-0", 3, 7);
	expect_taken("22:dpi 25:dpi ");
	TEXT("soc/dpi/status", "disabled");
	expect_taken("");
	TEXT("soc/dpi/status", "okay");
	expect_taken("22:dpi 25:dpi ");
	TEXT("soc/status", "disabled");
	expect_taken("");
}

static void pins_that_stay_gpio_are_free(void **state)
{
	CELLS("soc/gpio/mixed/brcm,pins", 22, 23, 24);
	CELLS("soc/gpio/mixed/brcm,function", 0, 4, 1);
	CELLS("soc/gpio/mixed/phandle", 1);
	CELLS("soc/gpio/pulled/brcm,pins", 25);
	CELLS("soc/gpio/pulled/phandle", 2);
	TEXT("soc/gpio/plain/pins", "gpio26");
	TEXT("soc/gpio/plain/function", "gpio");
	CELLS("soc/gpio/plain/phandle", 3);
	CELLS("hat/pinctrl-0", 1, 2, 3);
	expect_taken("23:hat ");
}

static void a_pi_5_names_its_pins_in_groups_and_their_parts(void **state)
{
	TEXT("soc/gpio/dpi_pins/pins", "gpio2\0gpio27");
	TEXT("soc/gpio/dpi_pins/function", "dpi");
	CELLS("soc/gpio/dpi_pins/phandle", 1);
	TEXT("soc/gpio/uart_pins/pin_txd/pins", "gpio14");
	TEXT("soc/gpio/uart_pins/pin_txd/function", "uart0");
	CELLS("soc/gpio/uart_pins/phandle", 2);
	TEXT("soc/other_gpio/wifi_pins/pins", "gpio24");
	TEXT("soc/other_gpio/wifi_pins/function", "sd2");
	CELLS("soc/other_gpio/wifi_pins/phandle", 3);
	CELLS("axi/rp1/dpi/pinctrl-0", 1);
	CELLS("axi/rp1/serial/pinctrl-0", 2);
	CELLS("axi/mmc/pinctrl-0", 3);
	expect_taken("2:dpi 14:serial 27:dpi ");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_setup_teardown(only_an_enabled_device_takes_its_pins, set_up,
						tear_down),
		cmocka_unit_test_setup_teardown(pins_that_stay_gpio_are_free, set_up, tear_down),
		cmocka_unit_test_setup_teardown(a_pi_5_names_its_pins_in_groups_and_their_parts,
						set_up, tear_down),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
