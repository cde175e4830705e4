#include "config/conflicts.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "base/log.h"
#include "input/spi/virtual_spi.h"

#define BUTTONS_PREFIX "buttons."

/* A key that asks for something that only one may have: a line of a GPIO chip, or a device. */
struct claim {
	char key[32];
	const char *holder; /* the chip's label, or the device's path */
	int line;           /* GPIO_NONE for a device */
};

struct claims {
	struct claim list[BUTTONS_MAX + 16];
	int count;
};

static const char *place_of(const json_t *places, const char *key)
{
	const char *place = json_string_value(json_object_get(places, key));

	return place ? place : "[buttons]"; /* where line05 and line5 are one key */
}

static void add_claim(struct claims *claims, const char *key, const char *holder, int line)
{
	struct claim *claim = &claims->list[claims->count++];

	*claim = (struct claim){.holder = holder, .line = line};
	snprintf(claim->key, sizeof(claim->key), "%s", key);
}

static void claim_line(struct claims *claims, const char *key, const char *chip, int line)
{
	if (line != GPIO_NONE)
		add_claim(claims, key, chip, line);
}

static void claim_device(struct claims *claims, const char *key, const char *path)
{
	if (path[0])
		add_claim(claims, key, path, GPIO_NONE);
}

static void claim_buttons(struct claims *claims, const struct hands_settings *hands)
{
	struct wired_button buttons[BUTTONS_MAX];
	int count = hands_settings_list_buttons(hands, buttons);

	for (int i = 0; i < count; i++) {
		char key[sizeof(claims->list[0].key)];

		if (buttons[i].action == bindings_find(&hands->lines, buttons[i].line))
			snprintf(key, sizeof(key), BUTTONS_PREFIX "line%d", buttons[i].line);
		else
			snprintf(key, sizeof(key), BUTTONS_PREFIX "%s", buttons[i].action);
		claim_line(claims, key, hands->chip, buttons[i].line);
	}
}

static void list_claims(struct claims *claims, const struct config *config)
{
	const struct spi_in_settings *spi = &config->spi;
	const struct link_settings *chip = &config->chip;

	claim_buttons(claims, &config->hands);
	claim_line(claims, "spi.sclk", spi->chip, spi->sclk);
	claim_line(claims, "spi.mosi", spi->chip, spi->mosi);
	claim_line(claims, "spi.select", spi->chip, spi->select);
	claim_line(claims, "spi.register_select", spi->chip, spi->register_select);
	claim_line(claims, "chip.vblank", chip->gpio, chip->vblank);
	claim_line(claims, "chip.reset", chip->gpio, chip->reset);
	claim_line(claims, "chip.debug", chip->gpio, chip->debug);
	claim_device(claims, "spi.target", spi->target);
	claim_device(claims, "spi.register_target", spi->register_target);
	claim_device(claims, "chip.pov", chip->pov);
	claim_device(claims, "chip.registers", chip->registers);
}

static bool is_default_button(const json_t *places, const struct claim *claim)
{
	return !json_object_get(places, claim->key) && !strstr(claim->key, BUTTONS_PREFIX "line");
}

static int give_way(struct config *config, const struct claim *button, const struct claim *other,
		    struct problem *problem)
{
	log_info("%s is off: %s uses its default line, %d", button->key, other->key, button->line);
	return hands_settings_set(&config->hands, "buttons", button->key + strlen(BUTTONS_PREFIX),
				  "none", problem);
}

static int settle(struct config *config, const json_t *places, const struct claim *first,
		  const struct claim *second, struct problem *problem)
{
	char line[32];

	if (first->line != second->line || strcmp(first->holder, second->holder) != 0)
		return 0;
	if (is_default_button(places, first))
		return give_way(config, first, second, problem);
	if (is_default_button(places, second))
		return give_way(config, second, first, problem);
	snprintf(line, sizeof(line), "GPIO line %d", first->line);
	return problem_set(problem, -EINVAL,
			   "%s: %s wants %s, and so does %s (%s); move one, or set it to none",
			   place_of(places, second->key), second->key,
			   first->line == GPIO_NONE ? first->holder : line, first->key,
			   place_of(places, first->key));
}

/* The daemon would wait for a write that only it can answer. */
static int check_not_virtual(const json_t *places, const struct claim *claim,
			     struct problem *problem)
{
	if (strncmp(claim->holder, VIRTUAL_SPI_BUS, strlen(VIRTUAL_SPI_BUS)) != 0)
		return 0;
	return problem_set(problem, -EINVAL,
			   "%s: %s is beamd's own virtual device, which scripts can use with no "
			   "setting; give %s a real one, or none",
			   place_of(places, claim->key), claim->holder, claim->key);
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

int config_settle_conflicts(struct config *config, const json_t *places, struct problem *problem)
{
	struct claims claims = {.count = 0};
	int error = check_spi_lines(&config->spi, places, problem);

	list_claims(&claims, config);
	for (int i = 0; i < claims.count && error == 0; i++) {
		error = check_not_virtual(places, &claims.list[i], problem);
		for (int j = 0; j < i && error == 0; j++)
			error = settle(config, places, &claims.list[j], &claims.list[i], problem);
	}
	return error < 0 ? error : hands_settings_check(&config->hands, problem);
}
