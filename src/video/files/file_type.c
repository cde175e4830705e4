#include "video/files/file_type.h"

#include <string.h>

#include "base/text.h"
#include "base/util.h"

enum file_type file_type_of(const char *path)
{
	static const char *const endings[] = {
		[FILE_PNG] = ".png", [FILE_RAW] = ".raw", [FILE_GIF] = ".gif", [FILE_VCD] = ".vcd"};
	const char *ending = strrchr(path, '.');

	return ending ? text_find_name(ending, endings, COUNT_OF(endings)) : FILE_UNKNOWN;
}
