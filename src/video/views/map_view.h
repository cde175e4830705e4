#pragma once

#include "video/picture.h"

/* Draws the maze with the player on it over one corner of a canvas, turned to suit it. */
void map_view_overlay(struct canvas *canvas, const struct raybox_pov *pov, bool sideways);
