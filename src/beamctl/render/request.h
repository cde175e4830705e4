/* What `beamctl render` is asked for. */
#pragma once

#include "beamctl/render/view_options.h"
#include "video/files/file_type.h"
#include "video/files/vcd_file.h"

/* Every field is checked, and those that don't apply to the scene or file keep their defaults. */
struct render_request {
	struct scene scene;
	const char *path;
	enum file_type type;

	struct view_options view;
	const char *script; /* NULL, or a file of commands to film */
	bool map, tour;
	uint64_t seed;

	uint64_t first_frame;
	int count;  /* of pictures in a GIF, or frames in a VCD; 0 leaves it to the scene */
	double fps; /* of a GIF; likewise */
	double scale;
	struct point size; /* of the file's pictures */
	bool is_exhibit;
	int controls; /* 0 for none, or the place of a kind among the choices of --controls */
	bool upright;
	struct vcd_options vcd;
	bool beam;
	struct point beam_place;
	int speed; /* of the beam in a GIF; 0 is the guided pace */
};

/* Returns as cli_parse() does. With CLI_RUN, it has loaded the scene. */
int render_request_parse(int argc, char **argv, struct render_request *request);
