/* Preloaded into the daemon: keeps a count of its allocations in the file ALLOCATIONS_FILE. */
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *old, size_t size);

static uint64_t before_start, *allocations = &before_start;

__attribute__((constructor)) static void share_the_count(void)
{
	const char *path = getenv("ALLOCATIONS_FILE");

	if (!path)
		abort();
	allocations =
		mmap(NULL, sizeof(*allocations), PROT_WRITE, MAP_SHARED, open(path, O_RDWR), 0);
}

void *malloc(size_t size)
{
	++*allocations;
	return __libc_malloc(size);
}

void *calloc(size_t nmemb, size_t size)
{
	++*allocations;
	return __libc_calloc(nmemb, size);
}

void *realloc(void *ptr, size_t size)
{
	++*allocations;
	return __libc_realloc(ptr, size);
}
