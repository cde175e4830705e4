/* Sets a layout's paragraphs in the terminal's own letters, which no picture there could match. */
#pragma once

#include "display/terminal/cells.h"
#include "video/layout.h"

/* Replaces all letters. `layout` may be NULL, for none. */
void letters_set(struct cells *cells, const struct layout *layout, int quarter_turns);
