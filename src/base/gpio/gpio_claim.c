#include "base/gpio/gpio_claim.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/hotplug.h"

struct gpio_claim {
	struct gpio_plan plan;
	sd_event *loop;
	struct hotplug *hotplug;
	struct gpio_chip *chip; /* NULL unless the lines are held */
	struct gpio_lines *inputs, *outputs[GPIO_OUTPUTS_MAX];
	sd_event_source *source;
};

static size_t line_count(const struct gpio_plan *plan)
{
	return plan->input_count + plan->output_count;
}

static int line_at(const struct gpio_plan *plan, size_t index)
{
	return index < plan->input_count ? plan->inputs[index].line
					 : plan->outputs[index - plan->input_count].line;
}

static void release(struct gpio_claim *claim)
{
	claim->source = sd_event_source_disable_unref(claim->source);
	for (size_t i = 0; i < claim->plan.output_count; i++) {
		gpio_release(claim->outputs[i]);
		claim->outputs[i] = NULL;
	}
	gpio_release(claim->inputs);
	claim->inputs = NULL;
	gpio_chip_close(claim->chip);
	claim->chip = NULL;
}

static void announce(struct gpio_claim *claim, bool held)
{
	if (claim->plan.changed)
		claim->plan.changed(claim->plan.user, held);
}

static void report_failure(struct gpio_claim *claim, int error)
{
	const struct gpio_plan *plan = &claim->plan;

	if (error == -ENODEV && *plan->chip)
		device_state_set(plan->state, PRESENCE_ABSENT, "no GPIO chip is labelled %s",
				 plan->chip);
	else if (error == -ENODEV)
		device_state_set(plan->state, PRESENCE_ABSENT, "no Raspberry Pi GPIO header");
	else if (error == -EACCES)
		device_state_set(
			plan->state, PRESENCE_BLOCKED,
			"no permission to open /dev/gpiochip*; join the group that owns it");
	else
		device_state_set(plan->state, PRESENCE_BLOCKED, "can't request GPIO lines: %s",
				 strerror(-error));
}

static void lose(struct gpio_claim *claim, int error)
{
	release(claim);
	report_failure(claim, error);
	hotplug_keep_trying(claim->hotplug, true);
	announce(claim, false);
}

void gpio_claim_poll(struct gpio_claim *claim)
{
	struct gpio_edge edges[256];
	int count = claim->inputs ? gpio_read_edges(claim->inputs, edges, COUNT_OF(edges)) : 0;

	if (count < 0)
		lose(claim, count);
	else if (count > 0 && claim->plan.edges)
		claim->plan.edges(claim->plan.user, edges, (size_t)count);
}

static int on_readable(sd_event_source *source, int fd, uint32_t events, void *user)
{
	gpio_claim_poll(user);
	return 0;
}

/* Asked before any request, so that a retry never pulls or drives the lines that are free. */
static bool lines_are_free(struct gpio_claim *claim)
{
	const char *label = gpio_chip_label(claim->chip);

	for (size_t i = 0; i < line_count(&claim->plan); i++) {
		char user[GPIO_LABEL_SIZE];
		int line = line_at(&claim->plan, i);
		int used = gpio_chip_line_user(claim->chip, line, user, sizeof(user));

		if (used > 0)
			device_state_set(claim->plan.state, PRESENCE_BLOCKED,
					 "line %d of %s is in use by %s; free it or choose another",
					 line, label, user);
		else if (used == -EINVAL)
			device_state_set(claim->plan.state, PRESENCE_BLOCKED,
					 "%s has no line %d; choose another", label, line);
		else if (used < 0)
			report_failure(claim, used);
		if (used != 0)
			return false;
	}
	return true;
}

static int request(struct gpio_claim *claim)
{
	const struct gpio_plan *plan = &claim->plan;
	int error = 0;

	if (plan->input_count > 0)
		error = gpio_request_inputs(claim->chip, plan->inputs, plan->input_count,
					    &claim->inputs);
	for (size_t i = 0; i < plan->output_count && error == 0; i++)
		error = gpio_request_output(claim->chip, plan->outputs[i].line,
					    plan->outputs[i].level, &claim->outputs[i]);
	if (error < 0 || !claim->inputs || plan->polled)
		return error;
	return sd_event_add_io(claim->loop, &claim->source, gpio_fd(claim->inputs), EPOLLIN,
			       on_readable, claim);
}

static void report_held(struct gpio_claim *claim)
{
	char list[(GPIO_REQUEST_MAX + GPIO_OUTPUTS_MAX) * sizeof(", 65535")] = "";
	size_t count = line_count(&claim->plan);

	for (size_t i = 0; i < count; i++)
		snprintf(list + strlen(list), sizeof(list) - strlen(list), i ? ", %d" : "%d",
			 line_at(&claim->plan, i));
	device_state_set(claim->plan.state, PRESENCE_PRESENT, "line%s %s of %s",
			 count > 1 ? "s" : "", list, gpio_chip_label(claim->chip));
}

static bool acquire(struct gpio_claim *claim)
{
	int error = gpio_chip_open(claim->plan.chip, &claim->chip);

	if (error == 0 && !lines_are_free(claim))
		return false;
	if (error == 0)
		error = request(claim);
	if (error < 0)
		report_failure(claim, error);
	return error >= 0;
}

static void look(void *user, sd_device *device)
{
	struct gpio_claim *claim = user;

	/* Outputs have no descriptor to watch, and older kernels don't wake those of inputs. */
	if (claim->chip && gpio_chip_has_gone(claim->chip))
		lose(claim, -ENODEV);
	if (claim->chip)
		return;
	if (acquire(claim)) {
		report_held(claim);
		announce(claim, true);
	} else {
		release(claim);
	}
	hotplug_keep_trying(claim->hotplug, claim->plan.state->presence == PRESENCE_BLOCKED);
}

int gpio_claim_new(sd_event *loop, const struct gpio_plan *plan, struct gpio_claim **result)
{
	struct gpio_claim *claim = malloc(sizeof(*claim));

	if (!claim)
		return -ENOMEM;
	*claim = (struct gpio_claim){.plan = *plan, .loop = loop};

	int error = hotplug_new(loop, "gpio", look, claim, &claim->hotplug);
	if (error < 0) {
		gpio_claim_free(claim);
		return error;
	}
	*result = claim;
	look(claim, NULL);
	return 0;
}

void gpio_claim_free(struct gpio_claim *claim)
{
	if (!claim)
		return;
	release(claim);
	hotplug_free(claim->hotplug);
	free(claim);
}

bool gpio_claim_is_held(const struct gpio_claim *claim)
{
	return claim->chip;
}

int gpio_claim_get(struct gpio_claim *claim, int line)
{
	return claim->inputs ? gpio_get(claim->inputs, line) : -ENODEV;
}

void gpio_claim_set(struct gpio_claim *claim, int line, bool level)
{
	for (size_t i = 0; i < claim->plan.output_count; i++) {
		if (claim->plan.outputs[i].line != line)
			continue;
		claim->plan.outputs[i].level = level;

		int error = claim->outputs[i] ? gpio_set(claim->outputs[i], line, level) : 0;
		if (error < 0)
			lose(claim, error);
	}
}
