/* libgpiod 1.6: each line is requested by itself, and has its own descriptor. */
#include <errno.h>
#include <gpiod.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/gpio/gpio_driver.h"

struct gpio_chip {
	struct gpiod_chip *handle;
};

struct held_line {
	struct gpiod_line *handle;
	int fd; /* -1 without edges */
	bool overflowed;
};

struct gpio_request {
	size_t count;
	struct held_line lines[GPIO_REQUEST_MAX];
};

int gpio_chip_open_path(const char *path, struct gpio_chip **result)
{
	struct gpiod_chip *handle = gpiod_chip_open(path);

	if (!handle)
		return -errno;
	*result = malloc(sizeof(**result));
	if (!*result) {
		gpiod_chip_close(handle);
		return -ENOMEM;
	}
	(*result)->handle = handle;
	return 0;
}

void gpio_chip_close(struct gpio_chip *chip)
{
	if (!chip)
		return;
	gpiod_chip_close(chip->handle);
	free(chip);
}

const char *gpio_chip_label(const struct gpio_chip *chip)
{
	return gpiod_chip_label(chip->handle);
}

int gpio_chip_line_user(struct gpio_chip *chip, int line, char *user, size_t size)
{
	struct gpiod_line *handle = gpiod_chip_get_line(chip->handle, (unsigned)line);

	if (!handle)
		return -errno;

	const char *consumer = gpiod_line_consumer(handle);
	snprintf(user, size, "%s", consumer ? consumer : "the kernel");
	return gpiod_line_is_used(handle);
}

static int hold(struct gpio_request *request, struct gpio_chip *chip, int line, int type, int flags,
		bool level)
{
	struct gpiod_line_request_config config = {GPIO_CONSUMER, type, flags};
	struct gpiod_line *handle = gpiod_chip_get_line(chip->handle, (unsigned)line);

	if (!handle || gpiod_line_request(handle, &config, level) < 0)
		return -errno;
	request->lines[request->count++] =
		(struct held_line){.handle = handle, .fd = gpiod_line_event_get_fd(handle)};
	return 0;
}

static int finish(struct gpio_request *request, int error, struct gpio_request **result)
{
	if (error < 0)
		gpio_request_free(request);
	else
		*result = request;
	return error;
}

int gpio_request_new_inputs(struct gpio_chip *chip, const struct gpio_input *inputs, size_t count,
			    struct gpio_request **result)
{
	static const int types[] = {
		[GPIO_EDGES_BOTH] = GPIOD_LINE_REQUEST_EVENT_BOTH_EDGES,
		[GPIO_EDGES_RISING] = GPIOD_LINE_REQUEST_EVENT_RISING_EDGE,
		[GPIO_EDGES_NONE] = GPIOD_LINE_REQUEST_DIRECTION_INPUT,
	};
	static const int flags[] = {
		[GPIO_BIAS_NONE] = GPIOD_LINE_REQUEST_FLAG_BIAS_DISABLE,
		[GPIO_BIAS_PULL_UP] = GPIOD_LINE_REQUEST_FLAG_BIAS_PULL_UP,
		[GPIO_BIAS_PULL_DOWN] = GPIOD_LINE_REQUEST_FLAG_BIAS_PULL_DOWN,
	};
	struct gpio_request *request = calloc(1, sizeof(*request));
	int error = request ? 0 : -ENOMEM;

	for (size_t i = 0; i < count && error == 0; i++)
		error = hold(request, chip, inputs[i].line, types[inputs[i].edges],
			     flags[inputs[i].bias], false);
	return finish(request, error, result);
}

int gpio_request_new_output(struct gpio_chip *chip, int line, bool level,
			    struct gpio_request **result)
{
	struct gpio_request *request = calloc(1, sizeof(*request));

	if (!request)
		return -ENOMEM;

	int error = hold(request, chip, line, GPIOD_LINE_REQUEST_DIRECTION_OUTPUT, 0, level);
	return finish(request, error, result);
}

void gpio_request_free(struct gpio_request *request)
{
	for (size_t i = 0; request && i < request->count; i++)
		gpiod_line_release(request->lines[i].handle);
	free(request);
}

size_t gpio_request_fds(struct gpio_request *request, int fds[GPIO_REQUEST_MAX])
{
	size_t count = 0;

	for (size_t i = 0; i < request->count; i++)
		if (request->lines[i].fd >= 0)
			fds[count++] = request->lines[i].fd;
	return count;
}

int gpio_request_read(struct gpio_request *request, int fd, struct gpio_edge edges[GPIO_BATCH])
{
	struct gpiod_line_event events[GPIO_BATCH];
	struct held_line *line = request->lines;

	while (line->fd != fd)
		line++;

	int count = gpiod_line_event_read_fd_multiple(fd, events, GPIO_BATCH);
	if (count < 0)
		return -errno;
	for (int i = 0; i < count; i++) {
		/* A full queue drops new edges in silence, so the edges on both sides say so. */
		bool full = i == GPIO_BATCH - 1;

		edges[i] = (struct gpio_edge){
			.when_ns = (uint64_t)events[i].ts.tv_sec * NS_PER_S +
				   (uint64_t)events[i].ts.tv_nsec,
			.line = (int)gpiod_line_offset(line->handle),
			.rising = events[i].event_type == GPIOD_LINE_EVENT_RISING_EDGE,
			.after_loss = full || line->overflowed,
		};
		line->overflowed = full;
	}
	return count;
}

static struct gpiod_line *find(struct gpio_request *request, int line)
{
	for (size_t i = 0; i < request->count; i++)
		if (gpiod_line_offset(request->lines[i].handle) == (unsigned)line)
			return request->lines[i].handle;
	errno = EINVAL;
	return NULL;
}

int gpio_request_get(struct gpio_request *request, int line)
{
	struct gpiod_line *handle = find(request, line);
	int level = handle ? gpiod_line_get_value(handle) : -1;

	return level < 0 ? -errno : level;
}

int gpio_request_set(struct gpio_request *request, int line, bool level)
{
	struct gpiod_line *handle = find(request, line);

	return !handle || gpiod_line_set_value(handle, level) < 0 ? -errno : 0;
}
