/* A kiosk with short times, and the words to drive it and look at it. */
#pragma once

#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "chips/nyancat/nyancat.h"
#include "simulation.h"

static const struct raybox_registers *const registers = &kiosk.stage.raybox.registers;
static const struct beam *const beam = &kiosk.stage.beam;

#define assert_scene(expected) assert_string_equal(kiosk.stage.shown.scene.name.text, expected)
#define assert_driver(expected) assert_int_equal(kiosk_driver(frame_loop_kiosk(&loop)), expected)

static inline void configure(const char *playlist)
{
	config_set_defaults(&config);
	sim_set("kiosk", "playlist", playlist);
	sim_set("kiosk", "idle", "5");
	sim_set("kiosk", "script_idle", "60");
	sim_use_worlds();
}

static inline void run_for(double seconds)
{
	sim_pass((uint64_t)(seconds * NS_PER_S), seconds > 20 ? NS_PER_S / 4 : 0);
}

static inline void start(const char *playlist)
{
	configure(playlist);
	sim_start(NULL);
	run_for(0.2);
}

static inline int start_usual(void **state)
{
	start("raybox:10, nyancat:10, silicon:10");
	return 0;
}

static inline int start_with_scene(void **state)
{
	configure("nyancat:10, silicon:10");
	sim_start(&(struct scene_name){"raybox"});
	run_for(0.2);
	return 0;
}

static inline void script(const char *text)
{
	assert_int_equal(sim_command(ORIGIN_SCRIPT, 0, text), 0);
}

/* A key that is bound to a command, and one that holds something. */
static inline void visitor(const char *text)
{
	assert_int_equal(sim_command(ORIGIN_VISITOR, 0, text), 0);
}

static inline void key(uint32_t control, const char *text)
{
	assert_int_equal(sim_command(ORIGIN_VISITOR, control, text), 0);
}

static inline bool view_moves_in(double seconds)
{
	struct raybox_pov before = registers->pov;

	run_for(seconds);
	return !raybox_pov_equal(&before, &registers->pov);
}

static inline const struct raybox_frame *frame(void)
{
	assert_ptr_equal(kiosk.stage.shown.picture.type, &raybox_frame_type);
	return kiosk.stage.shown.picture.frame;
}

static inline bool is_black(void)
{
	return kiosk.stage.shown.picture.type == black_picture.type;
}

static inline void assert_view(double x, double y, double degrees, int drift)
{
	struct raybox_pov expected = raybox_pov_look(x, y, degrees * M_PI / 180, 1);

	expected.player_x = (int16_t)(expected.player_x - drift);
	assert_string_equal(raybox_pov_hex(&frame()->registers.pov).text,
			    raybox_pov_hex(&expected).text);
}

static inline void assert_status(const char *name, const char *expected)
{
	json_t *status = kiosk_report(frame_loop_kiosk(&loop));
	char *text = json_dumps(json_object_get(status, name),
				JSON_ENCODE_ANY | JSON_COMPACT | JSON_REAL_PRECISION(6));

	assert_string_equal(text, expected);
	free(text);
	json_decref(status);
}

#define USUAL(test) cmocka_unit_test_setup(test, start_usual)
#define WITH_SCENE(test) cmocka_unit_test_setup(test, start_with_scene)
