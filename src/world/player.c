#include "world/player.h"

#include <math.h>

#include "base/util.h"
#include "world/maze.h"

/* The paces are those of the chip author's own game. */
#define WALK_CELLS_PER_S 3.5
#define RUN_FACTOR (5.0 / 3)
#define CRAWL_FACTOR (1.0 / 6)
#define TURN_RADIANS_PER_S 1.0

#define ZOOM_MIN 0.25
#define ZOOM_MAX ((double)RAYBOX_VECTOR_MAX / RAYBOX_POV_ONE)
#define ZOOM_STEP 0.02 /* as a logarithm, like the next */
#define ZOOM_PER_S 0.7
#define FLASH_SECONDS 0.2
#define RECOIL 0.17 /* of the zoom */
/* A stall must not fling the player across the maze. */
#define STEP_SECONDS_MAX 0.25

enum {
	FLASH_STEPS = 10
};

bool player_is_flashing(const struct player *player)
{
	return player->flash_seconds > 0;
}

static double clamp_zoom(double zoom)
{
	return fmin(fmax(zoom, ZOOM_MIN), ZOOM_MAX);
}

/* Part by part, so that the drift of inc_px does not make a recoil permanent. */
static void follow_other_writers(struct player *player, const struct raybox_registers *registers)
{
	const struct raybox_pov *now = &registers->pov, *ours = &player->written.pov;
	bool first = !player->has_written;

	if (first || now->player_x != ours->player_x || now->player_y != ours->player_y) {
		struct pose theirs = pose_from_pov(now);

		player->pose.x = theirs.x;
		player->pose.y = theirs.y;
	}
	if (first || now->facing_x != ours->facing_x || now->facing_y != ours->facing_y) {
		struct pose theirs = pose_from_pov(now);

		player->pose.heading = theirs.heading;
		player->pose.zoom = clamp_zoom(theirs.zoom);
	}
	for (int i = 0; i < RAYBOX_REGISTERS; i++)
		if (first || registers->value[i] != player->written.value[i])
			player->value[i] = registers->value[i];
}

static void walk(const struct raybox_rom *rom, struct pose *pose, const struct player_wish *wish,
		 double seconds)
{
	double pace = (1 + (RUN_FACTOR - 1) * wish->run) * (1 + (CRAWL_FACTOR - 1) * wish->crawl);
	double cells =
		WALK_CELLS_PER_S * pace * seconds / fmax(hypot(wish->forward, wish->right), 1);
	double turn = TURN_RADIANS_PER_S * wish->turn_right * seconds;

	pose->heading -= wish->look_right;

	/* Half-way through the turn, so that a curve is the same at any frame rate. */
	double sine = sin(pose->heading - turn / 2), cosine = cos(pose->heading - turn / 2);
	double dx = (wish->forward * sine - wish->right * cosine) * cells;
	double dy = (wish->forward * cosine + wish->right * sine) * cells;

	pose->heading = remainder(pose->heading - turn, 2 * M_PI);
	if (wish->noclip) {
		pose->x += dx;
		pose->y += dy;
	} else {
		maze_slide(rom, &pose->x, &pose->y, dx, dy);
	}
}

static void zoom(struct pose *pose, const struct player_wish *wish, double seconds)
{
	double factor = exp(ZOOM_STEP * wish->zoom_steps + ZOOM_PER_S * wish->zoom_in * seconds);

	pose->zoom = clamp_zoom(pose->zoom * factor);
}

/* White at full `glare`. Blue fades first and red last, as in a flame. */
static uint8_t light(uint8_t colour, int glare)
{
	int lit = 0;

	for (int channel = 0; channel < 3; channel++) {
		int level = int_clamp((glare + 1 - 2 * channel) / 2, 0, 3);

		lit |= int_max(colour >> 2 * channel & 3, level) << 2 * channel;
	}
	return (uint8_t)lit;
}

static bool moves_the_view(const struct player_wish *wish)
{
	return wish->forward != 0 || wish->right != 0 || wish->turn_right != 0 ||
	       wish->zoom_in != 0 || wish->look_right != 0 || wish->zoom_steps != 0 || wish->fire;
}

void player_step(struct player *player, const struct raybox_rom *rom,
		 const struct player_wish *wish, double seconds, struct raybox_registers *registers)
{
	bool redraws_view = moves_the_view(wish) || player_is_flashing(player);

	seconds = fmin(fmax(seconds, 0), STEP_SECONDS_MAX);
	follow_other_writers(player, registers);
	walk(rom, &player->pose, wish, seconds);
	zoom(&player->pose, wish, seconds);
	player->flash_seconds = wish->end_flash ? 0 : fmax(player->flash_seconds - seconds, 0);
	if (wish->fire)
		player->flash_seconds = FLASH_SECONDS;

	double flash = player->flash_seconds / FLASH_SECONDS;
	struct pose seen = player->pose;

	seen.zoom *= 1 - RECOIL * flash * flash;
	if (redraws_view)
		registers->pov = pose_to_pov(&seen);
	for (int i = 0; i < RAYBOX_REGISTERS; i++) {
		int glare = i == RAYBOX_LEAK ? 0 : (int)ceil(flash * FLASH_STEPS);

		player->value[i] = (uint8_t)((player->value[i] + wish->register_steps[i]) & 63);
		registers->value[i] = light(player->value[i], glare);
	}
	player->written = *registers;
	player->has_written = true;
}
