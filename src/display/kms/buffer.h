/* A dumb buffer, mapped for writing and known to the card as a framebuffer. */
#pragma once

#include "display/kms/card.h"
#include "video/painter.h"

/* All zero is no buffer. */
struct buffer {
	uint32_t handle, framebuffer;
	size_t size;
	struct painter painter;
};

/* It starts black. Returns 0 or a negative errno; call buffer_destroy() either way. */
int buffer_create(struct buffer *buffer, const struct card *card, int width, int height,
		  enum pixel_format format);
void buffer_destroy(struct buffer *buffer, const struct card *card);
