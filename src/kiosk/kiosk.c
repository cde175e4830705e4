#include "kiosk/kiosk.h"

#include <errno.h>
#include <math.h>

#include "base/clock.h"

/* After a stall, the view goes on from where it was and does not leap. */
#define LONGEST_MOVE_S 0.25

/* No hand holds a key for this long with nothing else touched. */
#define JAMMED_AFTER_NS (600 * NS_PER_S)

/* One mode serves the whole playlist, so that the monitor never has to find its sync again. */
static void use_playlist_timing(struct kiosk *kiosk)
{
	const struct scene_type *first =
		scene_find_built_in(kiosk->settings.playlist[0].scene.text);

	kiosk->display_timing = (first ? first : scene_find_built_in("nyancat"))->chip->timing;
}

static void give_to_playlist(struct kiosk *kiosk)
{
	struct raybox_registers registers = raybox_next_registers(&kiosk->stage.raybox);

	kiosk->driver = DRIVER_PLAYLIST;
	kiosk->scene_was_named = false;
	pins_let_go(&kiosk->pins);
	use_playlist_timing(kiosk);
	play_start_tour(&kiosk->play, &registers);
}

static void resume_playlist(struct kiosk *kiosk)
{
	if (kiosk->driver != DRIVER_PLAYLIST)
		kiosk->host.log(LOG_INFO, "the playlist resumes");
	give_to_playlist(kiosk);
	playlist_resume(&kiosk->playlist, &kiosk->stage);
}

static int show_named_scene(struct kiosk *kiosk, const struct scene_name *scene,
			    enum command_origin origin, struct problem *problem)
{
	int error = playlist_show(&kiosk->playlist, &kiosk->stage, scene, problem);

	if (error < 0)
		return error;
	kiosk->scene_was_named = origin == ORIGIN_SCRIPT;
	if (origin == ORIGIN_SCRIPT)
		kiosk->display_timing = kiosk->stage.scene.type->chip->timing;
	return 0;
}

int kiosk_init(struct kiosk *kiosk, struct kiosk_host host, const struct kiosk_settings *settings,
	       const struct animation_settings *animations, const struct scene_name *scene,
	       uint64_t seed, struct problem *problem)
{
	kiosk->host = host;
	kiosk->settings = *settings;
	kiosk->animations = *animations;
	kiosk->playlist =
		(struct playlist){.host = &kiosk->host, &kiosk->settings, &kiosk->animations};
	kiosk->generation = 1;
	stage_init(&kiosk->stage);
	play_init(&kiosk->play, seed);
	if (scene) {
		kiosk->driver = DRIVER_SCRIPT;
		return show_named_scene(kiosk, scene, ORIGIN_SCRIPT, problem);
	}
	give_to_playlist(kiosk);
	playlist_go_to(&kiosk->playlist, &kiosk->stage, 0);
	return 0;
}

void kiosk_finish(struct kiosk *kiosk)
{
	stage_finish(&kiosk->stage);
}

void kiosk_configure(struct kiosk *kiosk, const struct kiosk_settings *settings,
		     const struct animation_settings *animations)
{
	struct scene_name scene = kiosk->stage.scene.name;
	struct problem problem;

	if (memcmp(settings, &kiosk->settings, sizeof(*settings)) == 0 &&
	    memcmp(animations, &kiosk->animations, sizeof(*animations)) == 0)
		return;
	kiosk->settings = *settings;
	kiosk->animations = *animations;
	kiosk->generation++;
	kiosk->playlist =
		(struct playlist){.host = &kiosk->host, &kiosk->settings, &kiosk->animations};
	if (kiosk->driver == DRIVER_PLAYLIST) {
		use_playlist_timing(kiosk);
		playlist_go_to(&kiosk->playlist, &kiosk->stage, 0);
	} else if (playlist_show(&kiosk->playlist, &kiosk->stage, &scene, &problem) < 0) {
		kiosk->host.log(LOG_WARNING, "keeping the animation %s as it was: %s", scene.text,
				problem.text);
	}
}

/* Returns whether the driver changed. */
static bool take_over(struct kiosk *kiosk, enum command_origin origin, const char *source)
{
	enum driver driver = origin == ORIGIN_SCRIPT ? DRIVER_SCRIPT : DRIVER_VISITOR;

	if (driver <= kiosk->driver)
		return false;
	/* No idle time ends a script's turn, so what a visitor left going would go on for good. */
	if (kiosk->driver == DRIVER_VISITOR) {
		kiosk->pins.left_on = 0;
		play_take(&kiosk->play, &(struct play_command){.action = PLAY_STOP});
		play_take(&kiosk->play, &(struct play_command){.action = PLAY_MAP, .amount = 0});
	}
	kiosk->driver = driver;
	kiosk->host.log(LOG_INFO, "a %s takes over, through %s", kiosk_driver_name(kiosk), source);
	return true;
}

/* Whoever takes over for a picture wants to see it, and not the last driver's beam view. */
static void take_the_picture(struct kiosk *kiosk, enum command_origin origin, const char *source)
{
	if (take_over(kiosk, origin, source))
		beam_switch_off(&kiosk->stage.beam);
}

/* Whoever moves the view wants to see the maze, whatever the playlist was showing. */
static void take_the_view(struct kiosk *kiosk, enum command_origin origin, const char *source)
{
	if (!kiosk->stage.scene.type->steerable && !kiosk->scene_was_named) {
		int maze = playlist_find_steerable(&kiosk->playlist);

		if (maze >= 0)
			playlist_go_to(&kiosk->playlist, &kiosk->stage, maze);
	}
	take_the_picture(kiosk, origin, source);
}

static void take_pin(struct kiosk *kiosk, struct pin_command command, enum command_origin origin,
		     const char *source)
{
	bool on = pins_set(&kiosk->pins, origin, command);

	/* A floating or shorted button shows up here. */
	if (on && origin == ORIGIN_VISITOR)
		kiosk->host.log(LOG_INFO, "%s, from %s", command_pin_names[command.pin], source);
	if (on && command.pin != PIN_RESET)
		take_the_view(kiosk, origin, source);
	else if (on || origin == ORIGIN_SCRIPT)
		take_over(kiosk, origin, source);
}

static void show_next(struct kiosk *kiosk, const char *source)
{
	int at = playlist_find(&kiosk->playlist, &kiosk->stage);

	playlist_go_to(&kiosk->playlist, &kiosk->stage, (at >= 0 ? at : kiosk->playlist.at) + 1);
	kiosk->scene_was_named = false;
	kiosk->host.log(LOG_INFO, "next, from %s: %s", source, kiosk->stage.scene.name.text);
}

int kiosk_take(struct kiosk *kiosk, const struct command *command, enum command_origin origin,
	       const char *source, struct problem *problem)
{
	int error;

	switch (command->kind) {
	case COMMAND_SPI:
		if (raybox_write(&kiosk->stage.raybox, command->spi.port, command->spi.bytes,
				 command->spi.bits) > 0)
			take_the_view(kiosk, origin, source);
		break;
	case COMMAND_PIN:
		take_pin(kiosk, command->pin, origin, source);
		break;
	case COMMAND_PLAY:
		take_the_view(kiosk, origin, source);
		play_take(&kiosk->play, &command->play);
		break;
	case COMMAND_RESET:
		take_over(kiosk, origin, source);
		stage_reset(&kiosk->stage);
		break;
	case COMMAND_BEAM:
		take_over(kiosk, origin, source);
		beam_take(&kiosk->stage.beam, &command->beam);
		break;
	case COMMAND_SCENE:
		error = show_named_scene(kiosk, &command->scene, origin, problem);
		if (error < 0)
			return error;
		take_the_picture(kiosk, origin, source);
		break;
	case COMMAND_NEXT:
		show_next(kiosk, source);
		break;
	case COMMAND_TOUR:
		if (origin == ORIGIN_SCRIPT || kiosk->driver != DRIVER_SCRIPT)
			resume_playlist(kiosk);
		break;
	default:
		return problem_set(problem, -EINVAL,
				   "only the control socket answers that command");
	}
	kiosk->idle_ns = 0;
	kiosk->generation++;
	return 0;
}

uint64_t kiosk_frame_ns(const struct kiosk *kiosk)
{
	return vga_frame_ns(kiosk->stage.scene.type->chip->timing);
}

static bool visitor_is_busy(const struct kiosk *kiosk)
{
	return play_is_busy(&kiosk->play) ||
	       (kiosk->pins.held[ORIGIN_VISITOR] & PINS_THAT_MOVE_THE_VIEW);
}

static uint64_t idle_limit_ns(const struct kiosk *kiosk)
{
	return (uint64_t)kiosk->settings.idle_seconds * NS_PER_S +
	       (visitor_is_busy(kiosk) ? JAMMED_AFTER_NS : 0);
}

static void end_visit(struct kiosk *kiosk)
{
	if (visitor_is_busy(kiosk))
		kiosk->host.log(
			LOG_WARNING,
			"a button or key seems jammed, and is ignored until it is pressed again");
	kiosk->pins.held[ORIGIN_VISITOR] &= ~(unsigned)PINS_THAT_MOVE_THE_VIEW;
	resume_playlist(kiosk);
}

static void pass_time(struct kiosk *kiosk, uint64_t elapsed_ns)
{
	kiosk->idle_ns += elapsed_ns;
	if (kiosk->driver == DRIVER_PLAYLIST)
		playlist_advance(&kiosk->playlist, &kiosk->stage, elapsed_ns);
	else if (kiosk->driver == DRIVER_VISITOR && kiosk->idle_ns > idle_limit_ns(kiosk))
		end_visit(kiosk);
}

static void move_view(struct kiosk *kiosk, uint64_t elapsed_ns)
{
	struct raybox_registers registers = raybox_next_registers(&kiosk->stage.raybox);
	double seconds = fmin((double)elapsed_ns / NS_PER_S, LONGEST_MOVE_S);

	if (kiosk->driver == DRIVER_PLAYLIST)
		play_tour(&kiosk->play, seconds, &registers);
	else
		play_game(&kiosk->play, seconds, &registers);
	raybox_write_registers(&kiosk->stage.raybox, &registers);
	kiosk->stage.wants_map = kiosk->play.shows_map;
}

void kiosk_advance(struct kiosk *kiosk, uint64_t frames)
{
	uint64_t elapsed_ns = frames * kiosk_frame_ns(kiosk);

	stage_skip(&kiosk->stage, pins_to_inputs(pins_held(&kiosk->pins)), frames - 1);
	pass_time(kiosk, elapsed_ns);
	move_view(kiosk, elapsed_ns);

	unsigned on = pins_take(&kiosk->pins);
	if (stage_run(&kiosk->stage, pins_to_inputs(on), elapsed_ns) &&
	    on == pins_held(&kiosk->pins))
		kiosk->settled_generation = kiosk->generation;
	kiosk->frame += frames;
}

uint64_t kiosk_still_for_ns(struct kiosk *kiosk)
{
	if (kiosk->settled_generation != kiosk->generation || kiosk->driver == DRIVER_PLAYLIST ||
	    play_is_busy(&kiosk->play) || (pins_held(&kiosk->pins) & PINS_DRIFT) ||
	    stage_is_animated(&kiosk->stage))
		return 0;
	if (kiosk->driver == DRIVER_SCRIPT)
		return KIOSK_FOREVER;
	return kiosk->idle_ns < idle_limit_ns(kiosk) ? idle_limit_ns(kiosk) - kiosk->idle_ns : 0;
}

const char *kiosk_driver_name(const struct kiosk *kiosk)
{
	static const char *const names[] = {"playlist", "visitor", "script"};

	return names[kiosk->driver];
}

json_t *kiosk_report(const struct kiosk *kiosk)
{
	const struct raybox_registers *registers = &kiosk->stage.raybox.registers;
	json_t *report = json_object();

	json_object_set_new(report, "scene", json_string(kiosk->stage.scene.name.text));
	json_object_set_new(report, "frame", json_integer((json_int_t)kiosk->frame));
	json_object_set_new(report, "pov", json_string(raybox_pov_hex(&registers->pov).text));
	json_object_set_new(report, "sky", json_integer(registers->value[RAYBOX_SKY]));
	json_object_set_new(report, "floor", json_integer(registers->value[RAYBOX_FLOOR]));
	json_object_set_new(report, "leak", json_integer(registers->value[RAYBOX_LEAK]));
	json_object_set_new(report, "driver", json_string(kiosk_driver_name(kiosk)));
	json_object_set_new(report, "pins", pins_report(&kiosk->pins));
	json_object_set_new(report, "map", json_boolean(kiosk->play.shows_map));
	json_object_set_new(report, "beam", beam_report(&kiosk->stage.beam));
	json_object_set_new(report, "skipped", playlist_report_skipped(&kiosk->playlist));
	return report;
}
