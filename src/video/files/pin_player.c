#include "video/files/pin_player.h"

#include <zlib.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the checksum reads uo_out first");

void pin_player_start(struct pin_player *player, enum raybox_variant variant)
{
	raybox_power_up(&player->chip, variant);
	player->checksum = 0;
}

size_t pin_player_play(struct pin_player *player, struct pin_hold *hold)
{
	size_t count = hold->clocks < PIN_PLAYER_BATCH ? (size_t)hold->clocks : PIN_PLAYER_BATCH;

	raybox_record(&player->chip, hold->inputs, count, player->outputs);
	player->checksum = (uint32_t)crc32_z(player->checksum, (const Bytef *)player->outputs,
					     count * sizeof(player->outputs[0]));
	hold->clocks -= count;
	return count;
}

bool pin_player_check(struct pin_player *player, const struct pin_check *check, uint32_t *checksum)
{
	enum raybox_variant variant = player->chip.variant;

	*checksum = player->checksum;
	player->checksum = 0;
	return !check->given[variant] || check->expected[variant] == *checksum;
}
