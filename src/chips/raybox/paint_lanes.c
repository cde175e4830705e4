#include "chips/pixels_vector.h"
#include "chips/raybox/paint_vector.h"

LANES_INLINE void to_buffer(const void *context, int x, bytes colours)
{
	bytes_store((uint8_t *)context + x, colours);
}

struct span LANES_NAME(raybox_paint_wall)(const struct raybox_rom *rom,
					  const struct raybox_column *column,
					  const struct raybox_registers *registers,
					  struct line_buffer *restrict buffer)
{
	raybox_paint_wall_to(to_buffer, buffer->colours, rom, *column, registers);
	return raybox_wall_vectors(column);
}

LANES_INLINE void paint_rows_as(enum pixel_format format, void *row, size_t pitch,
				struct span lines, const struct raybox_frame *frame,
				const struct raybox_column *before, const struct palette *palette)
{
	struct pen pen = pen_start(format, row, palette);
	const struct raybox_registers registers = frame->registers;

	for (int y = lines.from; y < lines.to; y++, pen.row += pitch) {
		const struct raybox_column *column = &frame->columns[y];
		struct span wall = raybox_wall_vectors(column), change = {0, VGA_WIDTH};

		if (before)
			change = span_widened(raybox_column_change(&before[y], column), LANES);
		if (change.to == 0)
			continue;
		pen_fill(&pen, (struct span){change.from, wall.from}, registers.value[RAYBOX_FLOOR],
			 true);
		raybox_paint_wall_to(pen_put, &pen, frame->rom, *column, &registers);
		pen_fill(&pen, (struct span){wall.to, change.to}, registers.value[RAYBOX_SKY],
			 true);
	}
}

void LANES_NAME(raybox_paint_rows)(struct rows rows, struct span lines,
				   const struct raybox_frame *frame,
				   const struct raybox_column *before)
{
	FOR_FORMAT(rows.palette->format, paint_rows_as, rows.first, rows.pitch, lines, frame,
		   before, rows.palette);
}
