#include "beamctl/render/waveform.h"

#include "beamctl/render/progress.h"
#include "video/files/vcd_file.h"

enum {
	SPI_HALF_BIT = 3, /* clocks: 4.2 MHz, where the chip takes 5 at most */
	SPI_START = 40,   /* so that a decoder sees the select fall */
};

/* A copy of the film's chip, driven at its pins. */
struct recorder {
	const struct chip *chip;
	struct chip_state state;
	struct vcd_file *vcd;
	int clocks_left; /* of this frame */
	int error;       /* once set, nothing more is written */
	struct problem *problem;
};

static void hold(struct recorder *recorder, uint32_t inputs, int clocks)
{
	uint16_t outputs[8 * CHIP_LINE_CLOCKS_MAX];

	recorder->clocks_left -= clocks;
	for (int count; clocks > 0 && recorder->error == 0; clocks -= count) {
		count = int_min(clocks, COUNT_OF(outputs));
		recorder->chip->record(&recorder->state, inputs, (size_t)count, outputs);
		recorder->error = vcd_file_add(recorder->vcd, inputs, outputs, (size_t)count,
					       recorder->problem);
	}
}

static void hold_pov_port(struct recorder *recorder, struct raybox_inputs inputs, uint8_t pins,
			  int clocks)
{
	inputs.ui_in = (uint8_t)((inputs.ui_in & ~RAYBOX_UI_SS_N) | pins);
	hold(recorder, raybox_inputs_to_word(inputs), clocks);
}

static void send_view(struct recorder *recorder, struct raybox_inputs idle, struct raybox_pov pov)
{
	uint8_t word[RAYBOX_POV_BYTES];

	raybox_pov_pack(&pov, word);
	hold_pov_port(recorder, idle, RAYBOX_UI_SS_N, SPI_START);
	for (int bit = 0; bit < 8 * RAYBOX_POV_BYTES; bit++) {
		uint8_t mosi = word[bit / 8] << bit % 8 & 0x80 ? RAYBOX_UI_MOSI : 0;

		hold_pov_port(recorder, idle, mosi, SPI_HALF_BIT);
		hold_pov_port(recorder, idle, mosi | RAYBOX_UI_SCLK, SPI_HALF_BIT);
	}
	hold_pov_port(recorder, idle, 0, SPI_HALF_BIT);
}

static int add_frames(struct recorder *recorder, struct film *film, struct progress *progress)
{
	const struct vga_timing *timing = recorder->chip->timing;
	uint32_t idle = stage_chip_inputs(&film->stage, film->inputs);

	film_seek(film, 0);
	memcpy(&recorder->state, stage_chip_state(&film->stage), recorder->chip->state_size);
	chip_run_to_frame_start(recorder->chip, &recorder->state, idle);
	for (uint64_t done = 1; done <= progress->total && recorder->error == 0; done++) {
		recorder->clocks_left = (int)vga_frame_clocks(timing);
		film_seek(film, done * vga_frame_ns(timing));
		/* As a host would, it sends the next frame's view while this one is drawn. */
		if (film->stage.scene.type->steerable)
			send_view(recorder, film->inputs,
				  raybox_next_registers(&film->stage.raybox).pov);
		hold(recorder, idle, recorder->clocks_left);
		if (recorder->error == 0)
			recorder->error = progress_update(progress, done, recorder->problem);
	}
	return recorder->error;
}

int waveform_write(struct film *film, struct problem *problem)
{
	const struct render_request *request = film->request;
	struct recorder recorder = {.chip = request->scene.type->chip, .problem = problem};
	struct progress progress;

	progress_start(&progress, (uint64_t)int_max(request->count, 1), "frames");
	int error = vcd_file_open(request->path, recorder.chip, !request->no_clock, &recorder.vcd,
				  problem);
	if (error == 0)
		error = add_frames(&recorder, film, &progress);
	if (error == 0)
		error = vcd_file_commit(recorder.vcd, problem);
	vcd_file_destroy(recorder.vcd);
	progress_end(&progress, error == 0);
	return error;
}
