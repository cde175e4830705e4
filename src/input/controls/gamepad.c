/*
 * A device's list of axes says little. Cheap pads list sticks that they lack; Z and RZ are triggers
 * on one pad and the right stick on the next; and until a device's first report every axis reads 0,
 * which is often one end of its range. So axes are judged by what they do:
 *
 * - Only an axis that rests in the middle is a stick. Two that lie at the same end are triggers.
 * - The first stick turns, until a second one is pushed. Then it steps aside, as in other games.
 * - Where nothing walks, pedals do, or the second stick.
 */
#include "input/controls/gamepad.h"

#include <math.h>

#include "base/clock.h"

#define NEAR_END 0.8
/* Nobody holds two triggers half way, and still, for this long. */
#define REST_NS NS_PER_S
/* After this long unused, a second stick is forgotten, so one that was a glitch does no harm. */
#define SECOND_STICK_NS (60 * NS_PER_S)
/* A wheel turns much farther than a visitor expects to turn it. */
#define WHEEL_GAIN 3

static bool has_keys(const struct libevdev *device, unsigned first, unsigned last)
{
	for (unsigned code = first; code <= last; code++)
		if (!libevdev_has_event_code(device, EV_KEY, code))
			return false;
	return true;
}

/*
 * For a pad with no driver of its own, Linux hands out codes in order from BTN_SOUTH, so its ninth
 * and tenth buttons, Select and Start, arrive as BTN_TL2 and BTN_TR2. Drivers skip BTN_C and BTN_Z,
 * and pads that arrange their buttons to suit the names fill the range up to BTN_THUMBR.
 */
static unsigned first_numbered_button(const struct libevdev *device)
{
	if (libevdev_has_event_code(device, EV_KEY, BTN_SOUTH))
		return has_keys(device, BTN_SOUTH, BTN_Z) && has_keys(device, BTN_TL, BTN_TR) &&
				       !libevdev_has_event_code(device, EV_KEY, BTN_THUMBR)
			       ? BTN_SOUTH
			       : 0;
	return libevdev_has_event_code(device, EV_KEY, BTN_0) ? BTN_0 : BTN_TRIGGER;
}

/* Nothing that these report shows it. Their USB IDs are from SDL's database of controllers. */
static bool has_vertical_z(const struct libevdev *device)
{
	static const uint32_t ids[] = {0x00791843, 0x00791844, 0x050d0803, 0x05ac3232, 0x06a30109,
				       0x06a3040b, 0x06a3040c, 0x06a3ff0c, 0x07b50315, 0x08100001,
				       0x08100003, 0x0e8f0012, 0x0e8f1006, 0x0f300110, 0x124b4d01,
				       0x1a34f705, 0x22ba1020};
	uint32_t id = (uint32_t)libevdev_get_id_vendor(device) << 16 |
		      (uint32_t)libevdev_get_id_product(device);

	for (size_t i = 0; i < COUNT_OF(ids); i++)
		if (ids[i] == id)
			return true;
	return false;
}

/* Each axis joins the first of these pairs that it can. A Z on its own is a throttle. */
static void find_second_sticks(struct gamepad *pad)
{
	static const unsigned pairs[][2] = {
		{ABS_RX, ABS_RY}, {ABS_RX, ABS_RZ}, {ABS_Z, ABS_RZ},          {ABS_Z, ABS_RX},
		{ABS_RX, ABS_RX}, {ABS_RZ, ABS_RZ}, {ABS_RUDDER, ABS_RUDDER},
	};

	for (size_t i = 0; i < COUNT_OF(pairs); i++) {
		bool swapped = pairs[i][0] == ABS_Z && has_vertical_z(pad->device);
		struct axis *horizontal = &pad->axes[pairs[i][swapped]];
		struct axis *vertical = &pad->axes[pairs[i][!swapped]];

		if (!horizontal->listed || !vertical->listed || horizontal->role || vertical->role)
			continue;
		vertical->role = AXIS_SECOND_VERTICAL;
		vertical->partner = pairs[i][swapped];
		horizontal->role = AXIS_SECOND_HORIZONTAL;
		horizontal->partner = pairs[i][!swapped];
	}
}

static double range_of(const struct gamepad *pad, unsigned code)
{
	return (double)libevdev_get_abs_maximum(pad->device, code) -
	       libevdev_get_abs_minimum(pad->device, code);
}

static enum axis_role role_by_name(const struct gamepad *pad, unsigned code)
{
	/* Some drivers put analogue triggers on the later hats. */
	bool hat = code >= ABS_HAT0X && code <= ABS_HAT3Y &&
		   (code <= ABS_HAT0Y || range_of(pad, code) == 2);

	if (hat)
		return (code - ABS_HAT0X) % 2 ? AXIS_WALKING : AXIS_TURNING;
	if (code == ABS_X || code == ABS_WHEEL)
		return AXIS_STEERING;
	return code == ABS_Y ? AXIS_WALKING : AXIS_UNUSED;
}

static double read_position(const struct gamepad *pad, unsigned code)
{
	const struct input_absinfo *info = libevdev_get_abs_info(pad->device, code);

	return 2 * ((double)info->value - info->minimum) / range_of(pad, code) - 1;
}

/* Which side of the dead zone it is on: -1, 0 or 1. */
static int side_of(const struct gamepad *pad, double position)
{
	double deflection = input_state_deflection(pad->input, position);

	return (deflection > 0) - (deflection < 0);
}

/* A stick's two axes have one range. A wheel is finer than its pedals, which often rest high. */
static bool has_pedals(const struct gamepad *pad)
{
	const struct axis *axes = pad->axes;

	if (!axes[ABS_Y].listed)
		return axes[ABS_X].listed || axes[ABS_WHEEL].listed;
	return axes[ABS_Y].rest != 0 &&
	       (range_of(pad, ABS_X) != range_of(pad, ABS_Y) ||
		(axes[ABS_Y].rest > 0 && (axes[ABS_Z].rest > 0 || axes[ABS_RZ].rest > 0)));
}

/* A wheel's pedal that reads 0 and then jumps to the top was at rest there all the time. */
static void note_first_report(struct gamepad *pad, unsigned code, double before)
{
	struct axis *axis = &pad->axes[code];
	const struct axis *y = &pad->axes[ABS_Y];
	bool may_be_pedal = code == ABS_Y ||
			    ((code == ABS_Z || code == ABS_RZ) && (!y->listed || y->rest != 0));

	if (may_be_pedal && before == -1)
		axis->rest = side_of(pad, axis->position);
	axis->reported = true;
}

static bool looks_like_trigger(const struct axis *axis, const struct axis *partner)
{
	/* A digital stick jumps to its end too, so one axis alone never undoes `is_stick`. */
	bool unproven = partner == axis ? !axis->is_stick : !axis->returned;

	return unproven && axis->role != AXIS_STEERING && fabs(axis->position) > NEAR_END &&
	       partner->position * copysign(1, axis->position) > NEAR_END;
}

/* Some encoders copy X to another axis. */
static bool mirrors_x(const struct gamepad *pad, const struct axis *axis)
{
	const struct axis *x = &pad->axes[ABS_X];

	return x->is_stick && side_of(pad, x->position) == side_of(pad, axis->position);
}

/* `before` has every axis's position before this report. */
static void learn(struct gamepad *pad, unsigned code, const double *before, uint64_t now_ns)
{
	struct axis *axis = &pad->axes[code];
	const struct axis *partner = &pad->axes[axis->partner];
	bool changed = axis->position != before[code];
	bool centred = side_of(pad, axis->position) == 0 && side_of(pad, partner->position) == 0;

	if (axis->centred_since_ns != 0 && now_ns - axis->centred_since_ns >= REST_NS)
		axis->is_stick = true;
	if ((changed || partner->position != before[axis->partner]) &&
	    looks_like_trigger(axis, partner)) {
		axis->may_be_trigger = true;
		axis->is_stick = axis->pushed = false;
		axis->rest = axis->rest ? axis->rest : side_of(pad, axis->position);
	}
	pad->first_stick_walks |= changed && axis->is_stick && axis->role == AXIS_WALKING;
	axis->is_stick |= centred && !axis->may_be_trigger;
	axis->returned |= centred && axis->pushed;
	axis->pushed |= changed && axis->is_stick && side_of(pad, axis->position) != 0 &&
			!mirrors_x(pad, axis);
	if (!centred || axis->centred_since_ns == 0)
		axis->centred_since_ns = centred ? now_ns : 0;
}

static bool has_second_stick(const struct gamepad *pad, bool pushed)
{
	for (const struct axis *axis = pad->axes; axis < pad->axes + GAMEPAD_AXES; axis++)
		if (axis->role == AXIS_SECOND_HORIZONTAL &&
		    (pushed ? axis->pushed : axis->is_stick))
			return true;
	return false;
}

/* Which way a pedal walks, or -1 for any other axis. Of several without a name, the last brakes. */
static int pedal_movement(const struct gamepad *pad, unsigned code)
{
	const struct axis *axes = pad->axes;

	/* Pads with two sticks give these names to their triggers. */
	if (code == ABS_GAS || code == ABS_BRAKE)
		return pad->first_stick_walks || has_second_stick(pad, false) ? -1
		       : code == ABS_GAS                                      ? PLAY_FORWARD
									      : PLAY_BACK;
	if ((code != ABS_Y && code != ABS_Z && code != ABS_RZ) || axes[code].rest == 0 ||
	    !has_pedals(pad))
		return -1;

	unsigned first = axes[ABS_Y].rest ? ABS_Y : axes[ABS_Z].rest ? ABS_Z : ABS_RZ;
	unsigned last = axes[ABS_RZ].rest ? ABS_RZ : ABS_Z;
	return code == last && code != first ? PLAY_BACK : PLAY_FORWARD;
}

/* A pad with a driver of its own has the first stick that it lists. A right Joy-Con lists none. */
static bool second_stick_walks(const struct gamepad *pad)
{
	return !pad->first_stick_walks &&
	       (pad->source->first_numbered_button || !pad->axes[ABS_Y].listed);
}

/* What a stick's axis does at its low end, or -1. At its high end it does the opposite. */
static int stick_movement(const struct gamepad *pad, const struct axis *axis, uint64_t now_ns)
{
	switch (axis->role) {
	case AXIS_STEERING:
		return now_ns < pad->two_sticks_until_ns && has_second_stick(pad, true)
			       ? PLAY_LEFT
			       : PLAY_TURN_LEFT;
	case AXIS_TURNING:
		return PLAY_TURN_LEFT;
	case AXIS_WALKING:
		return PLAY_FORWARD;
	case AXIS_SECOND_HORIZONTAL:
		return axis->pushed ? PLAY_TURN_LEFT : -1;
	case AXIS_SECOND_VERTICAL:
		return second_stick_walks(pad) ? PLAY_FORWARD : -1;
	default:
		return -1;
	}
}

/* From -1 to 1 for a stick, and from 0 to 1 for what rests at an end. */
static double strength_of(const struct gamepad *pad, unsigned code)
{
	const struct axis *axis = &pad->axes[code];
	bool pedal = code == ABS_GAS || code == ABS_BRAKE || pedal_movement(pad, code) >= 0;
	bool wheel = axis->role == AXIS_STEERING && (code == ABS_WHEEL || has_pedals(pad));

	if (axis->is_stick && !pedal)
		return input_state_deflection(pad->input,
					      axis->position * (wheel ? WHEEL_GAIN : 1));
	if (!axis->reported)
		return 0;
	return input_state_deflection(
		pad->input, (axis->rest > 0 ? 1 - axis->position : 1 + axis->position) / 2);
}

static void send_axis(struct gamepad *pad, unsigned code, uint64_t now_ns)
{
	const struct axis *axis = &pad->axes[code];
	double strength = strength_of(pad, code);
	const struct action *action = keymap_axis(&pad->input->keymap, code, strength < 0);
	int pedal = pedal_movement(pad, code);
	int stick = axis->is_stick ? stick_movement(pad, axis, now_ns) : -1;

	if (!action && pedal >= 0)
		action = action_of_movement(pedal);
	else if (!action && stick >= 0)
		action = action_of_movement(stick + (strength > 0));
	input_state_set(pad->input, pad->source, CODE_FIRST_AXIS + code, action,
			action ? fabs(strength) : 0);
}

/* Pushing the second stick starts the time, and stepping aside with the first prolongs it. */
static bool uses_two_sticks(const struct gamepad *pad, unsigned code, double before,
			    uint64_t now_ns)
{
	const struct axis *axis = &pad->axes[code];

	if (side_of(pad, axis->position) == 0 || axis->position == before)
		return false;
	if (axis->role == AXIS_STEERING)
		return now_ns < pad->two_sticks_until_ns;
	return axis->role == AXIS_SECOND_HORIZONTAL && axis->pushed &&
	       side_of(pad, before) != side_of(pad, axis->position) &&
	       !keymap_axis(&pad->input->keymap, code, false);
}

void gamepad_update(struct gamepad *pad, uint64_t now_ns)
{
	unsigned codes[GAMEPAD_AXES], count = 0;
	double before[GAMEPAD_AXES];

	for (unsigned code = 0; code < GAMEPAD_AXES; code++) {
		struct axis *axis = &pad->axes[code];

		before[code] = axis->position;
		if (!axis->listed)
			continue;
		codes[count++] = code;
		axis->position = read_position(pad, code);
		if (!axis->reported && axis->position != before[code])
			note_first_report(pad, code, before[code]);
	}
	for (unsigned i = 0; i < count; i++) {
		learn(pad, codes[i], before, now_ns);
		if (uses_two_sticks(pad, codes[i], before[codes[i]], now_ns))
			pad->two_sticks_until_ns = now_ns + SECOND_STICK_NS;
	}
	for (unsigned i = 0; i < count; i++)
		send_axis(pad, codes[i], now_ns);
}

void gamepad_init(struct gamepad *pad, struct input_state *input, struct input_source *source,
		  const struct libevdev *device, uint64_t now_ns)
{
	double positions[GAMEPAD_AXES] = {0};

	*pad = (struct gamepad){.input = input, .source = source, .device = device};
	source->first_numbered_button = first_numbered_button(device);
	for (unsigned code = 0; code < GAMEPAD_AXES; code++) {
		if (range_of(pad, code) <= 0)
			continue;
		positions[code] = read_position(pad, code);
		pad->axes[code] = (struct axis){.listed = true,
						.role = role_by_name(pad, code),
						.partner = code,
						.position = positions[code],
						.rest = side_of(pad, positions[code])};
	}
	find_second_sticks(pad);
	for (unsigned code = 0; code < GAMEPAD_AXES; code++)
		if (pad->axes[code].listed)
			learn(pad, code, positions, now_ns);
}
