/*
 * The inner loops are written once, in files named *_lanes.c, and built for each vector width that
 * the target may have: LANES bytes at a time, where 1 is plain scalar code. This picks among them.
 */
#pragma once

#include <stdbool.h>

#define LANES_MAX 64

/* The width in use. It starts as the widest that this processor has. */
extern int lanes_width;

/* For tests and benchmarks. Returns false, and changes nothing, if the processor lacks it. */
bool lanes_use(int width);

#define LANES_DECLARE(type, name) type name##_1, name##_16, name##_32, name##_64

#if defined(__x86_64__)
#define LANES_PICK(name)                                                                           \
	(lanes_width == 64   ? name##_64                                                           \
	 : lanes_width == 32 ? name##_32                                                           \
	 : lanes_width == 16 ? name##_16                                                           \
			     : name##_1)
#elif defined(__aarch64__) || defined(__ARM_PCS_VFP)
#define LANES_PICK(name) (lanes_width == 16 ? name##_16 : name##_1)
#else
#define LANES_PICK(name) name##_1
#endif

#define LANES_CALL(name, ...) LANES_PICK(name)(__VA_ARGS__)
