/* Art for the nyancat chip, and its two hex files. docs/art.md has the format. */
#pragma once

#include "art/file_pair.h"
#include "chips/nyancat/nyancat.h"

#define ANIMATION_FRAMES_FILE "nyancat-frames.hex"
#define ANIMATION_COLOURS_FILE "nyancat-colors.hex"

enum {
	IMAGE_CELLS = NYANCAT_CELLS * NYANCAT_CELLS,
};

/* A ROM together with room for its images. */
struct rom_buffer {
	struct nyancat_rom rom; /* first, so that a pointer to it is one to the buffer */
	bool has_unset_words;   /* the hex files leave words out, or have x or z digits */
	bool has_guessed_order; /* a C source had no list of its frames */
	struct nyancat_image images[NYANCAT_IMAGES_MAX];
};

/* The cat, generated at build time. */
extern const struct nyancat_rom nyancat_stock_rom;

/* The frames and the colours. They are read into a new rom_buffer, and written from a ROM. */
extern const struct pair_file animation_files[2];

/* Has no images, a black palette and the stock frame time. Returns NULL without memory. */
struct rom_buffer *rom_buffer_new(void);

/* Reads the hex pair in `folder`/`name`. Returns 0 or a negative errno. */
int animation_load(const char *folder, const char *name, struct nyancat_rom **result,
		   struct problem *problem);

/* Frees the ROM of either call above. Accepts NULL. */
void animation_free(struct nyancat_rom *rom);
