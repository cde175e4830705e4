#include "input/spi/spi_gpio.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "base/gpio/gpio_claim.h"
#include "base/timer.h"
#include "input/spi/spi_decoder.h"

/* Each line has its own kernel thread, so edges arrive out of order. Each is held this long. */
#define SETTLE_NS (2 * NS_PER_MS)

enum {
	REORDER_QUEUE_SIZE = 256
};

struct spi_gpio {
	struct gpio_claim *claim;
	sd_event_source *settled;
	uint64_t edges_seen;
	size_t queued;
	struct gpio_edge reorder_queue[REORDER_QUEUE_SIZE];
	struct spi_decoder decoder;
};

static void decode_until(struct spi_gpio *gpio, uint64_t until_ns)
{
	size_t count = 0;

	while (count < gpio->queued && gpio->reorder_queue[count].when_ns <= until_ns)
		spi_decoder_take(&gpio->decoder, &gpio->reorder_queue[count++]);
	gpio->queued -= count;
	memmove(gpio->reorder_queue, gpio->reorder_queue + count,
		gpio->queued * sizeof(*gpio->reorder_queue));
}

static void insert_in_order(struct gpio_edge *edges, size_t count, struct gpio_edge edge)
{
	for (; count > 0 && edges[count - 1].when_ns > edge.when_ns; count--)
		edges[count] = edges[count - 1];
	edges[count] = edge;
}

static void on_edges(void *user, const struct gpio_edge *edges, size_t count)
{
	struct spi_gpio *gpio = user;

	for (size_t i = 0; i < count; i++) {
		if (gpio->queued == REORDER_QUEUE_SIZE)
			decode_until(gpio, gpio->reorder_queue[REORDER_QUEUE_SIZE / 2].when_ns);
		insert_in_order(gpio->reorder_queue, gpio->queued++, edges[i]);
	}
	gpio->edges_seen += count;

	uint64_t newest_ns = gpio->reorder_queue[gpio->queued - 1].when_ns;
	decode_until(gpio, newest_ns - SETTLE_NS);
	timer_start_at(gpio->settled, newest_ns + SETTLE_NS);
}

static int on_settled(sd_event_source *timer, uint64_t now_us, void *user)
{
	struct spi_gpio *gpio = user;
	uint64_t seen = gpio->edges_seen;

	gpio_claim_poll(gpio->claim);
	if (gpio->edges_seen != seen)
		return 0;
	decode_until(gpio, UINT64_MAX);
	if (gpio->decoder.mosi_unknown) {
		int level = gpio_claim_get(gpio->claim, gpio->decoder.lines[SPI_WIRE_MOSI]);

		if (level >= 0)
			spi_decoder_learn_mosi(&gpio->decoder, level);
	}
	return 0;
}

static void on_changed(void *user, bool held)
{
	struct spi_gpio *gpio = user;
	bool levels[SPI_WIRES];

	if (!held) {
		decode_until(gpio, UINT64_MAX);
		spi_decoder_stop(&gpio->decoder);
		return;
	}
	for (int wire = 0; wire < SPI_WIRES; wire++) {
		int line = gpio->decoder.lines[wire];

		levels[wire] = line == GPIO_NONE || gpio_claim_get(gpio->claim, line) != 0;
	}
	spi_decoder_start(&gpio->decoder, levels);
}

static int claim_lines(struct spi_gpio *gpio, sd_event *loop, const char chip[GPIO_LABEL_SIZE])
{
	struct gpio_plan plan = {
		.state = &gpio->decoder.source->state,
		.changed = on_changed,
		.edges = on_edges,
		.user = gpio,
	};

	memcpy(plan.chip, chip, sizeof(plan.chip));
	/* With no master attached, the pulls hold every line idle. */
	for (int wire = 0; wire < SPI_WIRES; wire++)
		if (gpio->decoder.lines[wire] != GPIO_NONE)
			plan.lines[plan.count++] = (struct gpio_line){
				.offset = gpio->decoder.lines[wire],
				.flags = GPIO_BOTH_EDGES |
					 (wire < SPI_WIRE_SCLK ? GPIO_PULL_UP : GPIO_PULL_DOWN)};
	return gpio_claim_new(loop, &plan, &gpio->claim);
}

int spi_gpio_new(sd_event *loop, const struct spi_in_settings *settings, struct spi_source *source,
		 struct spi_gpio **result)
{
	struct spi_gpio *gpio = *result = calloc(1, sizeof(*gpio));

	if (!gpio)
		return -ENOMEM;
	gpio->decoder.source = source;
	gpio->decoder.lines[SPI_WIRE_SELECT + RAYBOX_PORT_POV] = settings->select;
	gpio->decoder.lines[SPI_WIRE_SELECT + RAYBOX_PORT_REGISTERS] = settings->register_select;
	gpio->decoder.lines[SPI_WIRE_SCLK] = settings->sclk;
	gpio->decoder.lines[SPI_WIRE_MOSI] = settings->mosi;

	int error = timer_new(loop, on_settled, gpio, &gpio->settled);
	return error < 0 ? error : claim_lines(gpio, loop, settings->chip);
}

void spi_gpio_free(struct spi_gpio *gpio)
{
	if (!gpio)
		return;
	gpio_claim_free(gpio->claim);
	sd_event_source_disable_unref(gpio->settled);
	free(gpio);
}
