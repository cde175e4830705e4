#include "video/files/pin_player.h"

#include <zlib.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the checksum reads uo_out first");

void pin_player_start(struct pin_player *player, enum raybox_variant variant)
{
	raybox_power_up(&player->chip, variant);
	player->checksum = 0;
}

size_t pin_player_play(struct pin_player *player, struct raybox_hold **holds, size_t count)
{
	struct raybox_hold *first = *holds;
	size_t clocks = 0, taken = 0;

	while (taken < count && first[taken].clocks <= PIN_PLAYER_BATCH - clocks)
		clocks += first[taken++].clocks;
	if (taken > 0) {
		raybox_record_holds(&player->chip, first, taken, player->outputs);
		*holds += taken;
	} else {
		clocks = PIN_PLAYER_BATCH;
		raybox_record(&player->chip, first->inputs, clocks, player->outputs);
		first->clocks -= PIN_PLAYER_BATCH;
	}
	player->checksum = (uint32_t)crc32_z(player->checksum, (const Bytef *)player->outputs,
					     clocks * sizeof(player->outputs[0]));
	return clocks;
}

bool pin_player_check(struct pin_player *player, const struct pin_check *check, uint32_t *checksum)
{
	enum raybox_variant variant = player->chip.variant;

	*checksum = player->checksum;
	player->checksum = 0;
	return !check->given[variant] || check->expected[variant] == *checksum;
}
