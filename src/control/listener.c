#include "control/listener.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <string.h>
#include <sys/file.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

enum {
	LOCK_TRIES = 100,
	LOCK_PAUSE_US = 1000,
};

static int new_socket(void)
{
	return socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
}

static int cannot_listen(const struct listener *listener, int error, struct problem *problem)
{
	return problem_set(problem, -error, "cannot listen on %s: %s; choose another with --socket",
			   listener->address.sun_path, strerror(error));
}

static int take_from_systemd(struct listener *listener, int count, struct problem *problem)
{
	socklen_t size = sizeof(listener->address) - 1;

	if (count != 1 || sd_is_socket_unix(SD_LISTEN_FDS_START, SOCK_STREAM, 1, NULL, 0) <= 0)
		return problem_set(problem, -EINVAL,
				   "systemd must pass one listening Unix socket: give the socket "
				   "unit one ListenStream=PATH, and Accept=no");
	listener->fd = SD_LISTEN_FDS_START;
	if (fcntl(listener->fd, F_SETFL, O_NONBLOCK) < 0 ||
	    getsockname(listener->fd, (struct sockaddr *)&listener->address, &size) < 0)
		return cannot_listen(listener, errno, problem);
	return 0;
}

static int choose_address(const char *path, struct sockaddr_un *address, struct problem *problem)
{
	int error = -ENOENT;

	path = socket_path_chosen(path);
	if (path)
		return socket_path_address(path, address, problem);
	for (int place = 0; place < SOCKET_PLACES && error < 0; place++)
		error = socket_path_of_user(place, true, address, problem);
	return error;
}

/*
 * Two daemons that start together could each take the other's new socket for a stale one. Anyone
 * can hold the lock of a folder such as /tmp, so we wait only briefly. Returns a descriptor or -1.
 */
static int lock_folder(struct sockaddr_un address)
{
	int fd = open(dirname(address.sun_path), O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	for (int i = 0; i < LOCK_TRIES && flock(fd, LOCK_EX | LOCK_NB) < 0 && errno == EAGAIN; i++)
		usleep(LOCK_PAUSE_US);
	return fd;
}

/* Returns 0 or an errno. */
static int try_connecting(const struct sockaddr_un *address)
{
	int fd = new_socket();

	if (fd < 0)
		return errno;

	int error = connect(fd, (const struct sockaddr *)address, sizeof(*address)) < 0 ? errno : 0;
	close(fd);
	return error;
}

static int remove_stale_socket(const struct listener *listener, struct problem *problem)
{
	const char *path = listener->address.sun_path;
	struct stat old;

	if (lstat(path, &old) < 0)
		return 0;
	if (!S_ISSOCK(old.st_mode))
		return problem_set(
			problem, -EEXIST,
			"%s exists and is not a socket; choose another path with --socket", path);

	int error = try_connecting(&listener->address);
	if (error == 0 || error == EAGAIN)
		return problem_set(problem, -EADDRINUSE,
				   "another daemon is already running on %s; stop it, or choose "
				   "another socket with --socket",
				   path);
	if (error != ECONNREFUSED)
		return cannot_listen(listener, error, problem);
	return unlink(path) < 0 ? cannot_listen(listener, errno, problem) : 0;
}

static int create(struct listener *listener, struct problem *problem)
{
	listener->fd = new_socket();
	/* Linux gives the file the socket's own mode, so it is never open to others. */
	if (listener->fd < 0 || fchmod(listener->fd, 0600) < 0 ||
	    bind(listener->fd, (struct sockaddr *)&listener->address, sizeof(listener->address)) <
		    0)
		return cannot_listen(listener, errno, problem);
	listener->is_ours = lstat(listener->address.sun_path, &listener->file) == 0;
	return listen(listener->fd, SOMAXCONN) < 0 ? cannot_listen(listener, errno, problem) : 0;
}

int listener_open(struct listener *listener, const char *path, struct problem *problem)
{
	int passed = sd_listen_fds(true);

	*listener = (struct listener){.fd = -1};
	if (passed != 0)
		return take_from_systemd(listener, passed, problem);

	int error = choose_address(path, &listener->address, problem);
	if (error < 0)
		return error;

	int lock = lock_folder(listener->address);
	error = remove_stale_socket(listener, problem);
	if (error == 0)
		error = create(listener, problem);
	if (lock >= 0)
		close(lock);
	return error;
}

void listener_close(struct listener *listener)
{
	struct stat now;

	if (listener->is_ours && lstat(listener->address.sun_path, &now) == 0 &&
	    now.st_dev == listener->file.st_dev && now.st_ino == listener->file.st_ino)
		unlink(listener->address.sun_path);
	if (listener->fd >= 0)
		close(listener->fd);
}
