#include "input/spi/spi_way.h"

#include "base/log.h"

void spi_way_deliver(struct spi_way *way, enum raybox_port port, const uint8_t *bytes, size_t bits)
{
	struct command command = {.kind = COMMAND_SPI, .spi = {port, bits, bytes}};
	size_t words = bits / (size_t)raybox_word_bits(port);
	struct problem problem;

	way->tally.dropped += spi_cuts_word_short(port, bits);
	/* Noise on a select line must not take the exhibit from its playlist. */
	if (words == 0)
		return;
	if (way->sink.take(way->sink.user, &command, ORIGIN_SCRIPT, way->state.name, &problem) <
	    0) {
		log_warning("%s: %s", way->state.name, problem.text);
		way->tally.dropped += words;
	} else {
		way->tally.taken += words;
	}
}

void spi_way_report(const struct spi_way *way, json_t *devices)
{
	json_t *report = device_state_report(&way->state, devices);

	json_object_set_new(report, "taken", json_integer((json_int_t)way->tally.taken));
	json_object_set_new(report, "dropped", json_integer((json_int_t)way->tally.dropped));
}
