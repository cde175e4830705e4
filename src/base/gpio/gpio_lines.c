/*
 * Requested lines, with their edges in time order.
 *
 * The kernel stamps an edge in its interrupt but queues it from a thread for each line, and
 * libgpiod 1.6 has a queue for each line as well. So every queue is emptied and the edges sorted
 * before any is handed out. Those that the caller has no room for wait here, and an eventfd keeps
 * the one descriptor readable meanwhile.
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/gpio/gpio_driver.h"

enum {
	WAITING_MAX = 16 * GPIO_BATCH
};

struct gpio_lines {
	struct gpio_request *request;
	int epoll_fd, backlog_fd;
	size_t count;
	struct gpio_edge waiting[WAITING_MAX];
};

static int watch(struct gpio_lines *lines, int fd)
{
	struct epoll_event event = {.events = EPOLLIN, .data.fd = fd};

	return epoll_ctl(lines->epoll_fd, EPOLL_CTL_ADD, fd, &event) < 0 ? -errno : 0;
}

static int watch_all(struct gpio_lines *lines)
{
	int fds[GPIO_REQUEST_MAX];
	size_t count = gpio_request_fds(lines->request, fds);

	lines->epoll_fd = epoll_create1(EPOLL_CLOEXEC);
	lines->backlog_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	if (lines->epoll_fd < 0 || lines->backlog_fd < 0)
		return -errno;

	int error = watch(lines, lines->backlog_fd);
	for (size_t i = 0; i < count && error == 0; i++)
		error = watch(lines, fds[i]);
	return error;
}

/* Takes `request`, even on failure. */
static int wrap(struct gpio_request *request, struct gpio_lines **result)
{
	struct gpio_lines *lines = malloc(sizeof(*lines));

	if (!lines) {
		gpio_request_free(request);
		return -ENOMEM;
	}
	lines->request = request;
	lines->count = 0;

	int error = watch_all(lines);
	if (error < 0)
		gpio_release(lines);
	else
		*result = lines;
	return error;
}

int gpio_request_inputs(struct gpio_chip *chip, const struct gpio_input *inputs, size_t count,
			struct gpio_lines **result)
{
	struct gpio_request *request;

	if (count == 0 || count > GPIO_REQUEST_MAX)
		return -EINVAL;

	int error = gpio_request_new_inputs(chip, inputs, count, &request);
	return error < 0 ? error : wrap(request, result);
}

int gpio_request_output(struct gpio_chip *chip, int line, bool level, struct gpio_lines **result)
{
	struct gpio_request *request;
	int error = gpio_request_new_output(chip, line, level, &request);

	return error < 0 ? error : wrap(request, result);
}

void gpio_release(struct gpio_lines *lines)
{
	if (!lines)
		return;
	if (lines->backlog_fd >= 0)
		close(lines->backlog_fd);
	if (lines->epoll_fd >= 0)
		close(lines->epoll_fd);
	gpio_request_free(lines->request);
	free(lines);
}

int gpio_fd(const struct gpio_lines *lines)
{
	return lines->epoll_fd;
}

void gpio_edge_insert(struct gpio_edge *edges, size_t count, struct gpio_edge edge)
{
	for (; count > 0 && edges[count - 1].when_ns > edge.when_ns; count--)
		edges[count] = edges[count - 1];
	edges[count] = edge;
}

/* Reads a batch from one queue that has any; epoll takes them in turn. Returns 0 if none has. */
static int collect_batch(struct gpio_lines *lines)
{
	struct gpio_edge batch[GPIO_BATCH];
	struct epoll_event event;

	if (epoll_wait(lines->epoll_fd, &event, 1, 0) <= 0)
		return 0;
	if (event.events & (EPOLLHUP | EPOLLERR))
		return -ENODEV;

	int count = gpio_request_read(lines->request, event.data.fd, batch);
	for (int i = 0; i < count; i++)
		gpio_edge_insert(lines->waiting, lines->count++, batch[i]);
	return count;
}

int gpio_read_edges(struct gpio_lines *lines, struct gpio_edge *edges, size_t room)
{
	eventfd_t ignored;
	int collected = 1;

	if (lines->count > 0)
		eventfd_read(lines->backlog_fd, &ignored);
	while (collected > 0 && lines->count + GPIO_BATCH <= WAITING_MAX)
		collected = collect_batch(lines);

	size_t count = lines->count < room ? lines->count : room;
	lines->count -= count;
	memcpy(edges, lines->waiting, count * sizeof(*edges));
	memmove(lines->waiting, lines->waiting + count, lines->count * sizeof(*edges));
	if (lines->count > 0)
		eventfd_write(lines->backlog_fd, 1);
	return count == 0 && collected < 0 ? collected : (int)count;
}

int gpio_get(struct gpio_lines *lines, int line)
{
	return gpio_request_get(lines->request, line);
}

int gpio_set(struct gpio_lines *lines, int line, bool level)
{
	return gpio_request_set(lines->request, line, level);
}
