#include "beamctl/render/waveform.h"

#include "beamctl/render/progress.h"
#include "video/files/vcd_file.h"

enum {
	SPI_HALF_BIT = 3, /* clocks: 4.2 MHz, where the chip takes 5 at most */
	SPI_START = 40,   /* so that a decoder sees the select fall */
};

/* A copy of the renderer's chip, driven at its pins. */
struct pin_driver {
	const struct chip *chip;
	struct chip_state state;
	struct vcd_file *vcd;
	int clocks_left; /* of this frame */
	int error;       /* once set, nothing more is written */
	struct problem *problem;
};

static void hold(struct pin_driver *driver, uint32_t inputs, int clocks)
{
	uint16_t outputs[8 * CHIP_LINE_CLOCKS_MAX];

	driver->clocks_left -= clocks;
	for (int count; clocks > 0 && driver->error == 0; clocks -= count) {
		count = int_min(clocks, COUNT_OF(outputs));
		driver->chip->record(&driver->state, inputs, (size_t)count, outputs);
		driver->error =
			vcd_file_add(driver->vcd, inputs, outputs, (size_t)count, driver->problem);
	}
}

/* `pins` are as RAYBOX_SPI_SCLK and so on. */
static void hold_port(struct pin_driver *driver, struct raybox_inputs inputs, enum raybox_port port,
		      int pins, int clocks)
{
	if (port == RAYBOX_PORT_POV)
		inputs.ui_in = (uint8_t)((inputs.ui_in & ~RAYBOX_UI_SS_N) | pins);
	else
		inputs.uio_in = (uint8_t)(pins * RAYBOX_UIO_SCLK);
	hold(driver, raybox_inputs_to_word(inputs), clocks);
}

static void send_word(struct pin_driver *driver, struct raybox_inputs idle, enum raybox_port port,
		      const uint8_t *word, int bytes)
{
	hold_port(driver, idle, port, RAYBOX_SPI_SS_N, SPI_START);
	for (int bit = 0; bit < 8 * bytes; bit++) {
		int mosi = word[bit / 8] << bit % 8 & 0x80 ? RAYBOX_SPI_MOSI : 0;

		hold_port(driver, idle, port, mosi, SPI_HALF_BIT);
		hold_port(driver, idle, port, mosi | RAYBOX_SPI_SCLK, SPI_HALF_BIT);
	}
	hold_port(driver, idle, port, 0, SPI_HALF_BIT);
}

/* As a host would, it sends the next frame's view, and any new colours, while this one is drawn. */
static void send_registers(struct pin_driver *driver, struct raybox_inputs idle,
			   struct raybox_registers next)
{
	const struct raybox *chip = (const void *)&driver->state;
	uint8_t word[RAYBOX_POV_BYTES];

	raybox_pov_pack(&next.pov, word);
	send_word(driver, idle, RAYBOX_PORT_POV, word, RAYBOX_POV_BYTES);
	for (enum raybox_register which = 0; which < RAYBOX_REGISTERS; which++) {
		raybox_register_pack(which, next.value[which], word);
		if (next.value[which] != chip->registers.value[which])
			send_word(driver, idle, RAYBOX_PORT_REGISTERS, word, RAYBOX_REGISTER_BYTES);
	}
}

/* A script's views already include the drift. Its demo pins would make the chip drop them. */
static struct raybox_inputs inputs_now(const struct renderer *renderer)
{
	struct raybox_inputs inputs =
		renderer->request->script ? renderer->stage->inputs : renderer->inputs;

	inputs.ui_in &= (uint8_t) ~(RAYBOX_UI_INC_PX | RAYBOX_UI_INC_PY);
	return inputs;
}

static int add_frames(struct pin_driver *driver, struct renderer *renderer,
		      struct progress *progress)
{
	const struct vga_timing *timing = driver->chip->timing;
	struct stage *stage = renderer->stage;

	for (uint64_t done = 1; done <= progress->total && driver->error == 0; done++) {
		struct raybox_inputs inputs = inputs_now(renderer);

		driver->clocks_left = (int)vga_frame_clocks(timing);
		renderer_seek(renderer, done * vga_frame_ns(timing));
		if (stage->scene.type->steerable)
			send_registers(driver, inputs, raybox_next_registers(&stage->raybox));
		hold(driver, stage_chip_inputs(stage, inputs), driver->clocks_left);
		if (driver->error == 0)
			driver->error = progress_update(progress, done, driver->problem);
	}
	return driver->error;
}

int waveform_write(struct renderer *renderer, struct problem *problem)
{
	const struct render_request *request = renderer->request;
	uint64_t frames =
		request->count ? (uint64_t)request->count : u64_max(renderer->script.frames, 1);
	struct pin_driver driver = {.problem = problem};
	struct progress progress;

	renderer_seek(renderer, 0);
	driver.chip = renderer->stage->scene.type->chip;
	memcpy(&driver.state, stage_chip_state(renderer->stage), driver.chip->state_size);
	chip_run_to_frame_start(driver.chip, &driver.state,
				stage_chip_inputs(renderer->stage, inputs_now(renderer)));
	progress_start(&progress, frames, "frames");
	int error = vcd_file_open(request->path, driver.chip, &driver.state, request->vcd,
				  &driver.vcd, problem);
	if (error == 0)
		error = add_frames(&driver, renderer, &progress);
	if (error == 0)
		error = vcd_file_commit(driver.vcd, problem);
	vcd_file_destroy(driver.vcd);
	progress_end(&progress, error == 0);
	return error;
}
