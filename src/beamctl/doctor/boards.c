/* Demo boards on USB. No port is opened, as that could disturb the program that is using it. */
#include "beamctl/doctor/checkup.h"
#include "beamctl/doctor/programs.h"
#include "link/board_finder.h"

static void report_board(struct checkup *checkup, const struct board_candidate *board)
{
	struct holders holders = program_find_holders(board->tty);

	if (holders.count > 0) {
		checkup_say(checkup, obstacle_to(checkup, "board"), "usb",
			    "board %s at %s is held by %s", board->serial, board->tty,
			    holders.names);
		checkup_advise("stop that before beamd uses the board");
	} else {
		checkup_say(checkup, VERDICT_OK, "usb",
			    "a MicroPython board at %s; chip.board = %s selects it", board->tty,
			    board->serial);
	}
}

void check_boards(struct checkup *checkup)
{
	struct board_candidate boards[BOARD_CANDIDATES_MAX];
	int count = board_find_all(boards);
	enum verdict verdict = obstacle_to(checkup, "board");

	for (int i = 0; i < count; i++)
		report_board(checkup, &boards[i]);
	if (count > 0)
		return;
	checkup_say(checkup, verdict, "usb", "no demo board is plugged in");
	if (verdict == VERDICT_WRONG)
		checkup_advise("plug it in without holding its BOOT button, or clear chip.board");
}
