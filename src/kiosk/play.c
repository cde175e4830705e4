#include "kiosk/play.h"

#include <math.h>
#include <string.h>

#include "base/random.h"

enum {
	STEPS_MAX = 1 << 16 /* they pile up for as long as no ray caster is shown */
};

void play_start_tour(struct play *play, const struct raybox_rom *rom, const struct raybox_pov *from)
{
	tour_start(&play->tour, rom, random_next(&play->random), from);
}

void play_set_levels(double levels[PLAY_LEVELS], const struct play_command *command)
{
	if ((int)command->action < PLAY_LEVELS)
		levels[command->action] =
			command->toggle && levels[command->action] > 0 ? 0 : command->amount;
	else if (command->action == PLAY_STOP)
		memset(levels, 0, PLAY_MOVEMENTS * sizeof(*levels));
}

double play_level(const struct play *play, enum play_action action)
{
	return fmax(play->levels[action], play->held[action]);
}

static void note_tap(struct play *play, enum play_action action)
{
	play->asked = true;
	if ((int)action < PLAY_MOVEMENTS)
		play->taps[action] = fmax(play->taps[action], play_level(play, action));
}

void play_hold(struct play *play, enum play_action action, double strength)
{
	if (play->held[action] == strength)
		return;
	play->held[action] = strength;
	note_tap(play, action);
}

static void add_steps(int *steps, double more)
{
	*steps = int_clamp(*steps + (int)more, -STEPS_MAX, STEPS_MAX);
}

void play_take(struct play *play, const struct play_command *command)
{
	struct player_wish *once = &play->once;

	play_set_levels(play->levels, command);
	note_tap(play, command->action);
	if (command->action == PLAY_LOOK)
		once->look_right += command->amount * M_PI / 180;
	else if (command->action == PLAY_ZOOM)
		add_steps(&once->zoom_steps, command->amount);
	else if (command->action == PLAY_FIRE)
		once->fire = true;
	else if (command->action >= PLAY_SKY && command->action <= PLAY_LEAK)
		add_steps(&once->register_steps[RAYBOX_SKY + command->action - PLAY_SKY],
			  command->amount);
}

/* A tap that was over before this step still counts for it. */
static double strength(const struct play *play, enum play_action action)
{
	return play_level(play, action) > 0 ? play_level(play, action) : play->taps[action];
}

void play_game(struct play *play, const struct raybox_rom *rom, double seconds,
	       struct raybox_registers *registers)
{
	struct player_wish wish = play->once;

	wish.forward = strength(play, PLAY_FORWARD) - strength(play, PLAY_BACK);
	wish.right = strength(play, PLAY_RIGHT) - strength(play, PLAY_LEFT);
	wish.turn_right = strength(play, PLAY_TURN_RIGHT) - strength(play, PLAY_TURN_LEFT);
	wish.zoom_in = strength(play, PLAY_ZOOM_IN) - strength(play, PLAY_ZOOM_OUT);
	wish.run = play_level(play, PLAY_RUN);
	wish.crawl = play_level(play, PLAY_CRAWL);
	wish.noclip = play_level(play, PLAY_NOCLIP) > 0;
	player_step(&play->player, rom, &wish, seconds, registers);

	play->once = (struct player_wish){0};
	memset(play->taps, 0, sizeof(play->taps));
	play->asked = false;
}

bool play_is_busy(const struct play *play)
{
	for (int i = 0; i < PLAY_MOVEMENTS; i++)
		if (play_level(play, i) > 0)
			return true;
	return play->asked || player_is_flashing(&play->player);
}

void play_settle(struct play *play, struct raybox *chip, bool view_comes_next)
{
	if (!play->asked && !player_is_flashing(&play->player))
		return;

	struct raybox_registers registers = raybox_next_registers(chip);

	play->once.fire = false;
	play->once.end_flash = true;
	player_step(&play->player, chip->rom, &play->once, 0, &registers);
	raybox_write_registers(chip, &registers);
	play->once = (struct player_wish){0};
	if (view_comes_next)
		memset(play->taps, 0, sizeof(play->taps));
}
