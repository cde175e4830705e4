/* A game that is played with the words of the socket. */
#pragma once

#include <math.h>
#include <stdio.h>

#include "control/command.h"
#include "kiosk/play.h"
#include "unit.h"
#include "world/maze.h"

struct game {
	struct play play;
	struct raybox_registers registers;
};

static inline void game_start(struct game *game, double x, double y, double degrees)
{
	game->play = (struct play){0};
	game->registers = raybox_reset_registers;
	game->registers.pov = raybox_pov_look(x, y, degrees * M_PI / 180, 1);
}

static inline void game_say(struct game *game, const char *words)
{
	struct parsed_command parsed;
	struct problem problem;
	char line[80];

	snprintf(line, sizeof(line), "play %s", words);
	assert_int_equal(command_parse(line, &parsed, &problem), 1);
	play_take(&game->play, &raybox_stock_rom, &parsed.command.play, &game->registers);
}

static inline struct pose game_run(struct game *game, double seconds, int frames)
{
	for (int i = 0; i < frames; i++)
		play_game(&game->play, &raybox_stock_rom, seconds / frames, &game->registers);
	return pose_from_pov(&game->registers.pov);
}

static inline double distance_to_wall(const struct raybox_rom *rom, double x, double y,
				      double heading)
{
	struct maze_ray ray = maze_ray(heading);

	return maze_cast(rom->map, (float)x, (float)y, &ray, INFINITY).distance;
}
