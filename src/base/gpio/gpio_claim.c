#include "base/gpio/gpio_claim.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/hotplug.h"
#include "base/problem.h"
#include "base/text_file.h"

enum {
	QUEUE_EDGES = 1024, /* the most that the kernel grants */
	READ_EDGES = 64,
};

struct gpio_claim {
	struct gpio_plan plan;
	sd_event *loop;
	struct hotplug *hotplug;
	struct gpio_chip chip;
	/* The plan's lines are requested in groups of this many: one, or all. */
	size_t group_size;
	/* Each owns the descriptor of a group's request, and is NULL until that is made. */
	sd_event_source *requests[GPIO_PLAN_LINES_MAX];
	uint32_t edge_counts[GPIO_PLAN_LINES_MAX]; /* of each line, as the kernel numbers them */
};

/* The line's place in the plan, or the plan's count if it has none. */
static size_t index_of(const struct gpio_claim *claim, int line)
{
	size_t at = 0;

	while (at < claim->plan.count && claim->plan.lines[at].offset != line)
		at++;
	return at;
}

bool gpio_claim_holds(const struct gpio_claim *claim, int line)
{
	size_t at = index_of(claim, line);

	return at < claim->plan.count && claim->requests[at / claim->group_size];
}

static void release(struct gpio_claim *claim)
{
	for (size_t i = 0; i < claim->plan.count; i++) {
		claim->requests[i] = sd_event_source_disable_unref(claim->requests[i]);
		claim->edge_counts[i] = 0;
	}
	gpio_chip_close(&claim->chip);
}

static bool is_raspberry_pi(void)
{
	char model[sizeof("Raspberry Pi")] = "";

	small_file_read("/sys/firmware/devicetree/base/model", model, sizeof(model) - 1);
	return strcmp(model, "Raspberry Pi") == 0;
}

static void report_no_chip(const struct gpio_plan *plan, int error)
{
	/* A laptop has GPIO chips too, whose labels only root may read. */
	bool optional =
		plan->by_default && !*plan->chip && (error == -ENODEV || !is_raspberry_pi());

	if (error == -EACCES && !optional)
		device_state_set(
			plan->state, PRESENCE_BLOCKED,
			"no permission to open /dev/gpiochip*; join the group that owns it");
	else if (*plan->chip)
		device_state_set(plan->state, PRESENCE_ABSENT,
				 "no GPIO chip is labelled %s; gpiodetect lists the labels",
				 plan->chip);
	else
		device_state_set(plan->state, optional ? PRESENCE_OFF : PRESENCE_ABSENT,
				 "no Raspberry Pi header; name a GPIO chip to use another");
}

static void lose_chip(struct gpio_claim *claim)
{
	release(claim);
	report_no_chip(&claim->plan, -ENODEV);
	hotplug_keep_trying(claim->hotplug, true);
	claim->plan.changed(claim->plan.user, false);
}

/* Passes on one batch of a request's edges. Returns whether more may wait. */
static bool read_edges(struct gpio_claim *claim, int fd)
{
	struct gpio_v2_line_event events[READ_EDGES];
	struct gpio_edge edges[READ_EDGES];
	ssize_t size = read(fd, events, sizeof(events));

	if (size < 0 && errno != EAGAIN)
		lose_chip(claim);
	if (size <= 0)
		return false;

	size_t count = (size_t)size / sizeof(*events);
	for (size_t i = 0; i < count; i++) {
		int line = (int)events[i].offset;
		uint32_t *seen = &claim->edge_counts[index_of(claim, line)];

		edges[i] = (struct gpio_edge){
			.when_ns = events[i].timestamp_ns,
			.line = line,
			.rising = events[i].id == GPIO_V2_LINE_EVENT_RISING_EDGE,
			.after_loss = events[i].line_seqno != *seen + 1,
		};
		*seen = events[i].line_seqno;
	}
	claim->plan.edges(claim->plan.user, edges, count);
	return count == READ_EDGES;
}

/* At most one queue's worth, so that a line which never rests can't keep the event loop. */
static int on_readable(sd_event_source *request, int fd, uint32_t events, void *user)
{
	const struct gpio_claim *claim = user;
	int batches = claim->plan.polled ? 1 : QUEUE_EDGES / READ_EDGES;

	while (batches > 0 && read_edges(user, fd))
		batches--;
	return 0;
}

void gpio_claim_poll(struct gpio_claim *claim)
{
	for (size_t i = 0; i < claim->plan.count; i++)
		if (claim->requests[i])
			on_readable(NULL, sd_event_source_get_io_fd(claim->requests[i]), 0, claim);
}

/* Asked before any request, so that a retry never pulls or drives the lines that are free. */
static int check_free(const struct gpio_chip *chip, int line, struct problem *problem)
{
	char user[GPIO_LABEL_SIZE];
	int used = gpio_chip_line_user(chip, line, user);

	if (used > 0)
		return problem_set(problem, -EBUSY,
				   "line %d of %s is in use by %s; free it or choose another", line,
				   chip->label, user);
	return used == -EINVAL ? problem_set(problem, used, "%s has no line %d; choose another",
					     chip->label, line)
			       : 0;
}

static int request_group(struct gpio_claim *claim, size_t group, struct problem *problem)
{
	const struct gpio_line *lines = &claim->plan.lines[group * claim->group_size];
	sd_event_source **request = &claim->requests[group];
	bool polled = claim->plan.polled;

	for (size_t i = 0; i < claim->group_size; i++)
		if (check_free(&claim->chip, lines[i].offset, problem) < 0)
			return -EBUSY;

	int fd = gpio_chip_request(&claim->chip, lines, claim->group_size,
				   polled ? READ_EDGES : QUEUE_EDGES);
	int error = fd < 0 ? fd
			   : sd_event_add_io(claim->loop, request, fd, EPOLLIN, on_readable, claim);
	if (error < 0) {
		if (fd >= 0)
			close(fd);
		return problem_set(problem, error, "can't request line %d of %s: %s", lines->offset,
				   claim->chip.label, strerror(-error));
	}
	sd_event_source_set_io_fd_own(*request, true);
	sd_event_source_set_enabled(*request, polled ? SD_EVENT_OFF : SD_EVENT_ON);
	return 0;
}

static void report_lines(const struct gpio_claim *claim, const struct problem *problem)
{
	const struct gpio_plan *plan = &claim->plan;
	char list[GPIO_PLAN_LINES_MAX * sizeof(", 511")] = "";
	size_t held = 0;

	for (size_t i = 0; i < plan->count; i++)
		if (claim->requests[i / claim->group_size])
			snprintf(list + strlen(list), sizeof(list) - strlen(list),
				 held++ ? ", %d" : "%d", plan->lines[i].offset);
	if (held == plan->count)
		device_state_set(plan->state, PRESENCE_PRESENT, "line%s %s of %s",
				 held > 1 ? "s" : "", list, claim->chip.label);
	else
		device_state_set(plan->state, PRESENCE_BLOCKED, "%s%s%s", problem->text,
				 held ? "; working: " : "", list);
}

static void request_lines(struct gpio_claim *claim)
{
	struct problem problem = {""};
	bool gained = false;

	/* Backwards, so that the problem which stays is that of the first line. */
	for (size_t group = claim->plan.count / claim->group_size; group-- > 0;)
		if (!claim->requests[group] && request_group(claim, group, &problem) == 0)
			gained = true;
	report_lines(claim, &problem);
	if (gained)
		claim->plan.changed(claim->plan.user, true);
}

static void probe(void *user, sd_device *device)
{
	struct gpio_claim *claim = user;
	char unused[GPIO_LABEL_SIZE];

	/* Older kernels don't wake a request's descriptor when its chip goes away. */
	if (claim->chip.fd >= 0 && gpio_chip_line_user(&claim->chip, 0, unused) < 0)
		lose_chip(claim);

	int error = claim->chip.fd >= 0 ? 0 : gpio_chip_open(&claim->chip, claim->plan.chip);
	if (error < 0)
		report_no_chip(&claim->plan, error);
	else
		request_lines(claim);
	hotplug_keep_trying(claim->hotplug, claim->plan.state->presence == PRESENCE_BLOCKED);
}

int gpio_claim_new(sd_event *loop, const struct gpio_plan *plan, struct gpio_claim **result)
{
	struct gpio_claim *claim = *result = malloc(sizeof(*claim));

	if (!claim)
		return -ENOMEM;
	*claim = (struct gpio_claim){.plan = *plan,
				     .loop = loop,
				     .chip.fd = -1,
				     .group_size = plan->independent ? 1 : plan->count};

	int error = hotplug_new(loop, "gpio", probe, claim, &claim->hotplug);
	if (error >= 0)
		probe(claim, NULL);
	return error;
}

void gpio_claim_free(struct gpio_claim *claim)
{
	if (!claim)
		return;
	release(claim);
	hotplug_free(claim->hotplug);
	free(claim);
}

/* Gets or sets one line's level, which it returns. */
static int access_level(const struct gpio_claim *claim, int line, unsigned long call, bool level)
{
	if (!gpio_claim_holds(claim, line))
		return -ENODEV;

	size_t at = index_of(claim, line);
	uint64_t bit = UINT64_C(1) << at % claim->group_size;
	struct gpio_v2_line_values values = {.bits = level ? bit : 0, .mask = bit};
	int fd = sd_event_source_get_io_fd(claim->requests[at / claim->group_size]);

	return ioctl(fd, call, &values) < 0 ? -errno : values.bits != 0;
}

int gpio_claim_get(const struct gpio_claim *claim, int line)
{
	return access_level(claim, line, GPIO_V2_LINE_GET_VALUES_IOCTL, false);
}

void gpio_claim_set(struct gpio_claim *claim, int line, bool level)
{
	size_t at = index_of(claim, line);

	if (at < claim->plan.count)
		claim->plan.lines[at].level = level;
	if (gpio_claim_holds(claim, line) &&
	    access_level(claim, line, GPIO_V2_LINE_SET_VALUES_IOCTL, level) < 0)
		lose_chip(claim);
}
