#include "beamctl/render/waveform.h"

#include "beamctl/render/progress.h"
#include "video/files/pin_player.h"
#include "video/files/vcd_file.h"

enum {
	SPI_HALF_BIT = 3, /* clocks: 4.2 MHz, where the chip takes 5 at most */
	SPI_START = 40,   /* so that a decoder sees the select fall */
};

/* The ray caster, and how much of this frame is left. */
struct take {
	struct vcd_file *vcd;
	struct pin_player player;
	struct raybox_inputs idle;
	int clocks_left;
	int error; /* once set, nothing more is written */
	struct problem *problem;
};

static void hold(struct take *take, uint8_t spi_pins, int clocks)
{
	struct pin_hold held = {(uint64_t)clocks, take->idle};

	held.inputs.ui_in = (uint8_t)((take->idle.ui_in & ~RAYBOX_UI_SS_N) | spi_pins);
	take->clocks_left -= clocks;
	while (held.clocks > 0 && take->error == 0) {
		size_t count = pin_player_play(&take->player, &held);

		take->error = vcd_file_add_raybox(take->vcd, held.inputs, take->player.outputs,
						  count, take->problem);
	}
}

/* As a host would, it sends the next frame's view while this one is drawn. */
static int add_raybox_frame(struct take *take, const struct raybox_pov *next)
{
	uint8_t word[RAYBOX_POV_BYTES];

	raybox_pov_pack(next, word);
	take->clocks_left = RAYBOX_FRAME_CLOCKS;
	hold(take, RAYBOX_UI_SS_N, SPI_START);
	for (int bit = 0; bit < 8 * RAYBOX_POV_BYTES; bit++) {
		uint8_t mosi = word[bit / 8] << bit % 8 & 0x80 ? RAYBOX_UI_MOSI : 0;

		hold(take, mosi, SPI_HALF_BIT);
		hold(take, mosi | RAYBOX_UI_SCLK, SPI_HALF_BIT);
	}
	hold(take, 0, SPI_HALF_BIT);
	hold(take, RAYBOX_UI_SS_N, take->clocks_left);
	return take->error;
}

static int add_nyancat_frame(struct vcd_file *vcd, struct nyancat chip, struct problem *problem)
{
	struct nyancat_outputs outputs[NYANCAT_LINE_CLOCKS];
	int error = 0;

	for (int line = 0; line < NYANCAT_LINES && error == 0; line++) {
		nyancat_record(&chip, COUNT_OF(outputs), outputs);
		error = vcd_file_add_nyancat(vcd, outputs, COUNT_OF(outputs), problem);
	}
	return error;
}

static int add_frames(struct vcd_file *vcd, struct film *film, struct progress *progress,
		      struct problem *problem)
{
	struct take take = {.vcd = vcd,
			    .player = {.chip = film_raybox(film)},
			    .idle = film_inputs(film),
			    .problem = problem};
	int error = 0;

	for (uint64_t done = 1; done <= progress->total && error == 0; done++) {
		struct nyancat nyancat = film_nyancat(film);

		film_seek(film, done);
		error = scene_shows_maze(&film->request->scene)
				? add_raybox_frame(&take, &film->registers.pov)
				: add_nyancat_frame(vcd, nyancat, problem);
		if (error == 0)
			error = progress_update(progress, done, problem);
	}
	return error;
}

int waveform_write(struct film *film, struct problem *problem)
{
	const struct render_request *request = film->request;
	const struct pinout *pinout =
		scene_shows_maze(&request->scene) ? &raybox_pinout : &nyancat_pinout;
	struct vcd_file *vcd = NULL;
	struct progress progress;

	progress_start(&progress, (uint64_t)int_max(request->count, 1), "frames");
	int error = vcd_file_open(request->path, pinout, !request->no_clock, &vcd, problem);
	if (error == 0)
		error = add_frames(vcd, film, &progress, problem);
	if (error == 0)
		error = vcd_file_commit(vcd, problem);
	vcd_file_destroy(vcd);
	progress_end(&progress, error == 0);
	return error;
}
