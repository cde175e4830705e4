#include "display/fbdev/console.h"

#include <fcntl.h>
#include <linux/fb.h>
#include <linux/kd.h>
#include <linux/vt.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "display/rescue.h"

static int silenced = -1;

bool console_draws_on(int fd, unsigned number)
{
	struct fb_con2fbmap map = {.console = 1};

	return ioctl(fd, FBIOGET_CON2FBMAP, &map) == 0 && map.framebuffer == number;
}

static void restore_text(void)
{
	ioctl(silenced, KDSETMODE, KD_TEXT);
}

/* A console whose switching a process controls is a desktop's, and not ours to change. */
static bool silence(const char *path)
{
	int fd = open(path, O_WRONLY | O_NOCTTY | O_CLOEXEC);
	struct vt_mode mode;

	if (fd < 0)
		return false;
	if (ioctl(fd, VT_GETMODE, &mode) < 0 || mode.mode != VT_AUTO ||
	    ioctl(fd, KDSETMODE, KD_GRAPHICS) < 0) {
		close(fd);
		return false;
	}
	silenced = fd;
	rescue_arm(restore_text);
	return true;
}

bool console_silence(void)
{
	return silence("/dev/tty0") || silence("/dev/tty");
}

void console_resume(void)
{
	if (silenced < 0)
		return;
	rescue_disarm();
	restore_text();
	close(silenced);
	silenced = -1;
}
