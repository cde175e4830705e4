#include "input/controls/touch.h"

#include <math.h>

#include "base/clock.h"

/* A drag is at full strength after this much of the screen's shorter side. */
#define REACH 0.25
#define TAP_SLOP (0.2 * REACH)
#define PLACE_RADIUS (0.1 * REACH)
#define TAP_NS (2 * NS_PER_S)
/*
 * Too weak to move anything. A drag holds at least this until it ends, so a ghost touch that
 * wanders in and out of the dead zone is one long hold, which the kiosk will find jammed.
 */
#define LEAST_STRENGTH 1e-9

enum {
	GHOST_LANDINGS = 20 /* at one place, after which a touch there may well be a ghost */
};

static double shorter_side(const struct screen_geometry *screen)
{
	return int_max(int_min(screen->width, screen->height), 1);
}

static struct place *find_place(struct touch *touch, const struct finger *finger)
{
	double x = finger->start_x, y = finger->start_y;
	struct place *oldest = touch->places;

	for (struct place *place = touch->places; place < touch->places + PLACES_MAX; place++) {
		if (place->number && hypot(place->x - x, place->y - y) <=
					     PLACE_RADIUS * shorter_side(&finger->screen))
			return place;
		if (place->landed_ns < oldest->landed_ns)
			oldest = place;
	}
	*oldest = (struct place){++touch->place_count, .x = x, .y = y};
	return oldest;
}

/* A place is the mean of its landings, so that a ghost's noise doesn't spill into a second one. */
static struct place note_landing(struct touch *touch, const struct finger *finger, uint64_t now_ns)
{
	struct place *place = find_place(touch, finger);

	place->landings++;
	place->landed_ns = now_ns;
	place->x += (finger->start_x - place->x) / (double)place->landings;
	place->y += (finger->start_y - place->y) / (double)place->landings;
	return *place;
}

static bool is_on_placard(const struct screen_geometry *screen, double x, double y)
{
	struct rect placard = screen->placard;

	return x >= placard.x && x < placard.x + placard.width && y >= placard.y &&
	       y < placard.y + placard.height;
}

static void land(struct touch *touch, struct finger *finger, double x, double y, uint64_t now_ns)
{
	const struct controls_host *host = touch->input->host;

	*finger = (struct finger){.down = true, .screen = host->geometry(host->user)};
	finger->start_x = x * finger->screen.width;
	finger->start_y = y * finger->screen.height;
	finger->place = note_landing(touch, finger, now_ns);
	if (is_on_placard(&finger->screen, finger->start_x, finger->start_y))
		finger->tap_until_ns = now_ns + TAP_NS;
}

static void drag(struct touch *touch, unsigned slot, bool vertical, double offset)
{
	struct finger *finger = &touch->fingers[slot];
	double strength = fabs(input_state_deflection(touch->input, offset / REACH));
	int movement = (vertical ? PLAY_FORWARD : PLAY_TURN_LEFT) + (offset > 0);

	finger->dragged[vertical] |= strength > 0;
	if (finger->dragged[vertical])
		input_state_set_at(touch->input, touch->source,
				   CODE_FIRST_FINGER + 2 * slot + vertical,
				   action_of_movement(movement), fmax(strength, LEAST_STRENGTH),
				   finger->place.number);
}

void touch_move(struct touch *touch, unsigned slot, double x, double y, uint64_t now_ns)
{
	struct finger *finger = &touch->fingers[slot];
	const struct screen_geometry *screen = &finger->screen;

	if (!finger->down)
		land(touch, finger, x, y, now_ns);

	double side = shorter_side(screen);
	double right = (x * screen->width - finger->start_x) / side;
	double down = (y * screen->height - finger->start_y) / side;

	/* Undo the picture's turns. The viewer of a flipped monitor sees it upside down. */
	for (int i = screen->quarter_turns + 2 * touch->input->settings->flipped; i > 0; i--) {
		double was_right = right;

		right = down;
		down = -was_right;
	}
	if (hypot(right, down) > TAP_SLOP)
		finger->tap_until_ns = 0;
	if (finger->tap_until_ns != 0)
		return;
	drag(touch, slot, false, right);
	drag(touch, slot, true, down);
}

void touch_lift(struct touch *touch, unsigned slot, uint64_t now_ns)
{
	struct finger *finger = &touch->fingers[slot];

	if (!finger->down)
		return;
	finger->down = false;
	for (unsigned i = 0; i < 2; i++)
		input_state_set(touch->input, touch->source, CODE_FIRST_FINGER + 2 * slot + i, NULL,
				0);
	if (now_ns >= finger->tap_until_ns)
		return;
	/* A whole hand on the placard is one tap, but a ghost must not cost a visitor theirs. */
	for (unsigned i = 0; i < FINGERS_MAX && finger->place.landings < GHOST_LANDINGS; i++)
		touch->fingers[i].tap_until_ns = 0;

	const struct action *tap = keymap_key(&touch->input->keymap, BTN_TOUCH, 0);
	input_state_set_at(touch->input, touch->source, BTN_TOUCH, tap, 1, finger->place.number);
	input_state_set(touch->input, touch->source, BTN_TOUCH, tap, 0);
}

static double fraction_of(const struct libevdev *device, unsigned axis, int value)
{
	double low = libevdev_get_abs_minimum(device, axis);

	return (value - low) / fmax(libevdev_get_abs_maximum(device, axis) - low + 1, 1);
}

static void update_slot(struct touch *touch, const struct libevdev *device, unsigned slot,
			uint64_t now_ns)
{
	struct finger *finger = &touch->fingers[slot];
	int id = libevdev_get_slot_value(device, slot, ABS_MT_TRACKING_ID);
	int x = libevdev_get_slot_value(device, slot, ABS_MT_POSITION_X);
	int y = libevdev_get_slot_value(device, slot, ABS_MT_POSITION_Y);
	bool palm = libevdev_get_slot_value(device, slot, ABS_MT_TOOL_TYPE) == MT_TOOL_PALM;

	if (palm)
		finger->tap_until_ns = 0;
	if (palm || id != finger->tracking_id)
		touch_lift(touch, slot, now_ns);
	if (!palm && id >= 0)
		touch_move(touch, slot, fraction_of(device, ABS_MT_POSITION_X, x),
			   fraction_of(device, ABS_MT_POSITION_Y, y), now_ns);
	finger->tracking_id = id;
}

/* Resistive screens send BTN_TOUCH, and those that pose as a mouse BTN_LEFT. */
static void update_single(struct touch *touch, const struct libevdev *device, uint64_t now_ns)
{
	unsigned x = libevdev_has_event_code(device, EV_ABS, ABS_X) ? ABS_X : ABS_MT_POSITION_X;

	if (libevdev_get_event_value(device, EV_KEY, BTN_TOUCH) ||
	    libevdev_get_event_value(device, EV_KEY, BTN_LEFT))
		touch_move(
			touch, 0,
			fraction_of(device, x, libevdev_get_event_value(device, EV_ABS, x)),
			fraction_of(device, x + 1, libevdev_get_event_value(device, EV_ABS, x + 1)),
			now_ns);
	else
		touch_lift(touch, 0, now_ns);
}

void touch_update(struct touch *touch, const struct libevdev *device, uint64_t now_ns)
{
	int slots = int_min(libevdev_get_num_slots(device), FINGERS_MAX);

	if (slots <= 0)
		update_single(touch, device, now_ns);
	for (int slot = 0; slot < slots; slot++)
		update_slot(touch, device, (unsigned)slot, now_ns);
}
