/* What each command does. All take effect at once, and so in the order in which they came. */
#include <errno.h>

#include "kiosk/loans.h"

struct sender {
	enum driver driver;
	const char *source;
	bool chatters;
};

/* The script's setup if the command must change that too, or NULL. */
static struct script_setup *own_setup(struct kiosk *kiosk, struct sender sender)
{
	return sender.driver == DRIVER_SCRIPT ? loans_script_setup(kiosk) : NULL;
}

/* Gives the sender the screen, or renews their loan. Returns as own_setup() does. */
static struct script_setup *borrow(struct kiosk *kiosk, struct sender sender)
{
	if (sender.driver == DRIVER_VISITOR)
		loans_visitor_borrows(kiosk, sender.source);
	else
		loans_script_writes(kiosk, sender.source);
	return own_setup(kiosk, sender);
}

/* The same for a command about the scene or the beam view. End it with keep_picture(). */
static struct script_setup *borrow_picture(struct kiosk *kiosk, struct sender sender)
{
	struct script_setup *setup = borrow(kiosk, sender);

	if (setup)
		loans_restore_picture(kiosk);
	return setup;
}

static void keep_picture(struct kiosk *kiosk, const struct script_setup *setup)
{
	if (setup)
		loans_keep_picture(kiosk);
}

/* The beam view would hide a new picture. It stays for its owner, unless a visitor paused it. */
static void leave_beam(struct kiosk *kiosk, struct sender sender)
{
	struct beam *beam = &kiosk->stage.beam;

	if (kiosk->beam_owner < sender.driver ||
	    (kiosk->beam_owner == DRIVER_VISITOR && beam->paused))
		beam_switch_off(beam);
}

/* Whoever moves the view wants to see the maze, unless a script has asked for something else. */
static struct script_setup *borrow_view(struct kiosk *kiosk, struct sender sender)
{
	struct script_setup *setup = borrow(kiosk, sender);
	/*
	 * A script's write leaves a visitor in whichever maze they have chosen. It goes back to its
	 * own picture if they are in none, or if the lines below would change that picture.
	 */
	bool needs_own_picture =
		setup && (!kiosk->stage.scene.type->steerable || !setup->is_steerable ||
			  (setup->beam_on && setup->beam_owner != DRIVER_SCRIPT));

	if (needs_own_picture)
		loans_restore_picture(kiosk);
	if (!kiosk->stage.scene.type->steerable && !kiosk->scene_was_named)
		playlist_go_to_steerable(&kiosk->playlist);
	leave_beam(kiosk, sender);
	if (needs_own_picture)
		loans_keep_picture(kiosk);
	return setup;
}

static void write_to_setup(struct script_setup *setup, struct spi_command write)
{
	struct raybox chip = {.registers = setup->registers};

	raybox_write(&chip, write.port, write.bytes, write.bits);
	setup->registers = raybox_next_registers(&chip);
}

static void take_write(struct kiosk *kiosk, struct spi_command write, struct sender sender)
{
	struct raybox *chip = &kiosk->stage.raybox;

	if (write.bits >= (size_t)raybox_word_bits(write.port)) {
		struct script_setup *setup = borrow_view(kiosk, sender);

		if (setup)
			write_to_setup(setup, write);
		play_end_flash(&kiosk->play, chip);
	}
	raybox_write(chip, write.port, write.bytes, write.bits);
}

static void take_reset(struct kiosk *kiosk, struct sender sender)
{
	struct script_setup *setup = borrow_picture(kiosk, sender);

	play_end_flash(&kiosk->play, &kiosk->stage.raybox);
	stage_reset(&kiosk->stage);
	keep_picture(kiosk, setup);
	if (setup)
		setup->registers = raybox_next_registers(&kiosk->stage.raybox);
}

static struct script_setup *borrow_for_pin(struct kiosk *kiosk, enum command_pin pin,
					   struct sender sender)
{
	/* A floating or shorted button shows up here. */
	if (sender.driver == DRIVER_VISITOR)
		kiosk->host.log(LOG_INFO, "%s, from %s", command_pin_names[pin], sender.source);
	return pin == PIN_RESET ? borrow(kiosk, sender) : borrow_view(kiosk, sender);
}

/* Only a new press borrows the screen: not letting go, nor the trembling of a jammed stick. */
static void take_hold(struct kiosk *kiosk, uint32_t control, int target, double strength,
		      struct sender sender)
{
	enum hold_change change =
		holds_set(&kiosk->holds, control, target, strength, sender.source, kiosk->now_ns);

	if (strength == 0 && control)
		chatter_release(&kiosk->chatter, control, kiosk->now_ns);
	if (sender.chatters)
		holds_cancel_one(&kiosk->holds, control);
	else if (change == HOLD_PRESSED && target >= TARGET_PIN)
		borrow_for_pin(kiosk, (enum command_pin)(target - TARGET_PIN), sender);
	else if (change == HOLD_PRESSED)
		borrow_view(kiosk, sender);
	else if (change == HOLD_CHANGED)
		loans_visitor_touches(kiosk, sender.source);
	loans_apply_inputs(kiosk, kiosk->pins.set);
}

static void take_pin(struct kiosk *kiosk, const struct command *command, struct sender sender)
{
	enum command_pin pin = command->pin.pin;
	unsigned bit = 1U << pin;
	struct script_setup *setup = own_setup(kiosk, sender);
	unsigned before = setup ? setup->pins : pins_on(&kiosk->pins);
	bool on = command->pin.toggle ? !(before & bit) : command->pin.on;

	/* However a visitor switches the reset on, it has the clock of a held control. */
	if (sender.driver == DRIVER_VISITOR && (command->control || pin == PIN_RESET)) {
		if (on && !command->control)
			take_hold(kiosk, 0, TARGET_RESET, 0, sender);
		take_hold(kiosk, command->control, TARGET_PIN + (int)pin, on, sender);
		return;
	}
	if (!on && !((kiosk->pins.set | (setup ? setup->pins : 0)) & bit))
		return;
	setup = on ? borrow_for_pin(kiosk, pin, sender) : borrow(kiosk, sender);
	loans_set_pins(kiosk, on ? kiosk->pins.set | bit : kiosk->pins.set & ~bit);
	if (setup)
		setup->pins = on ? setup->pins | bit : setup->pins & ~bit;
	if (setup && pin == PIN_RESET)
		take_reset(kiosk, sender);
}

static bool changes_levels(const double levels[PLAY_LEVELS], const struct play_command *command)
{
	double after[PLAY_LEVELS];
	bool changes = false;

	memcpy(after, levels, sizeof(after));
	play_set_levels(after, command);
	for (int action = 0; action < PLAY_LEVELS; action++)
		changes |= after[action] != levels[action];
	return changes;
}

static void take_play(struct kiosk *kiosk, const struct command *command, struct sender sender)
{
	const struct play_command *play = &command->play;
	struct raybox *chip = &kiosk->stage.raybox;
	bool is_level = (int)play->action < PLAY_LEVELS;
	bool lets_go = play->action == PLAY_STOP || (is_level && play->amount == 0);
	struct script_setup *setup = own_setup(kiosk, sender);

	if (sender.driver == DRIVER_VISITOR && command->control && is_level) {
		take_hold(kiosk, command->control, (int)play->action, play->amount, sender);
		return;
	}
	if (lets_go && !changes_levels(kiosk->play.levels, play) &&
	    !(setup && changes_levels(setup->levels, play)))
		return;
	setup = lets_go ? borrow(kiosk, sender) : borrow_view(kiosk, sender);
	if (setup) {
		play_set_levels(setup->levels, play);
		play_act(&setup->player, chip->rom, play, &setup->registers);
	}

	struct raybox_registers registers = raybox_next_registers(chip);
	play_take(&kiosk->play, chip->rom, play, &registers);
	raybox_write_registers(chip, &registers);
}

static void take_beam(struct kiosk *kiosk, const struct beam_command *command, struct sender sender)
{
	struct beam *beam = &kiosk->stage.beam;
	struct script_setup *setup = own_setup(kiosk, sender);

	if (command->action == BEAM_OFF && !beam->on && !(setup && setup->beam_on))
		return;
	/* A teacher may go on from the shell where the keys left off. */
	setup = loans_is_teaching(kiosk) ? borrow(kiosk, sender) : borrow_picture(kiosk, sender);
	beam_take(beam, command);
	kiosk->beam_owner = sender.driver;
	keep_picture(kiosk, setup);
}

/* A scene that can't be read borrows nothing. */
static int take_scene(struct kiosk *kiosk, const struct scene_name *name, struct sender sender,
		      struct problem *problem)
{
	struct scene scene;
	int error = kiosk->host.load_scene(&kiosk->animations.folders, name, &scene, problem);

	if (error < 0)
		return error;

	struct script_setup *setup = borrow_picture(kiosk, sender);
	stage_set_scene(&kiosk->stage, scene, kiosk->animations.options);
	leave_beam(kiosk, sender);
	kiosk->scene_was_named = sender.driver == DRIVER_SCRIPT;
	keep_picture(kiosk, setup);
	if (sender.driver == DRIVER_SCRIPT)
		kiosk->display_timing = scene.type->chip->timing;
	return 0;
}

/* While the playlist has the screen, this only skips ahead in it. */
static void take_next(struct kiosk *kiosk, struct sender sender)
{
	struct script_setup *setup = NULL;

	if (sender.driver == DRIVER_VISITOR)
		loans_visitor_touches(kiosk, sender.source);
	if (kiosk->script.has_screen)
		setup = borrow_picture(kiosk, sender);
	playlist_next(&kiosk->playlist);
	kiosk->beam_owner = DRIVER_PLAYLIST;
	kiosk->scene_was_named = false;
	keep_picture(kiosk, setup);
	kiosk->host.log(LOG_INFO, "next, from %s: %s", sender.source, kiosk->stage.scene.name.text);
}

/* A visitor can end a script's loan too, unless the script holds the screen. */
static void take_tour(struct kiosk *kiosk, struct sender sender)
{
	if (sender.driver == DRIVER_VISITOR)
		loans_visitor_touches(kiosk, sender.source);
	if (sender.driver == DRIVER_VISITOR && kiosk->script.holds_screen)
		loans_visitor_returns(kiosk);
	else if (kiosk_driver(kiosk) != DRIVER_PLAYLIST)
		loans_go_home(kiosk);
}

/* A teacher may step the beam with one key for as long as the lesson takes. */
static bool is_chatter(struct kiosk *kiosk, const struct command *command, const char *source)
{
	if (!command->press_id || loans_is_teaching(kiosk))
		return false;

	enum chatter_verdict verdict =
		chatter_press(&kiosk->chatter, command, source, kiosk->now_ns);
	if (verdict == CHATTER_BEGINS)
		kiosk->host.log(LOG_WARNING,
				"%s seems to press itself, and is ignored until it rests", source);
	return verdict != CHATTER_NONE;
}

int kiosk_take(struct kiosk *kiosk, const struct command *command, enum command_origin origin,
	       const char *source, struct problem *problem)
{
	struct sender sender = {origin == ORIGIN_SCRIPT ? DRIVER_SCRIPT : DRIVER_VISITOR, source,
				is_chatter(kiosk, command, source)};
	int error = 0;

	/* A hold is still noted, or a change in its strength would pass for a new press. */
	if (sender.chatters && !command->control)
		return 0;
	switch (command->kind) {
	case COMMAND_SPI:
		take_write(kiosk, command->spi, sender);
		break;
	case COMMAND_PIN:
		take_pin(kiosk, command, sender);
		break;
	case COMMAND_PLAY:
		take_play(kiosk, command, sender);
		break;
	case COMMAND_RESET:
		take_reset(kiosk, sender);
		break;
	case COMMAND_BEAM:
		error = beam_check(kiosk->stage.scene.type->chip, &command->beam, problem);
		if (error == 0)
			take_beam(kiosk, &command->beam, sender);
		break;
	case COMMAND_SCENE:
		error = take_scene(kiosk, &command->scene, sender, problem);
		break;
	case COMMAND_NEXT:
		take_next(kiosk, sender);
		break;
	case COMMAND_TOUR:
		take_tour(kiosk, sender);
		break;
	case COMMAND_HOLD:
		if (origin != ORIGIN_SCRIPT)
			return problem_set(problem, -EPERM, "only a script can hold the screen");
		loans_script_writes(kiosk, source);
		kiosk->script.holds_screen = true;
		break;
	case COMMAND_SCREEN:
		kiosk->screen = command->screen;
		if (command->screen == SCREEN_OFF)
			loans_end_visit(kiosk);
		break;
	default:
		return problem_set(problem, -EINVAL,
				   "only the control socket answers that command");
	}
	kiosk->generation += error == 0;
	return error;
}
