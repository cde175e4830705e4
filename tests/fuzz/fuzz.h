/* What the fuzz targets share. Each defines the first function, and aborts on a broken promise. */
#pragma once

#undef NDEBUG
#include <assert.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include "base/problem.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A copy with a NUL after it and no spare byte, so that ASan sees any overrun. Free it. */
char *fuzz_text(const uint8_t *data, size_t size);

/* The bytes as a file, until the next call. Returns its path. */
const char *fuzz_file(const uint8_t *data, size_t size);

/* A refusal is one printable line that says something. Start with an empty problem. */
void fuzz_check_refusal(int result, const struct problem *problem);
