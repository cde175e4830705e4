#include "base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <unistd.h>

#include "base/text.h"

enum {
	LINKS_MAX = 40, /* as in the kernel */
	SHARED = S_ISGID | S_IWGRP,
};

struct walk {
	struct path_entry at;
	char rest[PATH_MAX];
	int links;
	bool link_refused;
};

static bool is_shared(int folder)
{
	struct stat status;

	return fstat(folder, &status) == 0 && (status.st_mode & SHARED) == SHARED;
}

mode_t path_public_mode(int folder)
{
	return is_shared(folder) ? 0664 : 0644;
}

/* The owner of / stands for root, who has another number when seen from some containers. */
static bool is_trusted(uid_t owner)
{
	const char *sudo_uid = getenv("SUDO_UID");
	struct stat root;
	long long uid;

	return owner == geteuid() || owner == 0 ||
	       (stat("/", &root) == 0 && owner == root.st_uid) ||
	       (sudo_uid && text_to_integer(sudo_uid, 0, UINT32_MAX, &uid) && owner == uid);
}

/* Like all the steps below, returns 0 or a negative errno. */
static int enter(struct walk *walk, const char *name, int flags)
{
	int folder = openat(walk->at.folder, name, O_DIRECTORY | O_CLOEXEC | flags);

	if (folder < 0)
		return -errno;
	if (walk->at.folder >= 0)
		close(walk->at.folder);
	walk->at.folder = folder;
	return 0;
}

/* Puts `path` in front of what is left to walk. */
static int prepend(struct walk *walk, const char *path)
{
	char joined[PATH_MAX];

	if (snprintf(joined, sizeof(joined), "%s/%s", path, walk->rest) >= PATH_MAX)
		return -ENAMETOOLONG;
	memcpy(walk->rest, joined, sizeof(joined));
	return *path ? enter(walk, *path == '/' ? "/" : ".", O_PATH) : -ENOENT;
}

static int take_name(struct walk *walk)
{
	const char *name = walk->rest + strspn(walk->rest, "/");
	int length = (int)strcspn(name, "/");
	const char *next = name + length + strspn(name + length, "/");

	if (length > NAME_MAX)
		return -ENAMETOOLONG;
	snprintf(walk->at.name, sizeof(walk->at.name), "%.*s", int_max(length, 1),
		 length ? name : ".");
	memmove(walk->rest, next, strlen(next) + 1);
	return 0;
}

/* Returns 1 if the name was a link. The owner and the target come from one fd, so they match. */
static int follow_link(struct walk *walk, bool allowed)
{
	int fd = openat(walk->at.folder, walk->at.name, O_PATH | O_NOFOLLOW | O_CLOEXEC);
	char target[PATH_MAX] = "";
	struct statfs system;
	struct stat link;

	if (fd < 0)
		return errno == ENOENT ? 0 : -errno;

	bool is_link = readlinkat(fd, "", target, sizeof(target) - 1) > 0 && fstat(fd, &link) == 0;
	walk->at.is_magic_link =
		is_link && fstatfs(fd, &system) == 0 && system.f_type == PROC_SUPER_MAGIC;
	close(fd);
	if (!is_link || walk->at.is_magic_link)
		return 0;
	walk->link_refused = !allowed || !is_trusted(link.st_uid) || is_shared(walk->at.folder);
	if (walk->link_refused || ++walk->links > LINKS_MAX)
		return -ELOOP;

	int result = prepend(walk, target);
	return result < 0 ? result : 1;
}

static int make_folder(const struct path_entry *at)
{
	mode_t mask = umask(0);
	int result = mkdirat(at->folder, at->name, path_public_mode(at->folder) | 0111);

	umask(mask);
	return result == 0 || errno == EEXIST ? 0 : -errno;
}

/* Ends in the folder that holds the last name. */
static int walk_path(struct walk *walk, const char *path, bool making_folders)
{
	int result = prepend(walk, path);

	while (result >= 0 && (result = take_name(walk)) == 0) {
		bool is_last = walk->rest[0] == '\0';

		result = follow_link(walk, !(is_last && making_folders));
		if (result == 0 && making_folders)
			result = make_folder(&walk->at);
		if (result == 0 && is_last)
			break;
		if (result == 0)
			result = enter(walk, walk->at.name,
				       O_PATH | (walk->at.is_magic_link ? 0 : O_NOFOLLOW));
	}
	return result;
}

static int fail(const struct walk *walk, const char *path, int error, struct problem *problem)
{
	if (walk->at.folder >= 0)
		close(walk->at.folder);
	if (walk->link_refused)
		return problem_set(
			problem, error,
			"cannot write %s: '%s' is a link, which someone else may have put "
			"there; remove it, or name the real place",
			path, walk->at.name);
	return problem_set(problem, error, "cannot write %s: %s", path, strerror(-error));
}

int path_find(const char *path, struct path_entry *entry, struct problem *problem)
{
	struct walk walk = {.at.folder = AT_FDCWD};
	int result = walk_path(&walk, path, false);

	*entry = walk.at;
	return result < 0 ? fail(&walk, path, result, problem) : 0;
}

int path_make_folder(const char *path, struct problem *problem)
{
	struct walk walk = {.at.folder = AT_FDCWD};
	int result = walk_path(&walk, path, true);
	bool in_shared = result == 0 && is_shared(walk.at.folder);
	struct stat status;

	if (result == 0)
		result = enter(&walk, walk.at.name, O_RDONLY | O_NOFOLLOW);
	if (result < 0)
		return fail(&walk, path, result, problem);
	/* One that was made here by hand has the setgid bit, but the umask took the rest. */
	if (in_shared && fstat(walk.at.folder, &status) == 0 && status.st_mode & S_ISGID &&
	    (status.st_mode & 0775) != 0775)
		(void)fchmod(walk.at.folder, (status.st_mode & 07777) | 0775);
	return walk.at.folder;
}
