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

/* Settles what depends on which chip it is, if anything says so. Returns its syncs' delay. */
static int recognise_chip(struct capture *capture, const struct mode *mode)
{
	struct wiring *wiring = &capture->wiring;
	const char *hsync = reader_signal_of(&capture->reader, wiring->channel[WIRE_HSYNC])->name;
	const struct chip *expected = capture->chip;
	const struct chip *chip = capture->chip = expected ? expected : chip_with_mode(mode);
	bool is_chip = chip && (expected || wiring->red_end == RED_AS_CHIP ||
				strcasestr(hsync, chip->pins[WIRE_HSYNC].name));
	bool is_red_lowest =
		is_chip && chip->colour_order == ORDER_BBGGRR && wiring->red_end != RED_HIGHEST;

	if (wiring->red_end != RED_KNOWN)
		capture->assumed_order = is_red_lowest ? "BBGGRR" : "RRGGBB";
	for (int bit = 0; bit < 2 && wiring->red_end != RED_KNOWN && !is_red_lowest; bit++) {
		int red = wiring->channel[WIRE_RED0 + bit];

		wiring->channel[WIRE_RED0 + bit] = wiring->channel[WIRE_BLUE0 + bit];
		wiring->channel[WIRE_BLUE0 + bit] = red;
	}
	return is_chip ? chip->sync_delay : 0;
}

static int show_change(struct capture *capture, struct change change)
{
	const struct wiring *wiring = &capture->wiring;

	if (capture->tracker)
		view_tracker_take(capture->tracker, change);
	return monitor_take(&capture->monitor, change.time,
			    wiring_levels(wiring, change.levels, WIRE_RED0, VIDEO_WIRES),
			    capture->reader.problem);
}

static int fail_temporary_file(const struct capture *capture)
{
	return problem_set(capture->reader.problem, -EIO, "cannot keep its start in /tmp: %s",
			   strerror(errno));
}

static int end_survey(struct capture *capture)
{
	FILE *file = capture->first_changes;
	struct change change;
	struct syncs syncs;
	int error = survey_conclude(&capture->survey, &syncs);

	if (error < 0)
		return error;
	monitor_init(&capture->monitor, &syncs, recognise_chip(capture, syncs.mode));
	if (fseek(file, 0, SEEK_SET) < 0)
		return fail_temporary_file(capture);
	while (error == 0 && fread_unlocked(&change, sizeof(change), 1, file) == 1)
		error = show_change(capture, change);
	if (ferror(file))
		return fail_temporary_file(capture);
	fclose(file);
	capture->first_changes = NULL;
	return error;
}

static int take_change(void *user, struct change change)
{
	struct capture *capture = user;

	if (!capture->first_changes)
		return show_change(capture, change);
	if (fwrite_unlocked(&change, sizeof(change), 1, capture->first_changes) != 1)
		return fail_temporary_file(capture);
	return survey_add(&capture->survey, change) ? end_survey(capture) : 0;
}

static int select_signals(void *user)
{
	struct capture *capture = user;

	if (capture->reader.signal_count == 0)
		return problem_set(capture->reader.problem, -ENODATA, "it has no logic signals");
	if (!(capture->first_changes = tmpfile()))
		return fail_temporary_file(capture);
	return wiring_from_names(&capture->wiring, &capture->reader, capture->pins);
}

int capture_read(struct capture *capture, const char *path, struct problem *problem)
{
	struct reader *reader = &capture->reader;

	*reader = (struct reader){select_signals, take_change, capture, .problem = problem};
	capture->survey = (struct survey){reader, .wiring = &capture->wiring};

	int error = reader_read(reader, path);
	if (error == 0 && capture->first_changes)
		error = end_survey(capture);
	if (error == 0)
		error = monitor_end(&capture->monitor, reader->last.time, problem);
	/* That a file is cut short comes first, as it is likely to be why anything is missing. */
	if (error < 0 && *reader->cut_short.text)
		return problem_set(problem, -ENODATA, "it is cut short (%s); %s",
				   reader->cut_short.text, problem->text);
	return error;
}

void capture_finish(struct capture *capture)
{
	if (capture->first_changes)
		fclose(capture->first_changes);
	reader_finish(&capture->reader);
}
