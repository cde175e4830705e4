#include <errno.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/log.h"
#include "daemon.h"
#include "video/files/still_file.h"

enum {
	EXIT_WRONG_USAGE = 2
};

static int save_last_frame(struct daemon *daemon, struct problem *problem)
{
	bool is_nyancat;
	struct canvas *canvas = stage_screenshot(&daemon->kiosk.stage, &is_nyancat);
	struct surface surface = canvas_surface(canvas);

	return still_file_write(daemon->options->save_png, &surface, is_nyancat, problem);
}

static int fail(int status, const struct problem *problem)
{
	log_error("%s", problem->text);
	return status;
}

/* Returns the exit status. */
static int run(struct daemon *daemon)
{
	const struct options *options = daemon->options;
	/* So that an exhibit does not open with the same walk every morning. */
	uint64_t seed = (uint64_t)time(NULL) ^ clock_now_ns();
	struct problem problem;
	int error = kiosk_init(&daemon->kiosk, &daemon->config,
			       options->has_scene ? &options->scene : NULL, seed, &problem);

	if (error < 0)
		return fail(error == -ENOENT ? EXIT_WRONG_USAGE : EXIT_FAILURE, &problem);
	error = daemon_run(daemon, &problem);
	if (error == 0 && options->save_png)
		error = save_last_frame(daemon, &problem);
	kiosk_finish(&daemon->kiosk);
	return error < 0 ? fail(EXIT_FAILURE, &problem) : EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
	static struct options options;
	static struct daemon daemon;
	struct problem problem;
	enum options_result parsed = options_parse(&options, argc, argv);

	if (parsed != OPTIONS_RUN)
		return parsed == OPTIONS_ANSWERED ? EXIT_SUCCESS : EXIT_WRONG_USAGE;
	daemon.options = &options;
	if (config_load(&daemon.config, &options.config, &problem) < 0)
		return fail(EXIT_FAILURE, &problem);
	if (!options.check_config)
		return run(&daemon);
	log_info("the configuration is %s",
		 playlist_check(&daemon.config) ? "good" : "good otherwise");
	return EXIT_SUCCESS;
}
