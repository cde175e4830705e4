#include <errno.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>

#include "beamctl/render/progress.h"
#include "beamctl/tools.h"
#include "video/files/pin_player.h"
#include "video/files/vcd_file.h"

static const char help[] =
	"Usage: beamctl replay --scene raybox|silicon FILE.pins [--vcd FILE [OPTION]...]\n"
	"\n"
	"Plays a pin script (- is standard input) through the ray caster, and prints the checksum\n"
	"at each = line but the first. Exits 1 if a checksum that the script gives is another.\n"
	"\n"
	"  --scene NAME   raybox is the chip as designed, silicon as fabricated\n"
	"  --vcd FILE     also write every pin as a waveform\n"
	"  --no-clock     leave clk out of it, for a file a tenth of the size\n"
	"  --internals    add the counters to it, and the ray's column\n"
	"\n"
	"A script:\n"
	"  8 0 04 10      hold rst_n, ui_in and uio_in (hex) for 8 clocks\n"
	"  = - -          the checksum since the last =, as designed and as fabricated\n";

enum {
	PROGRESS_CLOCKS = 1 << 18 /* between two looks at the time */
};

struct replay {
	const char *path, *vcd_path;
	enum raybox_variant variant;
	struct vcd_options vcd_options;

	struct pin_script *script;
	struct raybox_hold *next;
	struct vcd_file *vcd;
	struct pin_player player;
	struct progress progress;
	uint64_t played, reported;
	size_t checks, mismatches;
};

/* "--vcd *.pins" names one script as the waveform and plays another. */
static bool is_script(const char *path, const char *script)
{
	struct stat a, b;

	if (fnmatch("*.pins", path, FNM_CASEFOLD) == 0)
		return true;
	return stat(path, &a) == 0 && stat(script, &b) == 0 && S_ISREG(a.st_mode) &&
	       a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

static int parse_options(int argc, char **argv, struct replay *replay)
{
	const struct field options[] = {
		{"--scene", field_choice, MEMBER(struct replay, variant),
		 CHOICES([RAYBOX_DESIGN] = "raybox", [RAYBOX_SILICON] = "silicon")},
		{"--vcd", field_string, MEMBER(struct replay, vcd_path)},
		{"--no-clock", field_flag, MEMBER(struct replay, vcd_options.no_clock)},
		{"--internals", field_flag, MEMBER(struct replay, vcd_options.internals)},
		{0},
	};
	struct cli cli = {"beamctl replay", help, options, .operands_max = argc};
	int status = cli_parse(&cli, argc, argv, replay);

	if (status != CLI_RUN)
		return status;
	if (cli.operand_count != 1)
		return cli_refuse(&cli, "replay takes one pin script");
	replay->path = cli.operands[0];
	if (!cli.given[0])
		return cli_refuse(&cli, "replay needs --scene raybox or --scene silicon");
	if ((replay->vcd_options.no_clock || replay->vcd_options.internals) && !replay->vcd_path)
		return cli_refuse(&cli, "%s applies only with --vcd",
				  replay->vcd_options.no_clock ? "--no-clock" : "--internals");
	if (replay->vcd_path && is_script(replay->vcd_path, replay->path))
		return cli_refuse(&cli, "--vcd %s would overwrite a script", replay->vcd_path);
	return CLI_RUN;
}

/* Plays on until so many of the script's holds are over. */
static int play_holds(struct replay *replay, size_t until, struct problem *problem)
{
	const struct raybox_hold *end = replay->script->holds + until;
	int error = 0;

	while (replay->next < end && error == 0) {
		uint32_t inputs = raybox_inputs_to_word(replay->next->inputs);
		/* A waveform takes one hold at a time. */
		size_t clocks = pin_player_play(&replay->player, &replay->next,
						replay->vcd ? 1 : (size_t)(end - replay->next));

		replay->played += clocks;
		if (replay->vcd)
			error = vcd_file_add(replay->vcd, inputs, replay->player.outputs, clocks,
					     problem);
		if (error == 0 && replay->played - replay->reported >= PROGRESS_CLOCKS) {
			replay->reported = replay->played;
			error = progress_update(&replay->progress, replay->played, problem);
		}
	}
	return error;
}

static void play_check(struct replay *replay, const struct pin_check *check)
{
	uint32_t checksum;
	bool agrees = pin_player_check(&replay->player, check, &checksum);

	if (replay->checks++ > 0) {
		progress_make_room(&replay->progress);
		printf("%08" PRIx32 "\n", checksum);
	}
	if (!agrees) {
		struct problem mismatch;

		problem_set(&mismatch, -EINVAL,
			    "%.200s:%d: the checksum is %08" PRIx32 ", not %08" PRIx32,
			    replay->path, check->line, checksum, check->expected[replay->variant]);
		progress_make_room(&replay->progress);
		cli_fail(EXIT_FAILURE, &mismatch);
		replay->mismatches++;
	}
}

static int open_vcd(struct replay *replay, struct problem *problem)
{
	if (replay->script->clocks > VCD_CLOCKS_MAX)
		return problem_set(
			problem, -EFBIG,
			"a waveform may last %d clocks at most, and the script has %" PRIu64,
			VCD_CLOCKS_MAX, replay->script->clocks);
	return vcd_file_open(replay->vcd_path, &raybox_chip, &replay->player.chip,
			     replay->vcd_options, &replay->vcd, problem);
}

/* A waveform is kept after a mismatch, which is when it is most wanted. */
static int play(struct replay *replay, struct problem *problem)
{
	progress_start(&replay->progress, replay->script->clocks, "clocks");
	pin_player_start(&replay->player, replay->variant);

	int error = replay->vcd_path ? open_vcd(replay, problem) : 0;
	replay->next = replay->script->holds;
	for (size_t i = 0; i < replay->script->check_count && error == 0; i++) {
		error = play_holds(replay, replay->script->checks[i].holds_before, problem);
		if (error == 0)
			play_check(replay, &replay->script->checks[i]);
	}
	if (error == 0)
		error = play_holds(replay, replay->script->hold_count, problem);
	if (error == 0 && replay->vcd)
		error = vcd_file_commit(replay->vcd, problem);
	vcd_file_destroy(replay->vcd);
	progress_end(&replay->progress, error == 0);
	return error;
}

int replay_main(int argc, char **argv)
{
	struct replay replay = {0};
	struct problem problem;
	int status = parse_options(argc, argv, &replay);

	if (status != CLI_RUN)
		return status;

	int error = pin_script_load(replay.path, &replay.script, &problem);
	if (error == 0)
		error = play(&replay, &problem);
	pin_script_destroy(replay.script);
	if (error < 0)
		return cli_fail(EXIT_FAILURE, &problem);
	if (replay.checks < 2 && !replay.vcd_path)
		fputs("beamctl: nothing to print: the first = line only starts the checksum, so "
		      "end the script with another\n",
		      stderr);
	return replay.mismatches ? EXIT_FAILURE : EXIT_SUCCESS;
}
