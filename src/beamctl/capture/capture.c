#include "beamctl/capture/capture.h"

#include <errno.h>
#include <string.h>

#include "scene/scene.h"

static const struct chip *chip_with_mode(const struct mode *mode)
{
	const struct scene_type *type;

	for (size_t i = 0; (type = scene_type_at(i)); i++)
		if (memcmp(type->chip->timing, &mode->timing, sizeof(mode->timing)) == 0)
			return type->chip;
	return NULL;
}

/* The colours aside, which may be a bus of any name. */
static bool has_pin_names(const struct reader *reader, const struct chip *chip)
{
	for (int pin = COLOUR_WIRES; pin < chip->output_count; pin++) {
		int i = 0;

		while (i < reader->signal_count &&
		       !strcasestr(reader->signals[i].name, chip->pins[pin].name))
			i++;
		if (i == reader->signal_count)
			return false;
	}
	return true;
}

/* That a file is cut short comes first, as it is likely to be why anything else is missing. */
static int with_cause(const struct reader *reader, int error, struct problem *problem)
{
	if (error >= 0 || !*reader->cut_short.text)
		return error;
	return problem_set(problem, -ENODATA, "it is cut short (%s); %s", reader->cut_short.text,
			   problem->text);
}

int capture_open(struct capture *capture, const char *path, const char *pins,
		 const struct chip *chip, struct problem *problem)
{
	struct reader *reader = &capture->reader;
	struct wiring *wiring = &capture->wiring;
	int error = reader_open(reader, path, problem);

	if (error == 0 && reader->signal_count == 0)
		error = problem_set(problem, -ENODATA, "it has no logic signals");
	if (error < 0 || (error = wiring_from_names(wiring, reader, pins, problem)) < 0)
		return error;
	if ((error = survey_take(&capture->survey, reader, wiring, problem)) < 0)
		return with_cause(reader, error, problem);

	capture->chip = chip ? chip : chip_with_mode(capture->survey.syncs.mode);
	if (!chip && capture->chip &&
	    (wiring->order == ORDER_AS_CHIP || has_pin_names(reader, capture->chip)))
		chip = capture->chip;
	wiring_set_order(wiring, chip ? chip->colour_order : ORDER_RRGGBB);
	capture->order_is_assumed = !chip && wiring->order != ORDER_KNOWN;
	monitor_init(&capture->monitor, &capture->survey.syncs, chip ? chip->sync_delay : 0);
	return 0;
}

void capture_close(struct capture *capture)
{
	survey_finish(&capture->survey);
	reader_close(&capture->reader);
}

static int take_change(struct capture *capture, struct change change, struct problem *problem)
{
	if (capture->tracker) {
		unsigned inputs =
			wiring_levels(&capture->wiring, change.levels, VIDEO_WIRES, WIRES);

		if (inputs != capture->inputs || !capture->started)
			view_tracker_take(capture->tracker, change.time, inputs);
		capture->inputs = inputs;
	}
	if (!capture->started)
		capture->start = change.time;
	capture->started = true;
	capture->end = change.time;
	return monitor_take(&capture->monitor, change.time,
			    wiring_levels(&capture->wiring, change.levels, WIRE_RED0, VIDEO_WIRES),
			    problem);
}

int capture_next_frame(struct capture *capture, struct problem *problem)
{
	int result = 0;

	while (result == 0 && !capture->ended) {
		if (capture->next < capture->count) {
			result = take_change(capture, capture->changes[capture->next++], problem);
			continue;
		}
		capture->next = 0;
		capture->count =
			survey_read(&capture->survey, capture->changes, CAPTURE_BATCH, problem);
		capture->ended = capture->count <= 0;
		if (capture->count < 0)
			return capture->count;
		if (capture->ended)
			result = monitor_end(&capture->monitor, capture->end, problem);
	}
	return with_cause(&capture->reader, result, problem);
}
