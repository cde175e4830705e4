#include "video/painter.h"

#include <assert.h>

#include "base/util.h"
#include "video/transform.h"

int orientation_turns(struct orientation orientation, const struct picture *picture)
{
	return (orientation.quarter_turns +
		(orientation.upright && picture->type->sideways ? 3 : 0)) %
	       4;
}

struct rect orientation_fit(struct orientation orientation, const struct picture *picture,
			    int width, int height)
{
	bool portrait = orientation_turns(orientation, picture) % 2;
	int across = portrait ? VGA_HEIGHT : VGA_WIDTH, down = portrait ? VGA_WIDTH : VGA_HEIGHT;
	int fitted_width = int_clamp((height * across + down / 2) / down, 1, width);
	int fitted_height = int_clamp((width * down + across / 2) / across, 1, height);

	return (struct rect){(width - fitted_width) / 2, (height - fitted_height) / 2, fitted_width,
			     fitted_height};
}

static struct transform transform_for(const struct surface *surface, struct orientation orientation,
				      const struct picture *picture)
{
	assert(surface->width > 0 && surface->width <= SURFACE_SIDE_MAX);
	assert(surface->height > 0 && surface->height <= SURFACE_SIDE_MAX);
	return (struct transform){
		VGA_RECT,
		orientation_turns(orientation, picture),
		orientation_fit(orientation, picture, surface->width, surface->height),
	};
}

static struct rect damage(const struct surface *surface, struct transform transform,
			  const struct picture *before, const struct picture *after)
{
	if (!before)
		return (struct rect){0, 0, surface->width, surface->height};

	return transform_rect(transform, picture_change(before, after));
}

static void draw(const struct surface *surface, struct orientation orientation,
		 const struct picture *before, const struct picture *after)
{
	struct transform transform = transform_for(surface, orientation, after);
	struct rect area = transform.area;
	int right = area.x + area.width, bottom = area.y + area.height;

	if (before) {
		transform_update(transform, before, after, surface);
		return;
	}
	surface_fill(surface, (struct rect){0, 0, surface->width, area.y}, 0);
	surface_fill(surface, (struct rect){0, area.y, area.x, area.height}, 0);
	transform_draw(transform, after, surface, area);
	surface_fill(surface, (struct rect){right, area.y, surface->width - right, area.height}, 0);
	surface_fill(surface, (struct rect){0, bottom, surface->width, surface->height - bottom},
		     0);
}

void paint(const struct surface *surface, struct orientation orientation,
	   const struct picture *picture)
{
	draw(surface, orientation, NULL, picture);
}

void paint_canvas(struct canvas *canvas, const struct picture *picture)
{
	struct surface surface = canvas_surface(canvas);

	paint(&surface, (struct orientation){0}, picture);
}

/* Gives what the buffer holds, if `picture` can be drawn as a change to it. */
static bool find_held(const struct painter *painter, struct orientation orientation,
		      const struct picture *picture, struct picture *held)
{
	*held = (struct picture){painter->type, &painter->frame, painter->generation};
	return painter->painted && painter->type == picture->type &&
	       painter->turns == orientation_turns(orientation, picture);
}

struct rect painter_damage(const struct painter *painter, struct orientation orientation,
			   const struct picture *picture)
{
	struct picture held;

	return damage(&painter->surface, transform_for(&painter->surface, orientation, picture),
		      find_held(painter, orientation, picture, &held) ? &held : NULL, picture);
}

void painter_draw(struct painter *painter, struct orientation orientation,
		  const struct picture *picture)
{
	struct picture held;

	draw(&painter->surface, orientation,
	     find_held(painter, orientation, picture, &held) ? &held : NULL, picture);
	painter->painted = true;
	painter->type = picture->type;
	painter->generation = picture->generation;
	painter->turns = orientation_turns(orientation, picture);
	memcpy(&painter->frame, picture->frame, picture->type->size);
}
