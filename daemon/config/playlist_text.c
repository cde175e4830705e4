#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"
#include "config/keys.h"
#include "scene/scene.h"

enum {
	SECONDS_DEFAULT = 60,
	SECONDS_MAX = 86400,
	ENTRY_SIZE = SCENE_NAME_SIZE + 64,
};

static int parse_entry(const char *text, int length, struct playlist_entry *entry,
		       struct problem *problem)
{
	char copy[ENTRY_SIZE], *rest = copy;
	long long seconds = SECONDS_DEFAULT;

	if (snprintf(copy, sizeof(copy), "%.*s", length, text) >= (int)sizeof(copy))
		return problem_set(
			problem, -EINVAL,
			"playlist entry '%.40s...' is too long; put commas between scenes", text);
	if (scene_name_parse(text_trim(strsep(&rest, ":")), &entry->scene, problem) < 0)
		return problem_set(problem, -EINVAL, "%s; put commas between scenes",
				   problem->text);

	/* So that a reload which only changes a built-in name's letter case changes nothing. */
	const struct scene_type *built_in = scene_find_built_in(entry->scene.text);
	if (built_in)
		scene_name_parse(built_in->name, &entry->scene, problem);
	for (bool timed = false; rest;) {
		const char *part = text_trim(strsep(&rest, ":"));

		if (!entry->beam && strcasecmp(part, "beam") == 0)
			entry->beam = true;
		else if (!timed && text_to_integer(part, 1, SECONDS_MAX, &seconds))
			timed = true;
		else
			return problem_set(
				problem, -EINVAL,
				"a playlist entry is SCENE[:SECONDS][:beam], with SECONDS "
				"in 1..%d, not '%.*s'",
				SECONDS_MAX, length, text);
	}
	entry->seconds = (int)seconds;
	return 0;
}

int playlist_text_parse(const struct field *field, const char *text, void *member,
			struct problem *problem)
{
	struct kiosk_settings *kiosk = member;
	struct playlist_entry list[PLAYLIST_MAX];
	int count = 0;

	memset(list, 0, sizeof(list));
	while (*(text += strspn(text, ", \t"))) {
		size_t length = strcspn(text, ",");

		if (count == PLAYLIST_MAX)
			return problem_set(problem, -EINVAL, "a playlist may have %d entries",
					   PLAYLIST_MAX);
		if (parse_entry(text, (int)length, &list[count++], problem) < 0)
			return -EINVAL;
		text += length;
	}
	if (count == 0)
		return problem_set(problem, -EINVAL,
				   "the playlist needs a scene, as in 'raybox:60, nyancat:20'");
	memcpy(kiosk->playlist, list, sizeof(list));
	kiosk->playlist_length = count;
	return 0;
}
