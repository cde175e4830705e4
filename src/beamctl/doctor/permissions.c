/* Whether this user could open the devices that beamd uses. None is opened to find out. */
#include <glob.h>
#include <grp.h>
#include <pwd.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/spidev.h"
#include "beamctl/doctor/report.h"

static const struct {
	const char *pattern;
	const char *device; /* as `status` names it */
} nodes[] = {
	{"/dev/dri/card*", "display"}, {"/dev/input/event*", "input"},
	{"/dev/gpiochip*", "buttons"}, {"/dev/spidev*", "chip"},
	{"/dev/ttyACM*", "board"},
};

static bool is_listed_in(const struct group *group)
{
	const struct passwd *user = getpwuid(geteuid());

	for (char **member = group->gr_mem; user && *member; member++)
		if (strcmp(*member, user->pw_name) == 0)
			return true;
	return false;
}

static void advise_on(const char *path)
{
	struct stat node;
	bool for_group = stat(path, &node) == 0 && node.st_gid != 0 && (node.st_mode & 060) == 060;
	const struct group *group = for_group ? getgrgid(node.st_gid) : NULL;

	if (!group)
		report_advise("sudo setfacl -m u:$USER:rw %s, which lasts until a reboot; the "
			      "package's service needs no such step",
			      path);
	else if (is_listed_in(group))
		report_advise("log in again, to take up the group %s", group->gr_name);
	else
		report_advise("sudo adduser $USER %s, and log in again", group->gr_name);
}

/* Reports the first that is forbidden, as the others nearly always have the same cause. */
static bool may_use_all(struct report *report, const char *pattern, const char *device)
{
	glob_t paths = {0};
	bool allowed = true;

	glob(pattern, 0, NULL, &paths);
	for (size_t i = 0; i < paths.gl_pathc && allowed; i++) {
		allowed = access(paths.gl_pathv[i], R_OK | W_OK) == 0 ||
			  spidev_is_boot_flash(paths.gl_pathv[i]);
		if (allowed)
			continue;
		report_add(report, report_severity(report, device), "permissions",
			   "you may not use %s", paths.gl_pathv[i]);
		advise_on(paths.gl_pathv[i]);
	}
	globfree(&paths);
	return allowed;
}

/* The service can't tell a partition that it may not read from one with nothing for it. */
static void check_boot_folder(struct report *report)
{
	struct stat folder;

	if (stat(BEAMD_BOOT_DIR, &folder) < 0 || folder.st_uid != 0 || folder.st_gid != 0 ||
	    (folder.st_mode & S_IXOTH))
		return;
	report_add(report, SEVERITY_WRONG, "permissions",
		   "only root may read " BEAMD_BOOT_DIR ", so the service does not");
	report_advise("give the partition umask=0022 in /etc/fstab, and reboot");
}

void check_permissions(struct report *report)
{
	bool allowed = true;

	if (report->about_service) {
		check_boot_folder(report);
		report_add(report, SEVERITY_NOTE, "permissions",
			   "the service has its own, and its devices above show any that it lacks");
		return;
	}
	for (size_t i = 0; i < COUNT_OF(nodes); i++)
		allowed &= may_use_all(report, nodes[i].pattern, nodes[i].device);
	if (allowed)
		report_add(report, SEVERITY_OK, "permissions", "you may use every device found");
}
