#include "display/terminal/tty.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <termios.h>
#include <unistd.h>

#include "display/crash.h"

enum {
	RESET_TIMEOUT_MS = 200
};

/* CAN ends any half-sent sequence. The rest restore the colours, wrapping, cursor and screen. */
static const char reset[] = "\030\033[0m\033[?7h\033[?25h\033[?1049l";

static const int watched_signals[] = {SIGWINCH, SIGCONT, SIGTSTP};

static struct tty ours = {-1, -1};
static struct termios found;
static volatile sig_atomic_t taken;

/* A terminal that is not our controlling one has no foreground to be out of. */
static bool is_in_foreground(int fd)
{
	pid_t group = tcgetpgrp(fd);

	return group < 0 || group == getpgrp();
}

bool tty_is_interactive(void)
{
	const char *type = getenv("TERM");

	return isatty(STDOUT_FILENO) && is_in_foreground(STDOUT_FILENO) &&
	       !(type && strcmp(type, "dumb") == 0);
}

/* A terminal that has stopped reading loses the rest of the picture, to make room. */
static void send_reset(void)
{
	struct pollfd room = {ours.fd, POLLOUT, 0};

	for (int attempt = 0; attempt < 2; attempt++) {
		poll(&room, 1, RESET_TIMEOUT_MS);
		if (write(ours.fd, reset, sizeof(reset) - 1) == sizeof(reset) - 1)
			return;
		tcflush(ours.fd, TCOFLUSH);
	}
}

/* After SIGSTOP and `bg`, the shell has the terminal and has set it as it likes. */
static void restore(void)
{
	if (!taken)
		return;
	taken = false;
	send_reset();
	if (is_in_foreground(ours.fd)) {
		tcflush(ours.fd, TCIFLUSH);
		tcsetattr(ours.fd, TCSANOW, &found);
	}
}

static void handle(int number, void (*handler)(int))
{
	struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART | SA_NODEFER};

	sigaction(number, &action, NULL);
}

static void on_signal(int number)
{
	int saved_errno = errno;

	if (number == SIGTSTP) {
		restore();
		handle(SIGTSTP, SIG_DFL);
		raise(SIGTSTP);
		handle(SIGTSTP, on_signal);
	}
	eventfd_write(ours.signal_fd, 1);
	errno = saved_errno;
}

/* After `su`, only /dev/tty may be opened: the terminal's own file is still the first user's. */
int tty_open(struct tty *tty, struct problem *problem)
{
	if (!isatty(STDOUT_FILENO))
		return problem_set(problem, -ENOTTY,
				   "the terminal output needs a terminal on standard output; use "
				   "--output none, and `beamctl screenshot FILE.png`");
	ours.fd = open(tcgetpgrp(STDOUT_FILENO) >= 0 ? "/dev/tty" : "/proc/self/fd/1",
		       O_RDWR | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
	if (ours.fd < 0 || (ours.signal_fd = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC)) < 0)
		return problem_set(problem, -errno, "cannot open the terminal: %s",
				   strerror(errno));
	crash_set_handler(restore);
	for (size_t i = 0; i < COUNT_OF(watched_signals); i++)
		handle(watched_signals[i], on_signal);
	*tty = ours;
	return 0;
}

void tty_close(void)
{
	restore();
	for (size_t i = 0; i < COUNT_OF(watched_signals); i++)
		handle(watched_signals[i], SIG_DFL);
	if (ours.fd >= 0)
		close(ours.fd);
	if (ours.signal_fd >= 0)
		close(ours.signal_fd);
	ours = (struct tty){-1, -1};
}

bool tty_take(void)
{
	if (!is_in_foreground(ours.fd))
		restore();
	if (!is_in_foreground(ours.fd) || (!taken && tcgetattr(ours.fd, &found) < 0))
		return false;

	struct termios quiet = found;
	quiet.c_lflag &= ~(tcflag_t)(ICANON | ECHO | IEXTEN);
	quiet.c_iflag &= ~(tcflag_t)IXON;
	quiet.c_cc[VMIN] = 1;
	quiet.c_cc[VTIME] = 0;
	taken = true;
	tcsetattr(ours.fd, TCSANOW, &quiet);
	return true;
}

bool tty_is_taken(void)
{
	return taken;
}
