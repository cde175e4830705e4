#include "kiosk/play.h"

#include <math.h>
#include <string.h>

#include "base/random.h"

enum {
	STEPS_MAX = 1 << 16 /* they pile up for as long as no ray caster is shown */
};

void play_init(struct play *play, uint64_t seed)
{
	play->random = seed;
	play_start_tour(play, &raybox_reset_registers);
}

void play_start_tour(struct play *play, const struct raybox_registers *from)
{
	*play = (struct play){.random = play->random};
	tour_start(&play->tour, random_next(&play->random), &from->pov);
}

void play_tour(struct play *play, double seconds, struct raybox_registers *registers)
{
	*registers = raybox_reset_registers;
	registers->pov = tour_step(&play->tour, seconds);
}

static void set_level(struct play *play, const struct play_command *command)
{
	double *level = &play->levels[command->action];

	*level = command->toggle && *level > 0 ? 0 : command->amount;
	if ((int)command->action < PLAY_MOVEMENTS)
		play->taps[command->action] = fmax(play->taps[command->action], *level);
	play->shows_map = play->levels[PLAY_MAP] > 0;
}

static void add_steps(int *steps, double more)
{
	*steps = int_clamp(*steps + (int)more, -STEPS_MAX, STEPS_MAX);
}

void play_take(struct play *play, const struct play_command *command)
{
	struct player_wish *once = &play->once;

	play->asked = true;
	if ((int)command->action < PLAY_LEVELS)
		set_level(play, command);
	else if (command->action == PLAY_LOOK)
		once->look_right += command->amount * M_PI / 180;
	else if (command->action == PLAY_ZOOM)
		add_steps(&once->zoom_steps, command->amount);
	else if (command->action == PLAY_FIRE)
		once->fire = true;
	else if (command->action == PLAY_STOP)
		memset(play->levels, 0, PLAY_MOVEMENTS * sizeof(play->levels[0]));
	else
		add_steps(&once->register_steps[RAYBOX_SKY + command->action - PLAY_SKY],
			  command->amount);
}

/* A tap that was over before this step still counts for it. */
static double strength(const struct play *play, enum play_action action)
{
	return play->levels[action] > 0 ? play->levels[action] : play->taps[action];
}

void play_game(struct play *play, double seconds, struct raybox_registers *registers)
{
	struct player_wish wish = play->once;

	wish.forward = strength(play, PLAY_FORWARD) - strength(play, PLAY_BACK);
	wish.right = strength(play, PLAY_RIGHT) - strength(play, PLAY_LEFT);
	wish.turn_right = strength(play, PLAY_TURN_RIGHT) - strength(play, PLAY_TURN_LEFT);
	wish.zoom_in = strength(play, PLAY_ZOOM_IN) - strength(play, PLAY_ZOOM_OUT);
	wish.run = play->levels[PLAY_RUN];
	wish.crawl = play->levels[PLAY_CRAWL];
	wish.noclip = play->levels[PLAY_NOCLIP] > 0;
	player_step(&play->player, &wish, seconds, registers);

	play->once = (struct player_wish){0};
	memset(play->taps, 0, sizeof(play->taps));
	play->asked = false;
}

bool play_is_busy(const struct play *play)
{
	for (int i = 0; i < PLAY_MOVEMENTS; i++)
		if (play->levels[i] > 0)
			return true;
	return play->asked || player_is_flashing(&play->player);
}
