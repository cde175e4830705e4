#include "base/gpio/gpio.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/text.h"
#include "base/util.h"

bool gpio_labels_match(const char *one, const char *other)
{
	static const char *const headers[] = {"", "pinctrl-bcm2835", "pinctrl-bcm2711",
					      "pinctrl-rp1"};

	if (*one && *other)
		return strcmp(one, other) == 0;
	return text_find_name(*one ? one : other, headers, COUNT_OF(headers)) >= 0;
}

static int open_if_labelled(struct gpio_chip *chip, const char *path, const char *label)
{
	struct gpiochip_info info = {0};
	char node[sizeof("/sys/bus/gpio/devices//of_node") + GPIO_MAX_NAME_SIZE];

	chip->fd = open(path, O_RDWR | O_CLOEXEC);
	if (chip->fd < 0)
		return errno == EACCES || errno == EPERM ? -EACCES : -ENODEV;
	if (ioctl(chip->fd, GPIO_GET_CHIPINFO_IOCTL, &info) < 0 || !*info.label ||
	    !gpio_labels_match(info.label, label)) {
		gpio_chip_close(chip);
		return -ENODEV;
	}
	memcpy(chip->label, info.label, sizeof(chip->label));
	snprintf(node, sizeof(node), "/sys/bus/gpio/devices/%s/of_node", info.name);
	pinctrl_read(&chip->pinctrl, "/sys/firmware/devicetree/base", node);
	return 0;
}

/* Chips are found by label, because their numbers change between kernels and between boots. */
int gpio_chip_open(struct gpio_chip *chip, const char *label)
{
	glob_t nodes;
	int outcome = -ENODEV;

	chip->fd = -1;
	if (glob("/dev/gpiochip*", 0, NULL, &nodes) != 0)
		return -ENODEV;
	for (size_t i = 0; i < nodes.gl_pathc && outcome < 0; i++) {
		int error = open_if_labelled(chip, nodes.gl_pathv[i], label);

		if (error != -ENODEV)
			outcome = error;
	}
	globfree(&nodes);
	return outcome;
}

void gpio_chip_close(struct gpio_chip *chip)
{
	if (chip->fd >= 0)
		close(chip->fd);
	chip->fd = -1;
}

int gpio_chip_line_user(const struct gpio_chip *chip, int line, char user[GPIO_LABEL_SIZE])
{
	struct gpio_v2_line_info info = {.offset = (uint32_t)line};

	if (ioctl(chip->fd, GPIO_V2_GET_LINEINFO_IOCTL, &info) < 0)
		return -errno;
	if (info.flags & GPIO_V2_LINE_FLAG_USED)
		snprintf(user, GPIO_LABEL_SIZE, "%s",
			 *info.consumer ? info.consumer : "the kernel");
	else
		snprintf(user, GPIO_LABEL_SIZE, "%s",
			 line < PINCTRL_PINS ? chip->pinctrl.users[line] : "");
	return *user != '\0';
}

int gpio_chip_request(const struct gpio_chip *chip, const struct gpio_line *lines, size_t count,
		      unsigned queue_edges)
{
	/* An attribute for each line's flags, and a last one for the outputs' levels. */
	struct gpio_v2_line_request request = {.consumer = "beamd",
					       .config.num_attrs = (uint32_t)count + 1,
					       .num_lines = (uint32_t)count,
					       .event_buffer_size = queue_edges};
	struct gpio_v2_line_config_attribute *levels = &request.config.attrs[count];

	assert(count < GPIO_V2_LINE_NUM_ATTRS_MAX);
	levels->attr.id = GPIO_V2_LINE_ATTR_ID_OUTPUT_VALUES;
	for (size_t i = 0; i < count; i++) {
		request.offsets[i] = (uint32_t)lines[i].offset;
		request.config.attrs[i] = (struct gpio_v2_line_config_attribute){
			.attr = {.id = GPIO_V2_LINE_ATTR_ID_FLAGS, .flags = lines[i].flags},
			.mask = 1U << i};
		levels->mask |= 1U << i;
		levels->attr.values |= (uint64_t)lines[i].level << i;
	}
	if (ioctl(chip->fd, GPIO_V2_GET_LINE_IOCTL, &request) < 0)
		return -errno;
	fcntl(request.fd, F_SETFL, O_NONBLOCK);
	return request.fd;
}
