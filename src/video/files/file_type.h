/* What a file's name asks us to write. */
#pragma once

enum file_type {
	FILE_UNKNOWN = -1,
	FILE_PNG,
	FILE_RAW,
	FILE_GIF,
	FILE_VCD,
};

/* Goes by the name's ending, in any letter case. */
enum file_type file_type_of(const char *path);

/* Of a known type, with its dot. */
const char *file_type_ending(enum file_type type);
