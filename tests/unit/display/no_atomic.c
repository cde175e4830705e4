/* Preloaded by a VM test, so that beamd drives a real card through the legacy interface. */
#include <xf86drm.h>

int drmSetClientCap(int fd, uint64_t capability, uint64_t value)
{
	return -1;
}
