/* The text of resident.py, with no NUL at its end. */
#pragma once

#include <stddef.h>

extern const char resident_program[];
extern const size_t resident_program_size;
