/* libgpiod 2.x: one request, one descriptor and one deep queue for all of the lines. */
#include <errno.h>
#include <gpiod.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/gpio/gpio_driver.h"

enum {
	KERNEL_QUEUE_EDGES = 1024 /* the most that it grants */
};

struct gpio_chip {
	struct gpiod_chip *handle;
	struct gpiod_chip_info *info;
};

struct gpio_request {
	struct gpiod_line_request *handle;
	struct gpiod_edge_event_buffer *events;
	size_t count;
	unsigned offsets[GPIO_REQUEST_MAX];
	uint32_t last_numbers[GPIO_REQUEST_MAX]; /* the kernel counts each line's edges from 1 */
};

int gpio_chip_open_path(const char *path, struct gpio_chip **result)
{
	struct gpio_chip *chip = calloc(1, sizeof(*chip));

	if (!chip)
		return -ENOMEM;
	chip->handle = gpiod_chip_open(path);
	chip->info = chip->handle ? gpiod_chip_get_info(chip->handle) : NULL;
	if (!chip->info) {
		int error = -errno;

		gpio_chip_close(chip);
		return error;
	}
	*result = chip;
	return 0;
}

void gpio_chip_close(struct gpio_chip *chip)
{
	if (!chip)
		return;
	gpiod_chip_info_free(chip->info);
	gpiod_chip_close(chip->handle);
	free(chip);
}

const char *gpio_chip_label(const struct gpio_chip *chip)
{
	return gpiod_chip_info_get_label(chip->info);
}

int gpio_chip_line_user(struct gpio_chip *chip, int line, char *user, size_t size)
{
	struct gpiod_line_info *info = gpiod_chip_get_line_info(chip->handle, (unsigned)line);

	if (!info)
		return -errno;

	const char *consumer = gpiod_line_info_get_consumer(info);
	bool used = gpiod_line_info_is_used(info);

	snprintf(user, size, "%s", consumer ? consumer : "the kernel");
	gpiod_line_info_free(info);
	return used;
}

static enum gpiod_line_value value_of(bool level)
{
	return level ? GPIOD_LINE_VALUE_ACTIVE : GPIOD_LINE_VALUE_INACTIVE;
}

static void describe_input(struct gpiod_line_settings *settings, const struct gpio_input *input)
{
	static const enum gpiod_line_edge edges[] = {
		[GPIO_EDGES_BOTH] = GPIOD_LINE_EDGE_BOTH,
		[GPIO_EDGES_RISING] = GPIOD_LINE_EDGE_RISING,
		[GPIO_EDGES_NONE] = GPIOD_LINE_EDGE_NONE,
	};
	static const enum gpiod_line_bias biases[] = {
		[GPIO_BIAS_NONE] = GPIOD_LINE_BIAS_DISABLED,
		[GPIO_BIAS_PULL_UP] = GPIOD_LINE_BIAS_PULL_UP,
		[GPIO_BIAS_PULL_DOWN] = GPIOD_LINE_BIAS_PULL_DOWN,
	};

	gpiod_line_settings_set_direction(settings, GPIOD_LINE_DIRECTION_INPUT);
	gpiod_line_settings_set_edge_detection(settings, edges[input->edges]);
	gpiod_line_settings_set_bias(settings, biases[input->bias]);
}

/* A request while it is being put together. The first error sticks. */
struct draft {
	struct gpiod_line_settings *settings;
	struct gpiod_line_config *lines;
	struct gpiod_request_config *config;
	struct gpio_request *request;
	int error;
};

static struct draft draft_begin(void)
{
	struct draft draft = {gpiod_line_settings_new(), gpiod_line_config_new(),
			      gpiod_request_config_new(), calloc(1, sizeof(*draft.request)), 0};

	if (draft.request)
		draft.request->events = gpiod_edge_event_buffer_new(GPIO_BATCH);
	if (!draft.settings || !draft.lines || !draft.config || !draft.request ||
	    !draft.request->events)
		draft.error = -ENOMEM;
	return draft;
}

static void draft_add(struct draft *draft, int line)
{
	unsigned offset = (unsigned)line;

	if (gpiod_line_config_add_line_settings(draft->lines, &offset, 1, draft->settings) < 0)
		draft->error = -errno;
	draft->request->offsets[draft->request->count++] = offset;
}

static int draft_finish(struct draft *draft, struct gpio_chip *chip, struct gpio_request **result)
{
	if (draft->error == 0) {
		gpiod_request_config_set_consumer(draft->config, GPIO_CONSUMER);
		gpiod_request_config_set_event_buffer_size(draft->config, KERNEL_QUEUE_EDGES);
		draft->request->handle =
			gpiod_chip_request_lines(chip->handle, draft->config, draft->lines);
		draft->error = draft->request->handle ? 0 : -errno;
	}
	gpiod_request_config_free(draft->config);
	gpiod_line_config_free(draft->lines);
	gpiod_line_settings_free(draft->settings);
	if (draft->error < 0)
		gpio_request_free(draft->request);
	else
		*result = draft->request;
	return draft->error;
}

int gpio_request_new_inputs(struct gpio_chip *chip, const struct gpio_input *inputs, size_t count,
			    struct gpio_request **result)
{
	struct draft draft = draft_begin();

	for (size_t i = 0; i < count && draft.error == 0; i++) {
		describe_input(draft.settings, &inputs[i]);
		draft_add(&draft, inputs[i].line);
	}
	return draft_finish(&draft, chip, result);
}

int gpio_request_new_output(struct gpio_chip *chip, int line, bool level,
			    struct gpio_request **result)
{
	struct draft draft = draft_begin();

	if (draft.error == 0) {
		gpiod_line_settings_set_direction(draft.settings, GPIOD_LINE_DIRECTION_OUTPUT);
		gpiod_line_settings_set_output_value(draft.settings, value_of(level));
		draft_add(&draft, line);
	}
	return draft_finish(&draft, chip, result);
}

void gpio_request_free(struct gpio_request *request)
{
	if (!request)
		return;
	gpiod_line_request_release(request->handle);
	gpiod_edge_event_buffer_free(request->events);
	free(request);
}

size_t gpio_request_fds(struct gpio_request *request, int fds[GPIO_REQUEST_MAX])
{
	fds[0] = gpiod_line_request_get_fd(request->handle);
	return 1;
}

static struct gpio_edge take_event(struct gpio_request *request, struct gpiod_edge_event *event)
{
	unsigned offset = gpiod_edge_event_get_line_offset(event);
	uint32_t number = (uint32_t)gpiod_edge_event_get_line_seqno(event);
	size_t at = 0;

	while (request->offsets[at] != offset)
		at++;

	bool skipped = number != request->last_numbers[at] + 1;
	request->last_numbers[at] = number;
	return (struct gpio_edge){
		.when_ns = gpiod_edge_event_get_timestamp_ns(event),
		.line = (int)offset,
		.rising = gpiod_edge_event_get_event_type(event) == GPIOD_EDGE_EVENT_RISING_EDGE,
		.after_loss = skipped,
	};
}

int gpio_request_read(struct gpio_request *request, int fd, struct gpio_edge edges[GPIO_BATCH])
{
	int count =
		gpiod_line_request_read_edge_events(request->handle, request->events, GPIO_BATCH);

	for (int i = 0; i < count; i++)
		edges[i] = take_event(
			request, gpiod_edge_event_buffer_get_event(request->events, (unsigned)i));
	return count < 0 ? -errno : count;
}

int gpio_request_get(struct gpio_request *request, int line)
{
	enum gpiod_line_value value = gpiod_line_request_get_value(request->handle, (unsigned)line);

	return value == GPIOD_LINE_VALUE_ERROR ? -errno : value == GPIOD_LINE_VALUE_ACTIVE;
}

int gpio_request_set(struct gpio_request *request, int line, bool level)
{
	int failed = gpiod_line_request_set_value(request->handle, (unsigned)line, value_of(level));

	return failed ? -errno : 0;
}
