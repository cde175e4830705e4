/* The exhibit layout: its geometry, what the placard says, and how little of it is redrawn. */
#include <stdio.h>
#include <string.h>

#include "base/clock.h"
#include "base/random.h"
#include "scene/compositor.h"
#include "unit.h"
#include "video/painter.h"

static const char *const scenes[] = {"raybox", "silicon", "compare", "nyancat"};

static struct stage stage;
static struct compositor compositor;
static struct captions captions;
static struct controls_present controls;
static struct screen_setup setup;
static struct raybox_inputs inputs;
static uint64_t seed;

static int start(void **state)
{
	struct problem problem;

	memset(&stage, 0, sizeof(stage));
	memset(&compositor, 0, sizeof(compositor));
	memset(&captions, 0, sizeof(captions));
	memset(&controls, 0, sizeof(controls));
	setup = (struct screen_setup){true, .width = 640, .height = 480, .controls = &controls};
	inputs = RAYBOX_INPUTS_IDLE;
	seed = 7;
	stage_init(&stage);
	return exhibit_set_captions(&compositor.exhibit, &captions, &problem);
}

static int finish(void **state)
{
	compositor_finish(&compositor);
	stage_finish(&stage);
	return 0;
}

static int below(int limit)
{
	return (int)random_below(&seed, (uint32_t)limit);
}

static void set_scene(const char *text, bool beam)
{
	struct scene_name name;
	struct scene scene;
	struct problem problem;

	assert_int_equal(scene_name_parse(text, &name, &problem), 0);
	assert_int_equal(scene_load(NULL, &name, &scene, &problem), 0);
	stage_set_scene(&stage, scene, (struct chip_options){0});
	beam_take(&stage.beam, &(struct beam_command){.action = beam ? BEAM_ON : BEAM_OFF});
}

static void walk(void)
{
	struct raybox_registers registers = raybox_reset_registers;

	registers.pov = raybox_pov_look(9 + below(100) / 100.0, 10.5, below(100) / 100.0, 1);
	raybox_write_registers(&stage.raybox, &registers);
}

static struct layout next_layout(void)
{
	stage_run(&stage, inputs, NS_PER_S / 60);
	return compositor_layout(&compositor, &stage, &setup);
}

static void assert_within(struct rect part, struct rect whole)
{
	assert_int_equal(rect_pixels(rect_intersection(part, whole)), rect_pixels(part));
}

static void assert_tiles_lie_apart(const struct layout *layout)
{
	for (int i = 0; i < layout->count; i++) {
		const struct tile *tile = &layout->tiles[i];

		assert_within(tile->transform.area,
			      (struct rect){0, 0, layout->width, layout->height});
		assert_within(tile->transform.source,
			      tile->drawing ? drawing_bounds(tile->drawing) : VGA_RECT);
		for (int j = 0; j < i && !stage.shown.beam; j++)
			assert_true(rect_is_empty(rect_intersection(
				tile->transform.area, layout->tiles[j].transform.area)));
	}
}

static void any_screen_holds_its_tiles_and_none_of_vga_size_shrinks_them(void **state)
{
	for (int round = 0; round < 150; round++) {
		int most = round % 3 ? 1000 : 1 << round % 13;

		set_scene(scenes[below(4)], below(4) == 0);
		setup.width = round % 2 * 640 + 1 + below(most);
		setup.height = round % 2 * 480 + 1 + below(most);
		setup.is_text = round % 10 == 0;

		struct layout layout = next_layout();
		struct transform first = layout.tiles[0].transform;

		assert_tiles_lie_apart(&layout);
		if (setup.width >= 640 && setup.height >= 480)
			assert_true(rect_pixels(first.area) >= rect_pixels(first.source));
	}
}

static void our_own_words_fit_with_any_controls(void **state)
{
	static const struct point sizes[] = {{640, 480}, {480, 640},  {800, 480},  {480, 320},
					     {900, 640}, {1280, 720}, {1080, 1920}};

	for (size_t i = 0; i < COUNT_OF(sizes) * 8; i++) {
		setup.width = sizes[i / 8].x;
		setup.height = sizes[i / 8].y;
		set_scene(scenes[i % 4], i % 8 >= 4);
		stage_run(&stage, inputs, 0);
		for (int kind = 0; kind < CONTROL_KINDS; kind++) {
			controls = (struct controls_present){0};
			controls.has[kind] = true;
			memcpy(controls.keys[kind][PURPOSE_WALK], "UP", 3);
			memcpy(controls.keys[kind][PURPOSE_NEXT], "START", 6);
			setup.on_desktop = kind == CONTROL_KEYBOARD;
			compositor_layout(&compositor, &stage, &setup);
			if (compositor.exhibit.overflows)
				fail_msg("case %zu overflows with controls of kind %d", i, kind);
			if (stage_shows_maze(&stage) && setup.height >= 480)
				assert_true(compositor.exhibit.placard.figure.width >= 64);
		}
	}
}

static void only_a_portrait_screen_needs_more_than_vga(void **state)
{
	for (size_t i = 0; i < COUNT_OF(scenes); i++) {
		const struct scene_type *type = scene_find_built_in(scenes[i]);

		assert_true(exhibit_fits(type, false, 640, 480) &&
			    exhibit_fits(type, true, 640, 480));
		assert_int_equal(exhibit_fits(type, false, 480, 640), type->steerable);
		assert_false(exhibit_fits(type, true, 480, 640));
	}
}

static const char *hints(void)
{
	static char text[1000];
	const struct placard *placard = &compositor.exhibit.placard;
	size_t length = 0;

	next_layout();
	text[0] = '\0';
	for (int i = 0; i < placard->hint_count; i++)
		length += (size_t)snprintf(text + length, sizeof(text) - length, "%s %s. ",
					   placard->words.hints.list[i].control.text,
					   placard->words.hints.list[i].action);
	return text;
}

static void set_caption(const char *key, const char *text)
{
	struct problem problem;

	assert_int_equal(captions_set(&captions, key, text, &problem), 0);
	assert_int_equal(exhibit_set_captions(&compositor.exhibit, &captions, &problem), 0);
}

static void the_placard_names_only_controls_that_are_there(void **state)
{
	controls.button_count = 2;
	controls.buttons[0] = (struct present_button){.line = 26, PURPOSE_NEXT, "next"};
	controls.buttons[1] = (struct present_button){.line = 24, PURPOSE_OTHER, "debug"};
	assert_string_equal(hints(), "");
	controls.buttons[0].wired = true;
	assert_string_equal(hints(), "Press the button for the next scene. ");

	controls.has[CONTROL_GAMEPAD] = true;
	memcpy(controls.keys[CONTROL_GAMEPAD][PURPOSE_NEXT], "START", 6);
	assert_string_equal(hints(), "Push the stick to walk. Press Start for the next scene. ");

	set_caption("line26", "the {} %s one");
	set_caption("debug", "blue");
	set_caption("control.stick", "");
	assert_string_equal(hints(), "Press the {} %s one for the next scene. "
				     "Press blue to see the chip's numbers. ");

	controls = (struct controls_present){.has[CONTROL_TOUCH] = true};
	set_scene("nyancat", false);
	assert_string_equal(
		hints(), "Drag the picture to play a 3D\u00a0maze. Tap here for the next scene. ");
}

static uint8_t pixels[3][1080 * 1080];

static struct surface surface_of(int which, int width, int height)
{
	return (struct surface){pixels[which], (size_t)width, width, height, PIXEL_COLOUR};
}

static void change_something(void)
{
	static const char *const lines[] = {"Mistakes:", "beamd.conf:3: no such key"};

	switch (below(24)) {
	case 0:
	case 1:
		set_scene(scenes[below(4)], below(3) == 0);
		break;
	case 2:
		setup.seconds_until_home = below(11);
		break;
	case 3:
		stage.wants_map ^= true;
		break;
	case 4:
		inputs.ui_in ^= RAYBOX_UI_DEBUG;
		break;
	case 5:
		controls.has[below(CONTROL_KINDS)] ^= true;
		break;
	case 6:
		compositor_set_notice(&compositor, lines, below(3));
		break;
	case 7:
		setup.is_exhibit = below(4);
		break;
	default:
		inputs.rst_n = below(30);
		walk();
	}
}

static void two_buffers_in_turn_equal_a_screen_drawn_afresh(void **state)
{
	static const struct point sizes[] = {{640, 480}, {480, 640}, {1080, 700}, {320, 240}};
	static struct painter painters[2];

	for (int turns = 0; turns < 4; turns++) {
		struct point size = sizes[turns];
		struct surface fresh =
			surface_of(2, turns % 2 ? size.y : size.x, turns % 2 ? size.x : size.y);

		setup.width = size.x;
		setup.height = size.y;
		for (int i = 0; i < 2; i++)
			painters[i] = (struct painter){
				.surface = surface_of(i, fresh.width, fresh.height)};
		for (int frame = 0; frame < 150; frame++) {
			static struct compositor other;

			change_something();

			struct layout layout = next_layout();
			painter_draw(&painters[frame % 2], turns, &layout);
			memset(&other, 0, sizeof(other));
			compositor_set_notice(&other, compositor.notice.lines,
					      compositor.notice.count);
			layout = compositor_layout(&other, &stage, &setup);
			paint_layout(&fresh, turns, &layout);
			compositor_finish(&other);
			if (memcmp(pixels[frame % 2], pixels[2], (size_t)size.x * (size_t)size.y) !=
			    0)
				fail_msg("frame %d differs at %dx%d", frame, size.x, size.y);
		}
	}
}

static struct rect damage_of_next(struct painter *painter)
{
	struct layout layout = next_layout();
	struct rect damage = painter_damage(painter, 0, &layout);

	painter_draw(painter, 0, &layout);
	return damage;
}

static void the_placard_is_drawn_only_where_it_changes(void **state)
{
	static struct painter painter;
	const struct exhibit *exhibit = &compositor.exhibit;

	painter.surface = surface_of(0, 640, 480);
	for (int i = 0; i < 3; i++)
		damage_of_next(&painter);
	assert_true(rect_is_empty(damage_of_next(&painter)));

	setup.seconds_until_home = 9;
	struct rect damage = damage_of_next(&painter);
	assert_false(rect_is_empty(damage));
	assert_within(damage, (struct rect){480, 0, 160, 50});
	assert_true(rect_is_empty(damage_of_next(&painter)));

	uint64_t changes = exhibit->drawing.changes;
	walk();
	damage_of_next(&painter);
	assert_int_equal(exhibit->drawing.changes, changes + 1);
	assert_within(exhibit->drawing.changed[changes % DRAWING_RECORD], exhibit->placard.figure);
}

static void someone_who_works_the_beam_gets_its_details_back(void **state)
{
	set_scene("raybox", true);
	setup.is_borrowed = true;
	assert_int_equal(next_layout().count, 3 + EXHIBIT_LABELS_MAX);
	beam_take(&stage.beam, &(struct beam_command){.action = BEAM_PAUSE});

	struct layout layout = next_layout();
	assert_int_equal(layout.count, 1);
	assert_memory_equal(&layout.tiles[0].transform.area, &VGA_RECT, sizeof(struct rect));
}

static void without_a_font_the_pictures_still_show(void **state)
{
	stage.font_failed = true;
	for (int i = 0; i < 8; i++) {
		struct surface surface = surface_of(0, 640, 480);

		set_scene(scenes[i % 4], i >= 4);

		struct layout layout = next_layout();
		paint_layout(&surface, 0, &layout);
		assert_int_not_equal(pixels[0][100 * 640 + 100], 0);
	}
}

static void a_glyph_is_rasterised_once_even_after_the_store_has_filled(void **state)
{
	struct typeface typeface = {stage_font(&stage), 13, false};
	struct glyph first = *font_glyph(typeface, 0x416);
	uint8_t shape[13 * 13 * 9];

	memcpy(shape, first.coverage, (size_t)rect_pixels(first.box));
	assert_true(first.index && rect_pixels(first.box) > 60);
	assert_ptr_equal(font_glyph(typeface, 0x416)->coverage, first.coverage);
	for (uint32_t letter = 'A'; letter < 'A' + 200; letter++)
		font_glyph((struct typeface){typeface.font, 200, true}, letter);
	assert_memory_equal(font_glyph(typeface, 0x416)->coverage, shape,
			    (size_t)rect_pixels(first.box));
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, start, finish)

int main(void)
{
	const struct CMUnitTest tests[] = {
		TEST(any_screen_holds_its_tiles_and_none_of_vga_size_shrinks_them),
		TEST(our_own_words_fit_with_any_controls),
		TEST(only_a_portrait_screen_needs_more_than_vga),
		TEST(the_placard_names_only_controls_that_are_there),
		TEST(two_buffers_in_turn_equal_a_screen_drawn_afresh),
		TEST(the_placard_is_drawn_only_where_it_changes),
		TEST(someone_who_works_the_beam_gets_its_details_back),
		TEST(without_a_font_the_pictures_still_show),
		TEST(a_glyph_is_rasterised_once_even_after_the_store_has_filled),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
