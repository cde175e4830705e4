#include "config.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/log.h"
#include "base/text.h"
#include "base/text_file.h"
#include "config/conflicts.h"
#include "config/ini_file.h"
#include "config/keys.h"

enum {
	NAME_SIZE = 64,
	DROP_INS_MAX = 256,
};

struct loading {
	struct config config;
	json_t *places; /* where each SECTION.KEY was set */
	struct mistakes mistakes;
	struct problem *problem;
};

/* A file that can't be read may have held any setting. */
static int skip_file(struct loading *loading, int error)
{
	return mistakes_add(&loading->mistakes, error, ALL_SECTIONS, loading->problem);
}

static const char *tidy_name(const char *name, char room[NAME_SIZE])
{
	snprintf(room, NAME_SIZE, "%s", name);
	for (char *at = room; *at; at++)
		*at = (char)tolower((unsigned char)*at);
	return text_trim(room);
}

static int take_entry(void *user, const struct ini_entry *entry)
{
	struct loading *loading = user;
	struct problem *problem = loading->problem;
	char section_room[NAME_SIZE], key_room[NAME_SIZE], name[2 * NAME_SIZE];
	const char *section = tidy_name(entry->section, section_room);
	const char *key = tidy_name(entry->key, key_room);
	int error = entry->mistake
			    ? problem_set(problem, -EINVAL, "%s", entry->mistake)
			    : config_set_key(&loading->config, section, key, entry->value, problem);

	snprintf(name, sizeof(name), "%s.%s", section, key);
	if (error == 0 && json_object_set_new_nocheck(loading->places, name,
						      json_string_nocheck(entry->place)) < 0)
		return problem_set(problem, -ENOMEM, "out of memory");
	mistakes_follow_line(&loading->mistakes, section, key, error == 0);
	if (error == 0)
		return 0;
	problem_set(problem, error, "%s: %s", entry->place, problem->text);
	return mistakes_add(&loading->mistakes, error, mistakes_sections_of(section, key), problem);
}

static int read_file(struct loading *loading, const char *path)
{
	char *text;
	int error = text_file_read(path, INI_FILE_MIB_MAX, &text, loading->problem);

	if (error < 0)
		return skip_file(loading, error);
	error = ini_text_parse(text, path, take_entry, loading);
	free(text);
	return error;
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

static int read_drop_in(struct loading *loading, const char *folder, const char *name)
{
	char path[PATH_MAX + NAME_MAX + 2];

	snprintf(path, sizeof(path), "%s/%s", folder, name);

	int error = refuse_pipe(path, loading->problem);
	if (fnmatch("*.rtf", name, FNM_CASEFOLD) == 0)
		error = problem_set(loading->problem, -EINVAL,
				    "%s is rich text; in TextEdit, choose Format > Make Plain Text",
				    path);
	return error < 0 ? skip_file(loading, error) : read_file(loading, path);
}

static int is_drop_in(const struct dirent *entry)
{
	return fnmatch("*.conf", entry->d_name, FNM_PERIOD) == 0;
}

/*
 * Notepad and TextEdit add an ending of their own, which Windows and macOS then hide. macOS also
 * leaves a binary ._NAME beside each file, which FNM_PERIOD passes over.
 */
static int is_boot_drop_in(const struct dirent *entry)
{
	return fnmatch("*.conf?(.txt|.rtf)", entry->d_name,
		       FNM_PERIOD | FNM_CASEFOLD | FNM_EXTMATCH) == 0;
}

static int compare_in_any_case(const struct dirent **a, const struct dirent **b)
{
	return strcasecmp((*a)->d_name, (*b)->d_name);
}

static int read_folder(struct loading *loading, const char *folder,
		       int (*is_wanted)(const struct dirent *),
		       int (*compare)(const struct dirent **, const struct dirent **))
{
	struct dirent **entries;
	int count = scandir(folder, &entries, is_wanted, compare), error = 0;

	if (count < 0 && errno == ENOENT)
		return 0;
	if (count < 0)
		return skip_file(loading,
				 problem_set(loading->problem, -errno, "cannot read %s: %s", folder,
					     strerror(errno)));
	if (count > DROP_INS_MAX)
		error = skip_file(loading, problem_set(loading->problem, -E2BIG,
						       "%s has %d .conf files; the limit is %d",
						       folder, count, DROP_INS_MAX));
	for (int i = 0; i < count; i++) {
		if (error == 0 && count <= DROP_INS_MAX)
			error = read_drop_in(loading, folder, entries[i]->d_name);
		free(entries[i]);
	}
	free(entries);
	return error;
}

static int read_files(struct loading *loading, const char *file)
{
	const char *path = file ? file : BEAMD_CONFIG_DIR "/beamd.conf";
	bool is_missing_default = !file && access(path, F_OK) < 0 && errno == ENOENT;
	int error = is_missing_default ? 0 : read_file(loading, path);
	char folder[PATH_MAX];

	snprintf(folder, sizeof(folder), "%.*sconf.d", (int)(basename(path) - path), path);
	return error < 0 ? error : read_folder(loading, folder, is_drop_in, alphasort);
}

/*
 * Some systems mount the partition for root alone. Whether it has our folder is then unknown, and
 * most have none, so that is no mistake.
 */
static int read_boot_folder(struct loading *loading, const char *folder)
{
	struct scene_folders *scenes = &loading->config.animations.folders;

	if (access(folder, F_OK) == 0) {
		snprintf(scenes->boot, sizeof(scenes->boot), "%s/animations", folder);
		return read_folder(loading, folder, is_boot_drop_in, compare_in_any_case);
	}
	if (errno == ENOENT && strcmp(folder, BEAMD_BOOT_DIR) == 0)
		return 0;

	int error = problem_set(loading->problem, -errno, "cannot look for %s: %s", folder,
				strerror(errno));
	if (error != -EACCES)
		return skip_file(loading, error);
	log_warning("%s; to use it, mount the partition with umask=0022", loading->problem->text);
	return 0;
}

static int take_override(struct loading *loading, const char *override)
{
	char text[INI_LINE_MAX + 1], place[NAME_SIZE * 2], *rest = text;

	if (snprintf(text, sizeof(text), "%s", override) >= (int)sizeof(text))
		return problem_set(loading->problem, -EINVAL, "--set may have %d bytes",
				   INI_LINE_MAX);

	char *key = strsep(&rest, "=");
	snprintf(place, sizeof(place), "--set %s", key);

	const char *section = strsep(&key, ".");
	if (!key || !rest)
		return problem_set(
			loading->problem, -EINVAL,
			"--set takes SECTION.KEY=VALUE, such as kiosk.idle=60, not '%.60s'",
			override);
	return take_entry(loading,
			  &(struct ini_entry){section, key, text_trim(rest), .place = place});
}

int config_load(struct config *config, const struct config_sources *sources,
		struct problem *problem)
{
	struct loading loading = {
		.places = json_object(),
		.mistakes = {.lenient = sources->lenient, .config = &loading.config},
		.problem = problem,
	};

	config_set_defaults(&loading.config);

	int error = read_files(&loading, sources->file);
	if (error == 0 && sources->boot_folder)
		error = read_boot_folder(&loading, sources->boot_folder);
	for (size_t i = 0; i < sources->override_count && error == 0; i++)
		error = take_override(&loading, sources->overrides[i]);
	if (error == 0)
		error = config_settle_conflicts(&loading.mistakes, loading.places, problem);
	if (error == 0) {
		mistakes_finish(&loading.mistakes);
		memcpy(config, &loading.config, sizeof(*config));
	}
	json_decref(loading.places);
	return error;
}

int config_reload(struct config *config, const struct config_sources *sources,
		  struct problem *problem)
{
	struct config_sources strict = *sources;

	strict.lenient = false;
	if (sources->file && refuse_pipe(sources->file, problem) < 0)
		return -EINVAL;
	return config_load(config, &strict, problem);
}
