#include "art/reel.h"

#include <sys/mman.h>

/*
 * Mapped, because then only the images in use take memory, and all of it goes back when the scene
 * ends. Once malloc() has freed a block of this size, it keeps the next one in its heap for good.
 */
struct reel *reel_new(void)
{
	struct reel *reel = mmap(NULL, sizeof(*reel), PROT_READ | PROT_WRITE,
				 MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (reel == MAP_FAILED)
		return NULL;
	reel->rom.images = reel->images;
	reel->rom.image_ms = NYANCAT_STOCK_IMAGE_MS;
	return reel;
}

void reel_free(struct reel *reel)
{
	if (reel)
		munmap(reel, sizeof(*reel));
}
