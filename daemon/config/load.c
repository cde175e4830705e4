#include "config.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "config/conflicts.h"
#include "config/ini_file.h"
#include "config/keys.h"

enum {
	NAME_SIZE = 64,
	DROP_INS_MAX = 256,
};

struct loading {
	struct config config;
	json_t *places;
};

static const char *tidy_name(const char *name, char room[NAME_SIZE])
{
	snprintf(room, NAME_SIZE, "%s", name);
	for (char *at = room; *at; at++)
		*at = (char)tolower((unsigned char)*at);
	return text_trim(room);
}

static int take_entry(void *user, const struct ini_entry *entry, struct problem *problem)
{
	struct loading *loading = user;
	char section_room[NAME_SIZE], key_room[NAME_SIZE], name[2 * NAME_SIZE];
	const char *section = tidy_name(entry->section, section_room);
	const char *key = tidy_name(entry->key, key_room);
	int error = config_set_key(&loading->config, section, key, entry->value, problem);

	snprintf(name, sizeof(name), "%s.%s", section, key);
	if (error == 0 && json_object_set_new_nocheck(loading->places, name,
						      json_string_nocheck(entry->place)) < 0)
		return problem_set(problem, -ENOMEM, "out of memory");
	return error;
}

static int is_drop_in(const struct dirent *entry)
{
	return fnmatch("*.conf", entry->d_name, FNM_PERIOD) == 0;
}

/* Opening one would stop a running daemon. Other special files pass, so that /dev/null masks. */
static int refuse_pipe(const char *path, struct problem *problem)
{
	struct stat facts;

	if (stat(path, &facts) == 0 && S_ISFIFO(facts.st_mode))
		return problem_set(problem, -EINVAL,
				   "%s is a pipe, which can't be reloaded; use a file", path);
	return 0;
}

static int read_drop_in(struct loading *loading, const char *folder, const char *name,
			struct problem *problem)
{
	char path[PATH_MAX + NAME_MAX + 2];

	snprintf(path, sizeof(path), "%s/%s", folder, name);
	if (refuse_pipe(path, problem) < 0)
		return -EINVAL;
	return ini_file_read(path, take_entry, loading, problem);
}

static int read_drop_ins(struct loading *loading, const char *main_file, struct problem *problem)
{
	const char *slash = strrchr(main_file, '/');
	char folder[PATH_MAX];
	struct dirent **entries;
	int error = 0;

	snprintf(folder, sizeof(folder), "%.*sconf.d", slash ? (int)(slash + 1 - main_file) : 0,
		 main_file);

	int count = scandir(folder, &entries, is_drop_in, alphasort);
	if (count < 0)
		return errno == ENOENT ? 0
				       : problem_set(problem, -errno, "cannot read %s: %s", folder,
						     strerror(errno));
	if (count > DROP_INS_MAX)
		error = problem_set(problem, -E2BIG, "%s has %d .conf files; the limit is %d",
				    folder, count, DROP_INS_MAX);
	for (int i = 0; i < count; i++) {
		if (error == 0)
			error = read_drop_in(loading, folder, entries[i]->d_name, problem);
		free(entries[i]);
	}
	free(entries);
	return error;
}

static int read_files(struct loading *loading, const char *file, struct problem *problem)
{
	const char *path = file ? file : BEAMD_CONFIG_DIR "/beamd.conf";
	bool is_missing_default = !file && access(path, F_OK) < 0 && errno == ENOENT;
	int error = is_missing_default ? 0 : ini_file_read(path, take_entry, loading, problem);

	return error < 0 ? error : read_drop_ins(loading, path, problem);
}

static int take_override(struct loading *loading, const char *override, struct problem *problem)
{
	char text[INI_LINE_MAX + 1], place[NAME_SIZE * 2], *rest = text;

	if (snprintf(text, sizeof(text), "%s", override) >= (int)sizeof(text))
		return problem_set(problem, -EINVAL, "--set may have %d bytes", INI_LINE_MAX);

	char *key = strsep(&rest, "=");
	snprintf(place, sizeof(place), "--set %s", key);

	const char *section = strsep(&key, ".");
	if (!key || !rest)
		return problem_set(
			problem, -EINVAL,
			"--set takes SECTION.KEY=VALUE, such as kiosk.idle=60, not '%.60s'",
			override);

	int error = take_entry(loading, &(struct ini_entry){section, key, text_trim(rest), place},
			       problem);
	return error < 0 ? problem_set(problem, error, "%s: %s", place, problem->text) : 0;
}

int config_load(struct config *config, const struct config_sources *sources,
		struct problem *problem)
{
	struct loading loading = {.places = json_object()};

	config_set_defaults(&loading.config);

	int error = read_files(&loading, sources->file, problem);
	for (size_t i = 0; i < sources->override_count && error == 0; i++)
		error = take_override(&loading, sources->overrides[i], problem);
	if (error == 0)
		error = config_settle_conflicts(&loading.config, loading.places, problem);
	if (error == 0)
		memcpy(config, &loading.config, sizeof(*config));
	json_decref(loading.places);
	return error;
}

int config_reload(struct config *config, const struct config_sources *sources,
		  struct problem *problem)
{
	if (sources->file && refuse_pipe(sources->file, problem) < 0)
		return -EINVAL;
	return config_load(config, sources, problem);
}
