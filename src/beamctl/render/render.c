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

enum {
	TOUR_PICTURES = 250,
	TOUR_PICTURE_MS = 40,
	BEAM_SECONDS = 30, /* the guided pace goes round a frame within that */
};

static void paint_at(struct renderer *renderer, uint64_t ns, const struct surface *surface)
{
	renderer_seek(renderer, ns);

	struct layout layout = renderer_layout(renderer);
	paint_layout(surface, 0, &layout);
}

/* By default, a GIF has one loop of an animation or the beam, or ten seconds of the tour. */
static uint64_t plan_gif(struct renderer *renderer, uint64_t *apart_ns)
{
	const struct render_request *request = renderer->request;
	const struct chip *chip = request->scene.type->chip;
	int image_ms = TOUR_PICTURE_MS;
	int images = chip->images && !request->script && !request->beam
			     ? chip->images(stage_chip_state(renderer->stage), &image_ms)
			     : 1;
	uint64_t image_ns = (uint64_t)image_ms * NS_PER_MS;

	*apart_ns = request->fps > 0 ? (uint64_t)llround((double)NS_PER_S / request->fps)
				     : u64_max(image_ns, GIF_FRAME_NS_MIN);
	if (request->script) {
		/* The last picture is of the last frame. */
		uint64_t all = (renderer->script.duration_ns -
				kiosk_frame_ns(&renderer->script.kiosk) + *apart_ns - 1) /
				       *apart_ns +
			       1;

		return request->count ? u64_min(all, (uint64_t)request->count) : all;
	}
	if (request->count)
		return (uint64_t)request->count;
	if (request->beam)
		return beam_advances_in_frame(&renderer->stage->beam, *apart_ns,
					      (BEAM_SECONDS * NS_PER_S + *apart_ns - 1) /
						      *apart_ns);
	return request->tour ? TOUR_PICTURES
			     : ((uint64_t)images * image_ns + *apart_ns - 1) / *apart_ns;
}

static int write_gif(struct renderer *renderer, const struct surface *surface,
		     struct problem *problem)
{
	struct gif_file *gif = NULL;
	struct progress progress;
	uint64_t apart_ns;

	progress_start(&progress, plan_gif(renderer, &apart_ns), "pictures");
	int error = gif_file_open(renderer->request->path, surface->width, surface->height, &gif,
				  problem);
	for (uint64_t done = 0; done < progress.total && error == 0; done++) {
		paint_at(renderer, done * apart_ns, surface);
		error = gif_file_add(gif, surface, apart_ns, problem);
		if (error == 0)
			error = progress_update(&progress, done + 1, problem);
	}
	if (error == 0)
		error = gif_file_commit(gif, problem);
	gif_file_destroy(gif);
	progress_end(&progress, error == 0);
	return error;
}

static int write_still(struct renderer *renderer, const struct surface *surface,
		       struct problem *problem)
{
	const struct render_request *request = renderer->request;
	struct progress progress;

	paint_at(renderer, renderer->script.duration_ns, surface);
	progress_start(&progress, 1, "pictures");
	int error = still_file_write(
		request->path, surface,
		request->is_exhibit ? ORDER_BBGGRR : stage_colour_order(renderer->stage), problem);
	progress_end(&progress, error == 0);
	return error;
}

static int write_pictures(struct renderer *renderer, struct problem *problem)
{
	struct point size = renderer->request->size;
	struct surface surface = {malloc((size_t)size.x * (size_t)size.y), (size_t)size.x, size.x,
				  size.y, PIXEL_COLOUR};

	if (!surface.pixels)
		return problem_set(problem, -ENOMEM, "out of memory; try a smaller size");

	int error = renderer->request->type == FILE_GIF ? write_gif(renderer, &surface, problem)
							: write_still(renderer, &surface, problem);
	free(surface.pixels);
	return error;
}

int render_main(int argc, char **argv)
{
	static struct renderer renderer;
	struct render_request request;
	struct problem problem;
	int status = render_request_parse(argc, argv, &request);

	if (status != CLI_RUN)
		return status;

	int error = renderer_open(&renderer, &request, &problem);
	if (error == 0)
		error = (request.type == FILE_VCD ? waveform_write : write_pictures)(&renderer,
										     &problem);
	renderer_close(&renderer);
	return error < 0 ? cli_fail(EXIT_FAILURE, &problem) : EXIT_SUCCESS;
}
