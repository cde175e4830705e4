/* The chip's registers as people type them. Each call returns 0, or -EINVAL with the range. */
#pragma once

#include "base/field.h"
#include "chips/raybox/registers.h"

/* `X Y FX FY VX VY`, or `X Y --angle DEG [--zoom Z]`. */
int pov_parse(int argc, char **argv, struct raybox_pov *pov, struct problem *problem);

/* The 20 hex digits that `status` shows. */
int pov_parse_hex(const char *text, struct raybox_pov *pov, struct problem *problem);

/* 0..63, 0x2a, or #rrggbb for the nearest. */
int colour_parse(const char *text, uint8_t *colour, struct problem *problem);

int leak_parse(const char *text, uint8_t *leak, struct problem *problem);

/* Pairs of hex digits, after an optional 0x. Returns how many bytes it stored, or -EINVAL. */
int hex_parse(const char *text, uint8_t *bytes, size_t room, struct problem *problem);

enum {
	SCENE_NAME_SIZE = 64
};

struct scene_name {
	char text[SCENE_NAME_SIZE];
};

/* Takes only letters, digits, '-' and '_', so a name is never a path. It need not exist. */
int scene_name_parse(const char *text, struct scene_name *name, struct problem *problem);

/* The same for a table of options or settings. They store uint8_t or struct scene_name. */
field_parser field_colour, field_leak, field_scene_name;
