#include "beamctl/capture/comparison.h"

#include <string.h>

#include "video/files/still_file.h"
#include "video/views/text.h"

static void add_variant(struct comparison *comparison, const struct expectation *expected,
			const struct scene_type *type, const char *name)
{
	struct variant *variant = &comparison->variants[comparison->variant_count++];

	variant->name = name;
	emulation_init(&variant->emulation, expected, type);
}

/* Chips that have one name are variants of one design. */
void comparison_init(struct comparison *comparison, const struct expectation *expected,
		     const struct wiring *wiring)
{
	const struct scene_type *asked = expected->scene.type, *type;

	view_tracker_init(&comparison->tracker, wiring, &expected->view.registers);
	add_variant(comparison, expected, asked, expected->scene.name.text);
	for (size_t i = 0; (type = scene_type_at(i)) && comparison->variant_count < VARIANTS_MAX;
	     i++)
		if (type->name && !type->twin && type->chip != asked->chip &&
		    strcmp(type->chip->name, asked->chip->name) == 0)
			add_variant(comparison, expected, type, type->name);
}

static void tally(struct variant *variant, const struct frame *frame)
{
	const struct emulation *emulation = &variant->emulation;

	variant->differing += emulation->differing;
	for (int y = 0; y < VGA_HEIGHT && emulation->differing > 0; y++)
		for (int x = 0; x < VGA_WIDTH; x++)
			variant->seen_as[emulation->canvas.colour[y][x]]
					[frame->canvas.colour[y][x]]++;
}

static void skip_frames_so_far(struct comparison *comparison)
{
	comparison->skipped = comparison->frames;
	comparison->frames = comparison->differing_frames = 0;
	for (int i = 0; i < comparison->variant_count; i++) {
		comparison->variants[i].differing = 0;
		memset(comparison->variants[i].seen_as, 0, sizeof(comparison->variants[i].seen_as));
	}
}

/*
 * A sound chip differs too if a host set its view before the capture began, or if the debug or
 * reset pin changes in mid-frame. Such frames count only if the capture has no others.
 */
void comparison_add(struct comparison *comparison, const struct frame *frame)
{
	const struct emulation *asked = &comparison->variants[0].emulation;

	view_tracker_advance(&comparison->tracker, frame);
	for (int i = 0; i < comparison->variant_count; i++)
		emulation_draw(&comparison->variants[i].emulation, frame, &comparison->tracker);

	bool is_disturbed =
		asked->differing > 0 && view_tracker_is_disturbed(&comparison->tracker, frame);
	bool is_sure = !asked->is_guess && !is_disturbed;

	if (is_disturbed && comparison->has_sure_frame) {
		comparison->skipped++;
		return;
	}
	if (is_sure && !comparison->has_sure_frame && comparison->differing_frames > 0)
		skip_frames_so_far(comparison);
	comparison->has_sure_frame |= is_sure;
	for (int i = 0; i < comparison->variant_count; i++)
		tally(&comparison->variants[i], frame);
	comparison->frames++;
	comparison->differing_frames += asked->differing > 0;
	if (comparison->frames > 1 && !(asked->differing > 0 && comparison->differing_frames == 1))
		return;
	comparison->sample.number = comparison->skipped + comparison->frames;
	comparison->sample.is_guess = asked->is_guess;
	comparison->sample.is_disturbed = is_disturbed;
	comparison->sample.captured = frame->canvas;
	comparison->sample.emulated = asked->canvas;
	memcpy(comparison->sample.shows, asked->shows, sizeof(asked->shows));
}

static int level_of(struct wire_state state, int colour)
{
	return (colour >> state.source & 1) ^ state.inverted;
}

/* In how many pixels a wire was not what it would be in this state. */
static long count_against(const struct variant *variant, int wire, struct wire_state state)
{
	long count = 0;

	for (int emulated = 0; emulated < VGA_COLOURS; emulated++)
		for (int captured = 0; captured < VGA_COLOURS; captured++)
			if ((captured >> wire & 1) != level_of(state, emulated))
				count += variant->seen_as[emulated][captured];
	return count;
}

/*
 * A fault is named only if it explains nine tenths of what is wrong on the wire. Sky and floor fill
 * that much of many a view, so a stuck wire has to explain all but a few spikes.
 */
static struct wire_state diagnose_wire(const struct variant *variant, int wire)
{
	struct wire_state best = {wire, false};
	struct wire_state faults[3 + COLOUR_WIRES] = {
		{COLOUR_WIRES, false}, {COLOUR_WIRES, true}, {wire, true}};
	long least = (count_against(variant, wire, best) + 9) / 10;

	for (int source = 0; source < COLOUR_WIRES; source++)
		faults[3 + source].source = source;
	for (size_t i = 0; i < COUNT_OF(faults); i++) {
		long count = count_against(variant, wire, faults[i]);

		if (count < least && (faults[i].source < COLOUR_WIRES || count <= least / 100)) {
			least = count;
			best = faults[i];
		}
	}
	return best;
}

static struct diagnosis diagnose_variant(const struct variant *variant)
{
	struct diagnosis diagnosis = {.nearest = variant};

	for (int wire = 0; wire < COLOUR_WIRES; wire++)
		diagnosis.wires[wire] = diagnose_wire(variant, wire);
	for (int emulated = 0; emulated < VGA_COLOURS; emulated++) {
		int faulty = 0;

		for (int wire = 0; wire < COLOUR_WIRES; wire++)
			faulty |= level_of(diagnosis.wires[wire], emulated) << wire;
		for (int captured = 0; captured < VGA_COLOURS; captured++)
			diagnosis.unexplained +=
				captured == faulty ? 0 : variant->seen_as[emulated][captured];
	}
	/* In a picture of something else, a wire may well happen to look faulty. */
	if (diagnosis.unexplained > variant->differing / 10) {
		diagnosis.unexplained = variant->differing;
		for (int wire = 0; wire < COLOUR_WIRES; wire++)
			diagnosis.wires[wire] = (struct wire_state){wire, false};
	}
	return diagnosis;
}

struct diagnosis comparison_diagnose(const struct comparison *comparison)
{
	struct diagnosis best = diagnose_variant(&comparison->variants[0]);

	for (int i = 1; i < comparison->variant_count; i++) {
		struct diagnosis other = diagnose_variant(&comparison->variants[i]);

		if (other.unexplained < best.unexplained)
			best = other;
		else
			best.variants_agree |= other.unexplained == 0;
	}
	return best;
}

enum {
	PANELS = 3,
	GAP = 8,
	TITLE_HEIGHT = 28,
};

struct sheet {
	uint8_t colours[TITLE_HEIGHT + VGA_HEIGHT][PANELS * (VGA_WIDTH + GAP) - GAP];
	struct canvas scratch;
	struct drawing drawing;
	struct font *font;
};

static void add_panel(struct sheet *sheet, int panel, const struct canvas *canvas,
		      const char *title)
{
	int left = panel * (VGA_WIDTH + GAP);

	for (int y = 0; y < VGA_HEIGHT; y++)
		memcpy(&sheet->colours[TITLE_HEIGHT + y][left], canvas->colour[y], VGA_WIDTH);
	draw_begin(&sheet->drawing, (struct rect){left, 0, VGA_WIDTH, TITLE_HEIGHT});
	text_draw(&sheet->drawing, left + 4, 6,
		  (struct text_style){{sheet->font, 18, false}, INK_WHITE, TEXT_LEFT}, title);
}

/* One wrong pixel is easy to miss, so its whole line is marked too. */
static void mark_differences(struct canvas *marks, const struct canvas *a, const struct canvas *b)
{
	for (int y = 0; y < VGA_HEIGHT; y++) {
		uint8_t rest = count_differing(a->colour[y], b->colour[y], VGA_WIDTH) ? INK(0, 0, 2)
										      : INK_DARK;

		for (int x = 0; x < VGA_WIDTH; x++)
			marks->colour[y][x] =
				a->colour[y][x] == b->colour[y][x] ? rest : INK_YELLOW;
	}
}

int comparison_write_picture(const struct comparison *comparison, const char *path,
			     struct problem *problem)
{
	static struct sheet sheet;
	struct surface surface = {sheet.colours, sizeof(sheet.colours[0]), sizeof(sheet.colours[0]),
				  COUNT_OF(sheet.colours), PIXEL_COLOUR};
	char title[128];

	sheet.drawing.surface = surface;
	/* Without the font, the pictures are still worth having. */
	(void)font_open(NULL, &sheet.font, problem);
	snprintf(title, sizeof(title), "Captured frame %ld", comparison->sample.number);
	add_panel(&sheet, 0, &comparison->sample.captured, title);
	snprintf(title, sizeof(title), "Emulated: %s", comparison->variants[0].name);
	add_panel(&sheet, 1, &comparison->sample.emulated, title);
	mark_differences(&sheet.scratch, &comparison->sample.captured,
			 &comparison->sample.emulated);
	add_panel(&sheet, 2, &sheet.scratch,
		  comparison->differing_frames ? "Yellow pixels differ, in blue lines"
					       : "No pixel differs");
	font_free(sheet.font);
	sheet.font = NULL;
	return still_file_write(path, &surface, ORDER_BBGGRR, problem);
}
