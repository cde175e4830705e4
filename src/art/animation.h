/* Art for the nyancat chip. */
#pragma once

#include "base/problem.h"
#include "chips/nyancat/nyancat.h"

/* The cat, generated at build time. */
extern const struct nyancat_rom nyancat_stock_rom;

/* Reads the hex pair in `folder`/`name`. Returns 0 or a negative errno. */
int animation_load(const char *folder, const char *name, struct nyancat_rom **result,
		   struct problem *problem);

/* Frees what animation_load() gave. */
void animation_free(struct nyancat_rom *rom);
