#include "chips/lanes.h"

#include <sys/auxv.h>

int lanes_width = 1;

static bool is_supported(int width)
{
	switch (width) {
#if defined(__x86_64__)
	case 64:
		return __builtin_cpu_supports("avx512vbmi") && __builtin_cpu_supports("avx512vl");
	case 32:
		return __builtin_cpu_supports("avx2");
	case 16:
		return __builtin_cpu_supports("sse4.1");
#elif defined(__aarch64__)
	case 16:
		return true;
#elif defined(__ARM_PCS_VFP)
	case 16:
		return getauxval(AT_HWCAP) & HWCAP_ARM_NEON;
#endif
	default:
		return width == 1;
	}
}

bool lanes_use(int width)
{
	if (!is_supported(width))
		return false;
	lanes_width = width;
	return true;
}

__attribute__((constructor)) static void use_the_widest(void)
{
#if defined(__x86_64__)
	__builtin_cpu_init();
#endif
	for (int width = LANES_MAX; !lanes_use(width); width /= 2)
		continue;
}
