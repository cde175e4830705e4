/*
 * A level counts once it has lasted for the debounce time. Two things can show that: the stamp of
 * the edge that ends it, which saves a short press when we come late to both of its edges, and a
 * read of the line after that time, which is right even when edges were lost.
 */
#include "input/hands/button.h"

#include <errno.h>
#include <stdio.h>
#include <sys/epoll.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/timer.h"

enum {
	EDGES_PER_READ = 16
};

static uint64_t settles_at_ns(const struct button *button)
{
	return button->contact_since_ns +
	       (uint64_t)button->mixer->settings->debounce_ms * NS_PER_MS;
}

static void change(struct button *button)
{
	struct action action;
	struct problem problem;
	bool commands = action_parse(button->wiring.action, &action, &problem) == 0 &&
			action.kind == ACTION_COMMAND;

	/* A jumper holds its pin from the start, but a jammed button gives no command. */
	if (commands && !button->settled_once)
		return;
	button->presses += button->pressed;
	/* A floating line should show in the log. The host logs pins and `next` by itself. */
	if (commands && button->pressed && action.parsed.command.kind != COMMAND_NEXT)
		log_info("%s, from %s", button->wiring.action, button->hand.name);
	mixer_switch(button->mixer, &button->hand, 0, button->wiring.action,
		     button->pressed ? KEY_CHANGE_DOWN : KEY_CHANGE_UP);
}

static void settle(struct button *button)
{
	if (button->pressed != button->contact) {
		button->pressed = button->contact;
		change(button);
	}
	button->settled_once = true;
}

static void note_level(struct button *button, bool high, uint64_t when_ns)
{
	button->contact = high == button->mixer->settings->active_high;
	button->contact_since_ns = when_ns;
	timer_start_at(button->timer, settles_at_ns(button));
}

static bool is_contact(const struct button *button, bool high)
{
	return button->contact == (high == button->mixer->settings->active_high);
}

static void take_edge(struct button *button, const struct gpio_edge *edge)
{
	bool ends_level = !edge->after_loss && !is_contact(button, edge->rising);

	if (ends_level && edge->when_ns >= settles_at_ns(button))
		settle(button);
	note_level(button, edge->rising, edge->when_ns);
}

/* Returns how many there were, or a negative errno. */
static int take_edges(struct button *button)
{
	struct gpio_edge edges[EDGES_PER_READ];
	int count = gpio_read_edges(button->line, edges, COUNT_OF(edges));

	for (int i = 0; i < count; i++)
		take_edge(button, &edges[i]);
	return count;
}

static int on_edges(sd_event_source *source, int fd, uint32_t events, void *user)
{
	if (take_edges(user) < 0 || events & (EPOLLERR | EPOLLHUP))
		button_close(user);
	return 0;
}

static int on_timer(sd_event_source *timer, uint64_t now_us, void *user)
{
	struct button *button = user;
	int level = gpio_get(button->line, button->wiring.line);
	int edges = level < 0 ? level : take_edges(button);

	if (edges == -ENODEV) {
		button_close(button);
	} else if (edges < 0) {
		/* An expander on a noisy I2C bus fails a read now and then. */
		timer_start_chore(timer);
	} else if (edges == 0 && !is_contact(button, level)) {
		note_level(button, level, clock_now_ns());
	} else if (edges == 0) {
		settle(button);
		/* The edge of the release may never come. */
		if (button->pressed)
			timer_start_chore(timer);
	}
	return 0;
}

int button_open(struct button *button, sd_event *loop, struct gpio_chip *chip)
{
	const struct hands_settings *settings = button->mixer->settings;
	enum gpio_bias pull = settings->active_high ? GPIO_BIAS_PULL_DOWN : GPIO_BIAS_PULL_UP;
	struct gpio_input input = {button->wiring.line, settings->pull ? pull : GPIO_BIAS_NONE,
				   GPIO_EDGES_BOTH};
	int error = gpio_request_inputs(chip, &input, 1, &button->line);

	if (error >= 0)
		error = sd_event_add_io(loop, &button->edges, gpio_fd(button->line), EPOLLIN,
					on_edges, button);
	if (error >= 0)
		error = timer_new(loop, on_timer, button, &button->timer);
	if (error < 0) {
		button_close(button);
		return error;
	}
	snprintf(button->hand.name, sizeof(button->hand.name), "GPIO %d", button->wiring.line);
	/* The line is first read once its pull has had time to work. */
	note_level(button, !settings->active_high, clock_now_ns());
	return 0;
}

void button_close(struct button *button)
{
	mixer_let_go(button->mixer, &button->hand);
	button->timer = sd_event_source_disable_unref(button->timer);
	button->edges = sd_event_source_disable_unref(button->edges);
	gpio_release(button->line);
	button->line = NULL;
	button->pressed = button->settled_once = false;
}
