#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"
#include "beamctl/render/progress.h"
#include "beamctl/render/waveform.h"
#include "beamctl/tools.h"
#include "video/files/gif_file.h"
#include "video/files/still_file.h"
#include "video/painter.h"

#define TOUR_APART_NS (40 * NS_PER_MS)

enum {
	TOUR_PICTURES = 250
};

static struct surface plan_surface(const struct render_request *request)
{
	/* In whole fours by threes, so that the picture fills it and leaves no black edge. */
	int unit = (int)lround(request->scale * VGA_WIDTH / 4);
	int width = (request->upright ? 3 : 4) * unit, height = (request->upright ? 4 : 3) * unit;

	return (struct surface){NULL, (size_t)width, width, height, PIXEL_COLOUR};
}

static void paint_frame(const struct film *film, const struct surface *surface)
{
	struct picture picture;

	film_picture(film, &picture);
	paint(surface, (struct orientation){.upright = film->request->upright}, &picture);
}

static uint64_t apart_ns(const struct film *film)
{
	uint64_t image_ns = (uint64_t)film->rom->image_ms * NS_PER_MS;

	if (film->request->apart_ns)
		return film->request->apart_ns;
	if (scene_shows_maze(&film->request->scene))
		return TOUR_APART_NS;
	return u64_max(image_ns, GIF_FRAME_NS_MIN);
}

static uint64_t picture_count(const struct film *film)
{
	uint64_t loop_ns =
		(uint64_t)film->rom->image_count * (uint64_t)film->rom->image_ms * NS_PER_MS;

	if (film->request->count)
		return (uint64_t)film->request->count;
	if (scene_shows_maze(&film->request->scene))
		return film->request->tour ? TOUR_PICTURES : 1;
	return (loop_ns + apart_ns(film) - 1) / apart_ns(film);
}

static int write_gif(struct film *film, const struct surface *surface, struct problem *problem)
{
	struct gif_file *gif = NULL;
	struct progress progress;

	progress_start(&progress, picture_count(film), "pictures");
	int error =
		gif_file_open(film->request->path, surface->width, surface->height, &gif, problem);
	for (uint64_t done = 0; done < progress.total && error == 0; done++) {
		film_seek_ns(film, done * apart_ns(film));
		paint_frame(film, surface);
		error = gif_file_add(gif, surface, apart_ns(film), problem);
		if (error == 0)
			error = progress_update(&progress, done + 1, problem);
	}
	if (error == 0)
		error = gif_file_commit(gif, problem);
	gif_file_destroy(gif);
	progress_end(&progress, error == 0);
	return error;
}

static int write_still(const struct film *film, const struct surface *surface,
		       struct problem *problem)
{
	const struct render_request *request = film->request;
	struct progress progress;

	paint_frame(film, surface);
	progress_start(&progress, 1, "pictures");
	int error = still_file_write(request->path, surface,
				     !scene_shows_maze(&request->scene) && !request->shows_beam,
				     problem);
	progress_end(&progress, error == 0);
	return error;
}

static int write_pictures(struct film *film, struct problem *problem)
{
	struct surface surface = plan_surface(film->request);

	surface.pixels = malloc(surface.pitch * (size_t)surface.height);
	if (!surface.pixels)
		return problem_set(problem, -ENOMEM, "out of memory; try a smaller --scale");

	int error = film->request->type == FILE_GIF ? write_gif(film, &surface, problem)
						    : write_still(film, &surface, problem);
	free(surface.pixels);
	return error;
}

int render_main(int argc, char **argv)
{
	struct render_request request;
	struct problem problem;
	struct film film;

	if (render_request_parse(argc, argv, &request, &problem) < 0)
		return tool_fail(EXIT_USAGE, &problem);
	if (request.wants_help) {
		fputs(render_help, stdout);
		return EXIT_DONE;
	}

	int error = film_open(&film, &request, &problem);
	if (error < 0)
		return tool_fail(error == -ENOENT ? EXIT_USAGE : EXIT_FAILED, &problem);
	error = (request.type == FILE_VCD ? waveform_write : write_pictures)(&film, &problem);
	film_close(&film);
	return error < 0 ? tool_fail(EXIT_FAILED, &problem) : EXIT_DONE;
}
