#include <errno.h>
#include <stdlib.h>
#include <systemd/sd-journal.h>

#include "base/clock.h"
#include "base/event.h"
#include "base/log.h"
#include "captions_check.h"
#include "daemon.h"
#include "video/files/still_file.h"

static int fail(int status, const struct problem *problem)
{
	log_error("%s", problem->text);
	return status;
}

/* Where the log is the journal, this is one structured entry, so that visits can be counted. */
static void log_visit(double seconds, const char *source, const char *scene)
{
	struct problem message;

	problem_set(&message, 0, "a visit of %.0f s has ended; it began with %s", seconds, source);
	if (!log_is_journal() ||
	    sd_journal_send("MESSAGE=%s", message.text,
			    "MESSAGE_ID=5b1f0c6e9a7d4c28b3e1f7a04d6c92e5", "PRIORITY=%d", LOG_INFO,
			    "BEAMD_EVENT=visit", "BEAMD_SECONDS=%.1f", seconds, "BEAMD_SOURCE=%s",
			    source, "BEAMD_SCENE=%s", scene, NULL) < 0)
		log_info("%s", message.text);
}

static int save_last_frame(struct stage *stage, const char *path, struct problem *problem)
{
	struct surface surface = canvas_surface(stage_screenshot(stage));

	return still_file_write(path, &surface, stage_colour_order(stage), problem);
}

/* Both return the exit status. */
static int run(const struct options *options, struct config *config)
{
	static struct kiosk kiosk;
	/* So that an exhibit does not open with the same walk every morning. */
	uint64_t seed = (uint64_t)time(NULL) ^ clock_now_ns();
	struct problem problem;
	int error = kiosk_init(
		&kiosk, (struct kiosk_host){scene_search, log_message, event_post, log_visit},
		&config->kiosk, &config->animations,
		options->scene.text[0] ? &options->scene : NULL, seed, &problem);

	if (error < 0)
		return fail(error == -ENOENT ? EXIT_USAGE : EXIT_FAILURE, &problem);
	error = daemon_run(options, config, &kiosk, &problem);
	if (error == 0 && options->save_png)
		error = save_last_frame(&kiosk.stage, options->save_png, &problem);
	kiosk_finish(&kiosk);
	return error < 0 ? fail(EXIT_FAILURE, &problem) : EXIT_SUCCESS;
}

static int check(const struct config *config)
{
	bool good = true;

	for (int at = 0; at < config->kiosk.playlist_length; at++) {
		const struct scene_name *name = &config->kiosk.playlist[at].scene;
		struct scene scene = {0};
		struct problem problem;

		if (scene_search(&config->animations.folders, name, &scene, &problem) < 0) {
			log_warning("the playlist will skip %s: %s", name->text, problem.text);
			good = false;
		}
		scene_unload(&scene);
	}
	if (captions_check(config) > 0)
		return EXIT_FAILURE;
	log_info("the configuration is %s", good ? "good" : "good otherwise");
	return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
	static struct options options;
	static struct config config;
	struct problem problem;
	int status = options_parse(&options, argc, argv);

	if (status != CLI_RUN)
		return status;
	if (config_load(&config, &options.config, &problem) < 0)
		return fail(EXIT_FAILURE, &problem);
	return options.check_config ? check(&config) : run(&options, &config);
}
