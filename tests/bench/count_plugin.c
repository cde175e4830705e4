/*
 * A plugin for qemu-user that counts what a program runs, and what it does to each page of memory.
 * At exit it prints these lines to standard output:
 *
 *   block ADDRESS INSTRUCTIONS RUNS FUNCTION
 *   page ADDRESS BYTES_READ BYTES_WRITTEN      if the plugin is given pages=on
 *   mark INSTRUCTIONS                          so far, at each call of count_mark()
 */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

/* Debian packages no qemu-plugin.h. These are the same from QEMU 7 to 10. */
struct tb;
struct insn;
size_t qemu_plugin_tb_n_insns(const struct tb *tb);
uint64_t qemu_plugin_tb_vaddr(const struct tb *tb);
struct insn *qemu_plugin_tb_get_insn(const struct tb *tb, size_t index);
const char *qemu_plugin_insn_symbol(const struct insn *insn);
unsigned qemu_plugin_mem_size_shift(uint32_t access);
bool qemu_plugin_mem_is_store(uint32_t access);
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*call)(uint64_t, struct tb *));
void qemu_plugin_register_vcpu_tb_exec_cb(struct tb *tb, void (*call)(unsigned, void *), int flags,
					  void *user);
void qemu_plugin_register_vcpu_mem_cb(struct insn *insn,
				      void (*call)(unsigned, uint32_t, uint64_t, void *), int flags,
				      int directions, void *user);
void qemu_plugin_register_atexit_cb(uint64_t id, void (*call)(uint64_t, void *), void *user);
int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv);

#ifdef BEFORE_QEMU_9
int qemu_plugin_version = 1;
#else
int qemu_plugin_version = 2;
#endif

enum {
	READS_AND_WRITES = 3,
	PAGE_SHIFT = 12,
	ROOM = 1 << 17,
	MARKS_MAX = 1 << 20,
};

static struct block {
	uint64_t address, runs;
	size_t instructions;
	const char *function;
} blocks[ROOM];
static size_t block_count;

static struct page {
	uint64_t number, bytes[2]; /* read, written */
} pages[ROOM];

static bool watches_pages;

static uint64_t instructions, marks[MARKS_MAX];
static size_t mark_count;

static void count_run(unsigned cpu, void *its_block)
{
	struct block *block = its_block;

	block->runs++;
	instructions += block->instructions;
}

static void count_mark(unsigned cpu, void *user)
{
	if (mark_count == MARKS_MAX)
		__builtin_trap();
	marks[mark_count++] = instructions;
}

static void count_access(unsigned cpu, uint32_t access, uint64_t address, void *user)
{
	uint64_t number = address >> PAGE_SHIFT, slot = number % ROOM;

	while (pages[slot].number && pages[slot].number != number)
		slot = (slot + 1) % ROOM;
	pages[slot].number = number;
	pages[slot].bytes[qemu_plugin_mem_is_store(access)] +=
		1U << qemu_plugin_mem_size_shift(access);
}

static void watch_block(uint64_t id, struct tb *tb)
{
	if (block_count == ROOM)
		__builtin_trap();

	struct block *block = &blocks[block_count++];
	*block = (struct block){qemu_plugin_tb_vaddr(tb), 0, qemu_plugin_tb_n_insns(tb),
				qemu_plugin_insn_symbol(qemu_plugin_tb_get_insn(tb, 0))};
	qemu_plugin_register_vcpu_tb_exec_cb(tb, count_run, 0, block);
	if (block->function && strcmp(block->function, "count_mark") == 0)
		qemu_plugin_register_vcpu_tb_exec_cb(tb, count_mark, 0, NULL);
	for (size_t i = 0; watches_pages && i < block->instructions; i++)
		qemu_plugin_register_vcpu_mem_cb(qemu_plugin_tb_get_insn(tb, i), count_access, 0,
						 READS_AND_WRITES, NULL);
}

static void report(uint64_t id, void *user)
{
	for (const struct block *block = blocks; block < blocks + block_count; block++)
		printf("block %" PRIu64 " %zu %" PRIu64 " %s\n", block->address,
		       block->instructions, block->runs,
		       block->function ? block->function : "(libraries)");
	for (const struct page *page = pages; page < pages + ROOM; page++)
		if (page->number)
			printf("page %" PRIu64 " %" PRIu64 " %" PRIu64 "\n",
			       page->number << PAGE_SHIFT, page->bytes[0], page->bytes[1]);
	for (size_t i = 0; i < mark_count; i++)
		printf("mark %" PRIu64 "\n", marks[i]);
	fflush(stdout);
}

int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv)
{
	watches_pages = argc > 0 && strcmp(argv[0], "pages=on") == 0;
	qemu_plugin_register_vcpu_tb_trans_cb(id, watch_block);
	qemu_plugin_register_atexit_cb(id, report, NULL);
	return 0;
}
