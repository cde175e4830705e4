#include "beamctl/capture/view.h"

#include "chips/raybox/paint.h"
#include "chips/raybox/raybox.h"

#define INPUT(wire) (1U << ((wire)-WIRE_POV_SCLK))

void view_tracker_init(struct view_tracker *tracker, const struct wiring *wiring,
		       const struct raybox_registers *registers)
{
	tracker->wiring = wiring;
	tracker->latest = UINT64_MAX;
	tracker->view.registers = tracker->view.after_reset = *registers;
}

/* The chip's own receivers read the words, given the clocks that their synchronisers take. */
static void apply(struct view *view, unsigned inputs)
{
	uint8_t pins[RAYBOX_PORTS] = {inputs / INPUT(WIRE_POV_SCLK) & 7,
				      inputs / INPUT(WIRE_REG_SCLK) & 7};
	bool in_reset = !(inputs & INPUT(WIRE_RST_N));

	/* A word that was under way when the capture began has lost its first bits. */
	for (int port = 0; port < RAYBOX_PORTS; port++) {
		view->was_idle[port] |= pins[port] & RAYBOX_SPI_SS_N;
		pins[port] |= view->was_idle[port] ? 0 : RAYBOX_SPI_SS_N;
	}
	for (int clock = 0; clock < 4; clock++)
		raybox_spi_edge(&view->spi, pins, in_reset, false);
	if (in_reset) {
		view->registers = view->after_reset;
		view->knows_pov = view->was_reset = true;
	}
	view->inputs = inputs;
}

static void apply_oldest(struct view_tracker *tracker)
{
	apply(&tracker->view, (unsigned)tracker->queue[tracker->first].levels);
	tracker->first = (tracker->first + 1) % VIEW_QUEUE;
	tracker->count--;
}

void view_tracker_take(struct view_tracker *tracker, struct change change)
{
	/* These idle high, so that is how they count if the capture lacks them. */
	const unsigned active_low = INPUT(WIRE_POV_SS_N) | INPUT(WIRE_REG_SS_N) | INPUT(WIRE_RST_N);
	unsigned inputs = wiring_levels(tracker->wiring, change.levels, VIDEO_WIRES, WIRES);

	if (inputs == tracker->latest)
		return;
	tracker->latest = inputs;
	inputs |= active_low & ~wiring_levels(tracker->wiring, UINT64_MAX, VIDEO_WIRES, WIRES);
	if (tracker->count == VIEW_QUEUE)
		apply_oldest(tracker);
	tracker->queue[(tracker->first + tracker->count++) % VIEW_QUEUE] =
		(struct change){change.time, inputs};
}

static void apply_until(struct view_tracker *tracker, int64_t time)
{
	while (tracker->count > 0 && tracker->queue[tracker->first].time <= time)
		apply_oldest(tracker);
}

static void latch(struct view *view)
{
	struct raybox_pov *pov = &view->registers.pov;
	bool drifts = view_input(view, WIRE_INC_PX) || view_input(view, WIRE_INC_PY);

	pov->player_x =
		(int16_t)((pov->player_x - view_input(view, WIRE_INC_PX)) & RAYBOX_PLAYER_MAX);
	pov->player_y =
		(int16_t)((pov->player_y - view_input(view, WIRE_INC_PY)) & RAYBOX_PLAYER_MAX);
	view->spi.pov_ready &= !drifts;
	view->knows_pov |= view->spi.pov_ready;
	raybox_spi_latch(&view->spi, &view->registers, true);
}

void view_tracker_advance(struct view_tracker *tracker, const struct frame *frame)
{
	/* A word's last bit takes five clocks to reach the latch. */
	double lines = RAYBOX_LINES - VGA_HEIGHT + 5.0 / RAYBOX_LINE_CLOCKS;

	apply_until(tracker, frame->start - (int64_t)(lines * frame->line_ticks));
	latch(&tracker->view);
	tracker->view.was_reset = false;
	/* For the debug pin, and a reset that ends just as the frame starts. */
	apply_until(tracker, frame->start + (int64_t)(frame->line_ticks / 2));
}

bool view_tracker_peek(const struct view_tracker *tracker, struct raybox_registers *registers)
{
	struct view view = tracker->view;

	for (size_t i = 0; i < tracker->count && !view.spi.pov_ready; i++)
		apply(&view, (unsigned)tracker->queue[(tracker->first + i) % VIEW_QUEUE].levels);
	raybox_spi_latch(&view.spi, &view.registers, true);
	*registers = view.registers;
	return view.spi.pov_ready;
}

bool view_tracker_is_disturbed(const struct view_tracker *tracker, const struct frame *frame)
{
	int64_t end = frame->start + (int64_t)(VGA_HEIGHT * frame->line_ticks);
	uint64_t changed = 0;

	for (size_t i = 0; i < tracker->count; i++) {
		const struct change *change = &tracker->queue[(tracker->first + i) % VIEW_QUEUE];

		changed |= change->time < end ? change->levels ^ tracker->view.inputs : 0;
	}
	return changed & (INPUT(WIRE_DEBUG) | INPUT(WIRE_RST_N));
}

/* The overlay is all greys, so each bit of a level is there three times. */
static int grey_level(uint8_t colour)
{
	int red = colour & 3, green = colour >> 2 & 3, blue = colour >> 4;

	return (red & green) | (green & blue) | (red & blue);
}

/* A row of 20 boxes, each 8 pixels square, shows twice a register's value. */
static int16_t read_row(const struct canvas *canvas, int row)
{
	unsigned bits = 0;

	for (int box = 0; box < 19; box++)
		bits = bits << 1 |
		       (grey_level(canvas->colour[8 * row + 4][RAYBOX_OVERLAY_X + 8 * box + 4]) >
			1);
	return (int16_t)bits;
}

static int16_t in_vector_range(int value)
{
	return (int16_t)int_clamp(value, RAYBOX_VECTOR_MIN, RAYBOX_VECTOR_MAX);
}

bool view_read_overlay(const struct canvas *canvas, struct raybox_pov *pov)
{
	struct line_buffer buffer;
	int wrong = 0;

	*pov = (struct raybox_pov){
		(int16_t)(read_row(canvas, 0) & RAYBOX_PLAYER_MAX),
		(int16_t)(read_row(canvas, 1) & RAYBOX_PLAYER_MAX),
		in_vector_range(read_row(canvas, 3)),
		in_vector_range(read_row(canvas, 4)),
		in_vector_range(read_row(canvas, 6)),
		in_vector_range(read_row(canvas, 7)),
	};
	for (int y = 0; y < RAYBOX_OVERLAY_LINES; y++) {
		raybox_paint_overlay(pov, y, &buffer);
		for (int x = RAYBOX_OVERLAY_X; x < VGA_WIDTH; x++)
			wrong += grey_level(canvas->colour[y][x]) != grey_level(buffer.colours[x]);
	}
	return wrong < RAYBOX_OVERLAY_LINES * (VGA_WIDTH - RAYBOX_OVERLAY_X) / 5;
}
