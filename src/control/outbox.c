#include "control/outbox.h"

#include <assert.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>

enum {
	OUTBOX_SIZE = OUTBOX_LINE_MAX + 16,
	OK_SIZE = 3,
};

/* A mapping costs only the pages in use, and unlike the heap can be told to give them back. */
int outbox_open(struct outbox *outbox)
{
	void *text =
		mmap(NULL, OUTBOX_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (text == MAP_FAILED)
		return -errno;
	/* Neighbouring outboxes merge into one mapping, large enough to be given huge pages. */
	(void)madvise(text, OUTBOX_SIZE, MADV_NOHUGEPAGE);
	*outbox = (struct outbox){.text = text};
	return 0;
}

void outbox_close(struct outbox *outbox)
{
	if (outbox->text)
		munmap(outbox->text, OUTBOX_SIZE);
}

bool outbox_is_empty(const struct outbox *outbox)
{
	return outbox->length == 0 && outbox->oks == 0;
}

void outbox_add_ok(struct outbox *outbox)
{
	outbox->oks++;
}

char *outbox_begin_line(struct outbox *outbox, const char *word)
{
	assert(outbox_is_empty(outbox));
	outbox->length = (size_t)snprintf(outbox->text, OUTBOX_SIZE, "%s ", word);
	return outbox->text + outbox->length;
}

void outbox_end_line(struct outbox *outbox, size_t length)
{
	assert(length <= OUTBOX_LINE_MAX);
	outbox->length += length;
	outbox->text[outbox->length++] = '\n';
}

static void clear_text(struct outbox *outbox)
{
	if (outbox->length > OUTBOX_SMALL)
		(void)madvise(outbox->text, OUTBOX_SIZE, MADV_DONTNEED);
	outbox->sent = outbox->length = 0;
}

static void spell_out_oks(struct outbox *outbox)
{
	for (; outbox->oks > 0 && outbox->length + OK_SIZE <= OUTBOX_SMALL; outbox->oks--) {
		memcpy(outbox->text + outbox->length, "ok\n", OK_SIZE);
		outbox->length += OK_SIZE;
	}
}

bool outbox_send(struct outbox *outbox, int fd)
{
	while (!outbox_is_empty(outbox) && !outbox->is_lost) {
		if (outbox->length == 0)
			spell_out_oks(outbox);

		ssize_t sent = send(fd, outbox->text + outbox->sent, outbox->length - outbox->sent,
				    MSG_DONTWAIT | MSG_NOSIGNAL);
		if (sent < 0 && errno == EAGAIN)
			return false;
		outbox->is_lost = sent < 0;
		outbox->sent += sent < 0 ? 0 : (size_t)sent;
		if (outbox->sent == outbox->length)
			clear_text(outbox);
	}
	clear_text(outbox);
	outbox->oks = 0;
	return true;
}
