#include "video/files/file_type.h"

#include <string.h>

#include "base/text.h"
#include "base/util.h"

static const char *const endings[] = {
	[FILE_PNG] = ".png", [FILE_RAW] = ".raw", [FILE_GIF] = ".gif", [FILE_VCD] = ".vcd"};

const char *file_type_ending(enum file_type type)
{
	return endings[type];
}

enum file_type file_type_of(const char *path)
{
	const char *ending = strrchr(path, '.');

	return ending ? text_find_name(ending, endings, COUNT_OF(endings)) : FILE_UNKNOWN;
}
