#include "kiosk/play.h"

#include <math.h>
#include <string.h>

#include "base/clock.h"

void play_set_levels(double levels[PLAY_LEVELS], const struct play_command *command)
{
	if ((int)command->action < PLAY_LEVELS)
		levels[command->action] =
			command->toggle && levels[command->action] > 0 ? 0 : command->amount;
	else if (command->action == PLAY_STOP)
		memset(levels, 0, PLAY_MOVEMENTS * sizeof(*levels));
}

void play_act(struct player *player, const struct raybox_rom *rom,
	      const struct play_command *command, struct raybox_registers *registers)
{
	struct player_wish wish = {0};

	if (command->action == PLAY_LOOK)
		wish.look_right = command->amount * M_PI / 180;
	else if (command->action == PLAY_ZOOM)
		wish.zoom_steps = (int)command->amount;
	else if (command->action >= PLAY_SKY && command->action <= PLAY_LEAK)
		wish.register_steps[RAYBOX_SKY + command->action - PLAY_SKY] = (int)command->amount;
	else
		return;
	wish.noclip = true; /* as it stays where it is, even in a wall */
	player_step(player, rom, &wish, 0, registers);
}

double play_level(const struct play *play, enum play_action action)
{
	return fmax(play->levels[action], play->held[action]);
}

static struct player_wish wish_to_move(const struct play *play, const double by[PLAY_MOVEMENTS])
{
	return (struct player_wish){
		.forward = by[PLAY_FORWARD] - by[PLAY_BACK],
		.right = by[PLAY_RIGHT] - by[PLAY_LEFT],
		.turn_right = by[PLAY_TURN_RIGHT] - by[PLAY_TURN_LEFT],
		.zoom_in = by[PLAY_ZOOM_IN] - by[PLAY_ZOOM_OUT],
		.run = play_level(play, PLAY_RUN),
		.crawl = play_level(play, PLAY_CRAWL),
		.noclip = play_level(play, PLAY_NOCLIP) > 0,
	};
}

/* Call after any change of the levels. */
static void follow_taps(struct play *play, const struct raybox_rom *rom,
			struct raybox_registers *registers)
{
	double taps[PLAY_MOVEMENTS] = {0};
	bool has_tap = false;

	for (int i = 0; i < PLAY_MOVEMENTS; i++) {
		if (play_level(play, i) == 0 && play->unseen[i] > 0) {
			taps[i] = play->unseen[i];
			play->unseen[i] = 0;
			has_tap = true;
		}
	}
	if (!has_tap)
		return;

	struct player_wish wish = wish_to_move(play, taps);
	player_step(&play->player, rom, &wish, (double)vga_frame_ns(&raybox_timing) / NS_PER_S,
		    registers);
}

static void note_level(struct play *play, int action, double level)
{
	if (action < PLAY_MOVEMENTS)
		play->unseen[action] = fmax(play->unseen[action], level);
}

void play_take(struct play *play, const struct raybox_rom *rom, const struct play_command *command,
	       struct raybox_registers *registers)
{
	play_set_levels(play->levels, command);
	if ((int)command->action < PLAY_LEVELS)
		note_level(play, (int)command->action, play->levels[command->action]);
	follow_taps(play, rom, registers);
	play_act(&play->player, rom, command, registers);
	play->fires |= command->action == PLAY_FIRE;
}

void play_hold(struct play *play, const struct raybox_rom *rom, const double held[PLAY_LEVELS],
	       struct raybox_registers *registers)
{
	for (int action = 0; action < PLAY_LEVELS; action++) {
		if (held[action] != play->held[action])
			note_level(play, action, held[action]);
		play->held[action] = held[action];
	}
	follow_taps(play, rom, registers);
}

void play_game(struct play *play, const struct raybox_rom *rom, double seconds,
	       struct raybox_registers *registers)
{
	double movements[PLAY_MOVEMENTS];

	for (int i = 0; i < PLAY_MOVEMENTS; i++)
		movements[i] = play_level(play, i);

	struct player_wish wish = wish_to_move(play, movements);
	wish.fire = play->fires;
	player_step(&play->player, rom, &wish, seconds, registers);
	play->fires = false;
	memset(play->unseen, 0, sizeof(play->unseen));
}

bool play_is_busy(const struct play *play)
{
	for (int i = 0; i < PLAY_MOVEMENTS; i++)
		if (play_level(play, i) > 0)
			return true;
	return play->fires || player_is_flashing(&play->player);
}

void play_end_flash(struct play *play, struct raybox *chip)
{
	play->fires = false;
	if (!player_is_flashing(&play->player))
		return;

	struct raybox_registers registers = raybox_next_registers(chip);
	player_step(&play->player, chip->rom,
		    &(struct player_wish){.noclip = true, .end_flash = true}, 0, &registers);
	raybox_write_registers(chip, &registers);
}
