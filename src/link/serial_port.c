#include "link/serial_port.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdint.h>
#include <string.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <termios.h>
#include <unistd.h>

#include "base/clock.h"

enum {
	STACK_SIZE = 256 * 1024,
	EXIT_TIMEOUT_MS = 500,
};

static atomic_int thread_count;

/* Held while a port is open, so that after a reload the new thread waits for the old one. */
static pthread_mutex_t port_lock = PTHREAD_MUTEX_INITIALIZER;

/*
 * Opening raises DTR, without which MicroPython drops its output. 1200 baud can reset a Pico. Until
 * this is done a new tty echoes, so the session copes with a board that has heard its own words.
 */
static int configure(int fd)
{
	struct termios modes;

	if (flock(fd, LOCK_EX | LOCK_NB) < 0)
		return errno == EWOULDBLOCK ? -EBUSY : -errno;
	if (tcgetattr(fd, &modes) < 0)
		return -errno;
	cfmakeraw(&modes);
	modes.c_cflag = (modes.c_cflag | CLOCAL | CREAD) & ~CRTSCTS;
	modes.c_iflag &= ~IXOFF;
	cfsetspeed(&modes, B115200);
	if (tcsetattr(fd, TCSANOW, &modes) < 0 || tcflush(fd, TCIFLUSH) < 0 ||
	    ioctl(fd, TIOCEXCL) < 0)
		return -errno;
	return 0;
}

static int open_port(const char *path)
{
	int fd = open(path, O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);

	if (fd < 0)
		return -errno;

	int error = configure(fd);
	if (error < 0)
		close(fd);
	return error < 0 ? error : fd;
}

/*
 * Reads the path from its end of the handle, answers with the port, and waits for the other end to
 * close.
 */
static void *hold_port(void *argument)
{
	int end = (int)(intptr_t)argument;
	char path[256] = "";

	pthread_mutex_lock(&port_lock);

	int fd = recv(end, path, sizeof(path) - 1, 0) > 0 ? open_port(path) : -EIO;

	if (send(end, &fd, sizeof(fd), MSG_NOSIGNAL) > 0)
		while (recv(end, path, 1, 0) < 0 && errno == EINTR)
			continue;
	if (fd >= 0) {
		ioctl(fd, TIOCNXCL);
		close(fd);
	}
	pthread_mutex_unlock(&port_lock);
	close(end);
	thread_count--;
	return NULL;
}

/* Exit would cut short the close that delivers a board's last bytes. */
__attribute__((destructor)) static void wait_for_threads(void)
{
	for (int waited_ms = 0; thread_count > 0 && waited_ms < EXIT_TIMEOUT_MS; waited_ms++)
		usleep(US_PER_MS);
}

static int start_thread(int end)
{
	pthread_attr_t attributes;
	pthread_t thread;
	sigset_t all;

	sigfillset(&all);
	pthread_attr_init(&attributes);
	pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
	pthread_attr_setstacksize(&attributes, STACK_SIZE);

	int error = pthread_attr_setsigmask_np(&attributes, &all);
	if (!error)
		/* NOLINTNEXTLINE(performance-no-int-to-ptr): the thread then frees nothing */
		error = pthread_create(&thread, &attributes, hold_port, (void *)(intptr_t)end);
	if (!error)
		thread_count++;
	pthread_attr_destroy(&attributes);
	return -error;
}

int serial_port_open(const char *path)
{
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) < 0)
		return -errno;

	int error = send(ends[0], path, strlen(path), 0) < 0 ? -errno : start_thread(ends[1]);
	if (error < 0) {
		close(ends[0]);
		close(ends[1]);
		return error;
	}
	return ends[0];
}

int serial_port_take(int handle)
{
	int fd;

	return recv(handle, &fd, sizeof(fd), MSG_DONTWAIT) == sizeof(fd) ? fd : -EIO;
}
