#include <errno.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/log.h"
#include "daemon.h"
#include "video/files/still_file.h"

static int fail(int status, const struct problem *problem)
{
	log_error("%s", problem->text);
	return status;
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
	int error = kiosk_init(&kiosk, (struct kiosk_host){scene_load, log_message}, &config->kiosk,
			       &config->animations, options->scene.text[0] ? &options->scene : NULL,
			       seed, &problem);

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

		if (scene_load(config->animations.folder, name, &scene, &problem) < 0) {
			log_warning("the playlist will skip %s: %s", name->text, problem.text);
			good = false;
		}
		scene_unload(&scene);
	}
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
