#include "config/conflicts.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "base/log.h"
#include "base/text.h"
#include "config/keys.h"
#include "input/spi/virtual_spi.h"

/* A key that asks for something that only one may have: a line of a GPIO chip, or a device. */
struct claim {
	char key[32];
	unsigned section;   /* as struct mistakes has them */
	const char *holder; /* the chip's label, or the device's path */
	int *line;          /* NULL for a device */
	const char *place;  /* NULL for a default */
};

struct claims {
	const json_t *places;
	struct claim list[BUTTONS_MAX + 32];
	int count;
};

static const char *place_of(const json_t *places, const char *key)
{
	return json_string_value(json_object_get(places, key));
}

static struct claim *add_claim(struct claims *claims, const char *section, const char *key,
			       const char *holder, int *line)
{
	struct claim *claim = &claims->list[claims->count++];

	*claim = (struct claim){.holder = holder, .line = line};
	claim->section = mistakes_sections_of(section, key);
	snprintf(claim->key, sizeof(claim->key), "%s.%s", section, key);
	claim->place = place_of(claims->places, claim->key);
	return claim;
}

static void claim_bound_lines(struct claims *claims, struct controls_settings *controls)
{
	if (text_means_none(controls->chip))
		controls->lines.count = 0;
	for (int i = 0; i < controls->lines.count; i++) {
		struct binding *bound = &controls->lines.list[i];
		char key[16];

		if (!bound->action[0])
			continue;
		snprintf(key, sizeof(key), "line%d", bound->code);

		struct claim *claim =
			add_claim(claims, "buttons", key, controls->chip, &bound->code);
		if (!claim->place)
			claim->place = "[buttons]"; /* it was typed as line05 */
	}
}

/* Lines on a GPIO chip of `none` are switched off here. */
static void claim_keys(struct claims *claims, struct config *config,
		       const struct config_section *section)
{
	const char *label = (char *)config + section->gpio_chip;

	for (const struct field *row = section->keys; row->name; row++) {
		void *member = (char *)config + row->offset;

		if (row->parse == config_parse_line && text_means_none(label))
			*(int *)member = GPIO_NONE;
		if (row->parse == config_parse_line && *(int *)member != GPIO_NONE)
			add_claim(claims, section->name, row->name, label, member);
		if (row->parse == config_parse_device && *(char *)member)
			add_claim(claims, section->name, row->name, member, NULL);
	}
}

static int give_way(const struct claim *button, const struct claim *other)
{
	log_info("%s is off: %s uses its default line, %d", button->key, other->key, *button->line);
	*button->line = GPIO_NONE;
	return 0;
}

static int settle(const struct claim *first, const struct claim *second, struct problem *problem)
{
	bool same_line = first->line && second->line && *first->line == *second->line &&
			 *first->line != GPIO_NONE &&
			 gpio_labels_match(first->holder, second->holder);
	bool same_device =
		!first->line && !second->line && strcmp(first->holder, second->holder) == 0;
	char line[32] = "";

	if (!same_line && !same_device)
		return 0;
	if (same_line && (!first->place || !second->place))
		return first->place ? give_way(second, first) : give_way(first, second);
	if (same_line)
		snprintf(line, sizeof(line), "GPIO line %d", *first->line);
	return problem_set(problem, -EINVAL,
			   "%s: %s wants %s, and so does %s (%s); move one, or set it to none",
			   second->place, second->key, same_line ? line : first->holder, first->key,
			   first->place);
}

/* The daemon would wait for a write that only it can answer. */
static int check_not_virtual(const struct claim *claim, struct problem *problem)
{
	if (claim->line || strncmp(claim->holder, VIRTUAL_SPI_BUS, strlen(VIRTUAL_SPI_BUS)) != 0)
		return 0;
	return problem_set(problem, -EINVAL,
			   "%s: %s is beamd's own virtual device, which scripts can use with no "
			   "setting; give %s a real one, or none",
			   claim->place, claim->holder, claim->key);
}

static int check_spi_lines(const struct spi_in_settings *spi, const json_t *places,
			   struct problem *problem)
{
	const char *given = spi->sclk != GPIO_NONE              ? "spi.sclk"
			    : spi->mosi != GPIO_NONE            ? "spi.mosi"
			    : spi->select != GPIO_NONE          ? "spi.select"
			    : spi->register_select != GPIO_NONE ? "spi.register_select"
								: NULL;
	bool has_select = spi->select != GPIO_NONE || spi->register_select != GPIO_NONE;
	const char *missing = spi->sclk == GPIO_NONE   ? "sclk"
			      : spi->mosi == GPIO_NONE ? "mosi"
			      : !has_select            ? "select"
						       : NULL;

	if (!given || !missing)
		return 0;
	return problem_set(problem, -EINVAL,
			   "%s: SPI on GPIO lines needs sclk, mosi and select; give spi.%s a line "
			   "too, or set %s to none",
			   place_of(places, given), missing, given);
}

int config_settle_conflicts(struct mistakes *mistakes, const json_t *places,
			    struct problem *problem)
{
	struct config *config = mistakes->config;
	struct claims claims = {.places = places};
	unsigned spi = mistakes_sections_of("spi", "sclk");
	int error = 0;

	for (const struct config_section *section = config_sections; section->name; section++)
		claim_keys(&claims, config, section);
	claim_bound_lines(&claims, &config->controls);

	/* A line that is missing because of a mistake is not a second mistake. */
	if (!(mistakes->sections & spi))
		error = mistakes_add(mistakes, check_spi_lines(&config->spi, places, problem), spi,
				     problem);
	for (const struct claim *second = claims.list;
	     second < claims.list + claims.count && error == 0; second++) {
		error = mistakes_add(mistakes, check_not_virtual(second, problem), second->section,
				     problem);
		for (const struct claim *first = claims.list; first < second && error == 0; first++)
			error = mistakes_add(mistakes, settle(first, second, problem),
					     first->section | second->section, problem);
	}
	return error;
}
