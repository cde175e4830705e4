#include "spidev/node.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "spidev/spidev_ioctl.h"

static void on_open(fuse_req_t request, struct fuse_file_info *file)
{
	struct spidev_bus *bus = fuse_req_userdata(request);

	/* An open that was interrupted is never released. */
	if (fuse_reply_open(request, file) == 0)
		spidev_bus_open(bus);
}

static void on_release(fuse_req_t request, struct fuse_file_info *file)
{
	spidev_bus_close(fuse_req_userdata(request));
	fuse_reply_err(request, 0);
}

static void on_read(fuse_req_t request, size_t size, off_t offset, struct fuse_file_info *file)
{
	static const char miso[SPIDEV_BUFSIZ];
	int result = spidev_bus_transfer(fuse_req_userdata(request), NULL, size);

	if (result < 0)
		fuse_reply_err(request, -result);
	else
		fuse_reply_buf(request, miso, size);
}

static void on_write(fuse_req_t request, const char *bytes, size_t size, off_t offset,
		     struct fuse_file_info *file)
{
	int result = spidev_bus_transfer(fuse_req_userdata(request), (const uint8_t *)bytes, size);

	if (result < 0)
		fuse_reply_err(request, -result);
	else
		fuse_reply_write(request, size);
}

static void on_ioctl(fuse_req_t request, int command, void *argument, struct fuse_file_info *file,
		     unsigned flags, const void *in, size_t in_size, size_t out_size)
{
	struct spidev_call call = {
		.command = (unsigned)command,
		.argument = (uintptr_t)argument,
		.narrow = flags & FUSE_IOCTL_COMPAT,
		.in = in,
		.in_size = in_size,
		.out_size = out_size,
	};
	struct spidev_answer answer;
	int result = spidev_ioctl(fuse_req_userdata(request), &call, &answer);

	if (result < 0)
		fuse_reply_err(request, -result);
	else if (answer.retry)
		fuse_reply_ioctl_retry(request, answer.in, answer.in_count, answer.out,
				       answer.out_count);
	else
		fuse_reply_ioctl(request, result, answer.bytes, out_size);
}

static struct fuse_session *new_session(const char *path, struct spidev_bus *bus)
{
	static const struct cuse_lowlevel_ops operations = {
		.open = on_open,
		.release = on_release,
		.read = on_read,
		.write = on_write,
		.ioctl = on_ioctl,
	};
	char program[] = "beamd-spidev", setting[64];
	struct fuse_args arguments = FUSE_ARGS_INIT(1, ((char *[]){program, NULL}));
	struct cuse_info info = {
		.dev_info_argc = 1,
		.dev_info_argv = (const char *[]){setting},
		.flags = CUSE_UNRESTRICTED_IOCTL,
	};

	snprintf(setting, sizeof(setting), "DEVNAME=%s", path + strlen("/dev/"));

	struct fuse_session *session = cuse_lowlevel_new(&arguments, &info, &operations, bus);
	fuse_opt_free_args(&arguments);
	return session;
}

static int attach(struct node *node, struct problem *problem)
{
	char channel[32];
	int fd = open("/dev/cuse", O_RDWR | O_CLOEXEC | O_NONBLOCK);

	if (fd < 0)
		return problem_set(problem, -errno,
				   "cannot open /dev/cuse: %s; it needs root, and 'modprobe cuse'",
				   strerror(errno));
	/* To libfuse, this mount point means: take that descriptor, and mount nothing. */
	snprintf(channel, sizeof(channel), "/dev/fd/%d", fd);
	if (fuse_session_mount(node->session, channel) == 0)
		return fd;
	close(fd);
	return problem_set(problem, -EIO, "libfuse did not take /dev/cuse");
}

int node_open(struct node *node, struct problem *problem)
{
	if (access(node->path, F_OK) == 0)
		return problem_set(problem, -EEXIST,
				   "%s exists already; stop the other beamd-spidev, or remove the "
				   "file if a shell redirect made it",
				   node->path);
	node->session = new_session(node->path, &node->bus);
	if (!node->session)
		return problem_set(problem, -EIO, "libfuse cannot make %s", node->path);
	return attach(node, problem);
}

int node_serve(struct node *node, struct problem *problem)
{
	int size = fuse_session_receive_buf(node->session, &node->request);

	if (size == -EINTR || size == -EAGAIN)
		return 0;
	if (size <= 0)
		return problem_set(problem, -EIO, "the kernel withdrew %s", node->path);
	fuse_session_process_buf(node->session, &node->request);
	return 0;
}
