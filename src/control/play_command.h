/* What a visitor's hands ask of the game. */
#pragma once

enum play_action {
	PLAY_STEER,
};

struct play_command {
	enum play_action action;
};
