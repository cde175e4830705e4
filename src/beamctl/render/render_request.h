/* What `beamctl render` is asked for. */
#pragma once

#include "chips/nyancat/nyancat.h"
#include "chips/raybox/frame.h"
#include "control/scene.h"
#include "video/files/file_type.h"
#include "video/views/draw.h"

/* Every field is checked, and those that don't apply to the scene or file keep their defaults. */
struct render_request {
	bool wants_help;
	struct scene scene;
	const char *path;
	enum file_type type;

	struct raybox_registers registers;
	bool debug, map, tour;
	uint64_t seed;

	const char *animation_folder;
	struct nyancat_options options;

	uint64_t first_frame;
	int count;         /* of pictures in a GIF, or frames in a VCD; 0 leaves it to the scene */
	uint64_t apart_ns; /* between a GIF's pictures; likewise */
	double scale;
	bool upright, no_clock, shows_beam;
	struct point beam;
};

extern const char render_help[];

/* It cuts up the words of a view. Returns 0 or -EINVAL. */
int render_request_parse(int argc, char **argv, struct render_request *request,
			 struct problem *problem);
