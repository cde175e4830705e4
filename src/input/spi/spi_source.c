#include "input/spi/spi_source.h"

#include "base/log.h"

void spi_source_deliver(struct spi_source *source, enum raybox_port port, const uint8_t *bytes,
			size_t bits)
{
	struct command command = {.kind = COMMAND_SPI, .spi = {port, bits, bytes}};
	size_t words = bits / (size_t)raybox_word_bits(port);
	struct problem problem;

	source->counts.dropped += spi_cuts_word_short(port, bits);
	/* Noise on a select line must not take the exhibit from its playlist. */
	if (words == 0)
		return;
	if (source->sink.take(source->sink.user, &command, ORIGIN_SCRIPT, source->state.name,
			      &problem) < 0) {
		log_warning("%s: %s", source->state.name, problem.text);
		source->counts.dropped += words;
	} else {
		source->counts.taken += words;
	}
}

void spi_source_report(const struct spi_source *source, json_t *devices)
{
	json_t *report = device_state_report(&source->state, devices);

	json_object_set_new(report, "taken", json_integer((json_int_t)source->counts.taken));
	json_object_set_new(report, "dropped", json_integer((json_int_t)source->counts.dropped));
}
