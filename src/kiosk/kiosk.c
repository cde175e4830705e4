/* The kiosk's start, its settings, and the passing of time. */
#include "kiosk/kiosk.h"

#include <math.h>
#include <string.h>

#include "base/random.h"
#include "kiosk/loans.h"

/* After a stall, the view goes on from where it was and does not leap. */
#define LONGEST_MOVE_S 0.25

enum {
	COUNTDOWN_SECONDS = 10
};

static void use_settings(struct kiosk *kiosk, const struct kiosk_settings *settings,
			 const struct animation_settings *animations)
{
	memcpy(&kiosk->settings, settings, sizeof(*settings));
	memcpy(&kiosk->animations, animations, sizeof(*animations));
	/* Entries that could not be read get another try, and those that could may have changed. */
	kiosk->playlist = (struct playlist){&kiosk->host,       &kiosk->settings,
					    &kiosk->animations, &kiosk->stage,
					    kiosk->playlist.at, .left_ns = kiosk->playlist.left_ns};
	kiosk->generation++;
}

int kiosk_init(struct kiosk *kiosk, struct kiosk_host host, const struct kiosk_settings *settings,
	       const struct animation_settings *animations, const struct scene_name *scene,
	       uint64_t seed, struct problem *problem)
{
	kiosk->host = host;
	kiosk->random = seed;
	use_settings(kiosk, settings, animations);
	stage_init(&kiosk->stage);
	if (!scene) {
		playlist_go_to(&kiosk->playlist, 0);
		loans_go_home(kiosk);
		return 0;
	}
	kiosk->script.has_screen = kiosk->script.holds_screen = true;
	return kiosk_take(kiosk, &(struct command){.kind = COMMAND_SCENE, .scene = *scene},
			  ORIGIN_SCRIPT, "--scene", problem);
}

void kiosk_finish(struct kiosk *kiosk)
{
	loans_end_visit(kiosk);
	stage_finish(&kiosk->stage);
}

void kiosk_configure(struct kiosk *kiosk, const struct kiosk_settings *settings,
		     const struct animation_settings *animations)
{
	bool new_playlist = BYTES_DIFFER(settings->playlist, kiosk->settings.playlist);
	bool new_animations = BYTES_DIFFER(*animations, kiosk->animations);

	use_settings(kiosk, settings, animations);
	if (new_playlist)
		kiosk->playlist.at = 0;
	if (new_playlist && kiosk_driver(kiosk) == DRIVER_PLAYLIST) {
		playlist_go_to(&kiosk->playlist, 0);
		kiosk->display_timing = playlist_timing(&kiosk->playlist);
	} else if (new_animations || kiosk->stage.scene.loaded) {
		playlist_reload_scene(&kiosk->playlist);
	}
}

uint64_t kiosk_frame_ns(const struct kiosk *kiosk)
{
	return vga_frame_ns(kiosk->stage.scene.type->chip->timing);
}

static void tour(struct kiosk *kiosk, double seconds, struct raybox_registers *registers)
{
	const struct raybox_rom *rom = kiosk->stage.raybox.rom;

	registers->value[RAYBOX_SKY] = kiosk->settings.sky;
	registers->value[RAYBOX_FLOOR] = kiosk->settings.floor;
	registers->value[RAYBOX_LEAK] = 0;
	/* With a demo pin tied high the chip drifts by itself, and takes no view. */
	if (pins_on(&kiosk->pins) & PINS_DEMO) {
		kiosk->tour_is_lost = true;
		return;
	}
	if (kiosk->tour_is_lost || !tour_is_of(&kiosk->tour, rom))
		tour_start(&kiosk->tour, rom, random_next(&kiosk->random), &registers->pov);
	kiosk->tour_is_lost = false;
	registers->pov = tour_step(&kiosk->tour, seconds);
}

static void move_view(struct kiosk *kiosk, uint64_t elapsed_ns)
{
	struct raybox_registers registers = raybox_next_registers(&kiosk->stage.raybox);
	double seconds = fmin((double)elapsed_ns / NS_PER_S, LONGEST_MOVE_S);

	if (kiosk_driver(kiosk) == DRIVER_PLAYLIST)
		tour(kiosk, seconds, &registers);
	else if (play_is_busy(&kiosk->play))
		play_game(&kiosk->play, kiosk->stage.raybox.rom, seconds, &registers);
	raybox_write_registers(&kiosk->stage.raybox, &registers);
}

/* The first frame after a reset takes no writes. If some are waiting, it goes by unseen. */
static void skip_frame_after_reset(struct raybox *chip)
{
	struct raybox_registers next = raybox_next_registers(chip);

	if (chip->y == 0 && !raybox_registers_equal(&next, &chip->registers))
		raybox_run_frame(chip, RAYBOX_INPUTS_IDLE, NULL);
}

static void announce_scene(struct kiosk *kiosk)
{
	const struct scene_name *name = &kiosk->stage.scene.name;

	if (strcmp(name->text, kiosk->announced_scene.text) == 0)
		return;
	kiosk->announced_scene = *name;
	kiosk->host.post_event("scene", "{ss ss}", "scene", name->text, "driver",
			       kiosk_driver_name(kiosk));
}

/* Nothing needs to move while the screen is off, but commands are still carried out. */
static bool is_moving(struct kiosk *kiosk)
{
	return kiosk->settled_generation != kiosk->generation ||
	       (kiosk_screen_is_on(kiosk) &&
		(kiosk_driver(kiosk) == DRIVER_PLAYLIST || play_is_busy(&kiosk->play) ||
		 pins_on(&kiosk->pins) & PINS_DEMO || stage_is_animated(&kiosk->stage)));
}

bool kiosk_advance(struct kiosk *kiosk, uint64_t frames)
{
	uint64_t elapsed_ns = frames * kiosk_frame_ns(kiosk);
	int countdown = kiosk_seconds_until_home(kiosk);
	bool was_moving = is_moving(kiosk);

	stage_skip(&kiosk->stage, pins_steady_inputs(&kiosk->pins), frames - 1);
	kiosk->frame += frames;
	kiosk->now_ns += elapsed_ns;
	if (kiosk_driver(kiosk) == DRIVER_PLAYLIST && kiosk_screen_is_on(kiosk))
		playlist_advance(&kiosk->playlist, elapsed_ns);
	loans_expire(kiosk);

	/* What sets off now, or stood still in the dark, does not make up for the time before. */
	uint64_t moved_ns = was_moving ? elapsed_ns : 0;
	bool changed =
		was_moving || is_moving(kiosk) || countdown != kiosk_seconds_until_home(kiosk);
	if (changed)
		move_view(kiosk, moved_ns);
	kiosk->stage.wants_map = play_level(&kiosk->play, PLAY_MAP) > 0;
	skip_frame_after_reset(&kiosk->stage.raybox);

	bool latched = stage_run(&kiosk->stage, pins_next_inputs(&kiosk->pins), moved_ns);
	kiosk->follows_reset = !latched;
	if (pins_frame_ran(&kiosk->pins, latched) && latched)
		kiosk->settled_generation = kiosk->generation;
	announce_scene(kiosk);
	return changed;
}

/* A visit that lasts only a few seconds anyway counts down for half of them. */
static uint64_t countdown_ns(const struct kiosk *kiosk)
{
	return (uint64_t)int_min(COUNTDOWN_SECONDS, kiosk->settings.idle_seconds / 2) * NS_PER_S;
}

static uint64_t home_in_ns(const struct kiosk *kiosk)
{
	uint64_t end_ns = loans_visit_end_ns(kiosk);

	if (!kiosk->visitor.has_screen || kiosk->script.has_screen || end_ns == KIOSK_FOREVER)
		return KIOSK_FOREVER;
	return end_ns - u64_min(end_ns, kiosk->now_ns);
}

int kiosk_seconds_until_home(const struct kiosk *kiosk)
{
	uint64_t left_ns = home_in_ns(kiosk);

	return left_ns <= countdown_ns(kiosk) ? (int)((left_ns + NS_PER_S - 1) / NS_PER_S) : 0;
}

uint64_t kiosk_still_for_ns(struct kiosk *kiosk)
{
	uint64_t end_ns = loans_next_end_ns(kiosk), left_ns = home_in_ns(kiosk);

	if (is_moving(kiosk) || end_ns <= kiosk->now_ns)
		return 0;
	if (end_ns == KIOSK_FOREVER)
		return KIOSK_FOREVER;

	uint64_t tick_ns = left_ns > countdown_ns(kiosk) ? left_ns - countdown_ns(kiosk)
							 : (left_ns - 1) % NS_PER_S + 1;
	return u64_min(end_ns - kiosk->now_ns, tick_ns);
}
