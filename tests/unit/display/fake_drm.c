/* The stand-in's buffers and commits. It refuses what the kernel would. */
#include <drm_fourcc.h>
#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <xf86drm.h>

#include "base/util.h"
#include "fake_drm_objects.h"
#include "unit.h"

enum {
	SLOTS = 8
};

struct fake_drm fake;

/* A buffer's handle, framebuffer and mapping offset are all its index. Index 0 is never used. */
static struct dumb {
	struct surface surface;
	bool has_framebuffer;
} dumbs[SLOTS];

static struct blob {
	bool used;
	union {
		drmModeModeInfo mode;
		struct drm_mode_rect clip;
	};
} blobs[SLOTS];

static int event_fd;

void fake_drm_reset(void)
{
	fake = (struct fake_drm){0};
	for (int i = 0; i < FAKE_PIPES; i++) {
		fake.pipes[i].connection = i == 0 ? DRM_MODE_CONNECTED : DRM_MODE_DISCONNECTED;
		fake.pipes[i].values[FAKE_TYPE] = DRM_PLANE_TYPE_PRIMARY;
		fake.pipes[i].values[FAKE_ROTATION] = DRM_MODE_ROTATE_0;
	}
}

int fake_drm_objects_alive(void)
{
	int count = 0;

	for (int i = 0; i < SLOTS; i++)
		count += (dumbs[i].surface.width != 0) + dumbs[i].has_framebuffer + blobs[i].used;
	return count;
}

struct surface fake_drm_on_screen(int pipe)
{
	const uint64_t *values = fake.pipes[pipe].values;
	struct surface surface = dumbs[values[FAKE_FB_ID]].surface;

	assert_true(values[FAKE_ACTIVE] && values[FAKE_FB_ID]);
	surface.width = (int)(values[FAKE_SRC_W] >> 16);
	surface.height = (int)(values[FAKE_SRC_H] >> 16);
	return surface;
}

int drmModeCreateDumbBuffer(int fd, uint32_t width, uint32_t height, uint32_t bpp, uint32_t flags,
			    uint32_t *handle, uint32_t *pitch, uint64_t *size)
{
	for (*handle = 1; dumbs[*handle].surface.width; ++*handle)
		assert_true(*handle + 1 < SLOTS);
	*pitch = width * bpp / 8 + fake.padding;
	*size = (uint64_t)*pitch * height;
	dumbs[*handle].surface = (struct surface){NULL, *pitch, (int)width, (int)height,
						  bpp == 16 ? PIXEL_RGB565 : PIXEL_XRGB8888};
	return 0;
}

int drmModeDestroyDumbBuffer(int fd, uint32_t handle)
{
	dumbs[handle].surface.width = 0;
	return 0;
}

int drmModeMapDumbBuffer(int fd, uint32_t handle, uint64_t *offset)
{
	*offset = handle;
	return 0;
}

/* The linker sends mmap() here. */
void *__real_mmap64(void *address, size_t size, int protection, int flags, int fd, off_t offset);
void *__wrap_mmap64(void *address, size_t size, int protection, int flags, int fd, off_t offset);

void *__wrap_mmap64(void *address, size_t size, int protection, int flags, int fd, off_t offset)
{
	char *pixels = __real_mmap64(NULL, size, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	struct surface *surface = &dumbs[offset].surface;

	for (size_t end = surface->pitch; fake.padding && end <= size; end += surface->pitch)
		memset(pixels + end - fake.padding, FAKE_PADDING_BYTE, fake.padding);
	return surface->pixels = pixels;
}

int drmModeAddFB2(int fd, uint32_t width, uint32_t height, uint32_t pixel_format,
		  const uint32_t bo_handles[4], const uint32_t pitches[4],
		  const uint32_t offsets[4], uint32_t *buf_id, uint32_t flags)
{
	struct dumb *dumb = &dumbs[bo_handles[0]];

	assert_int_equal(pitches[0], dumb->surface.pitch);
	assert_int_equal(pixel_format, dumb->surface.format == PIXEL_RGB565 ? DRM_FORMAT_RGB565
									    : DRM_FORMAT_XRGB8888);
	if (fake.no_xrgb && pixel_format == DRM_FORMAT_XRGB8888)
		return -EINVAL;
	dumb->has_framebuffer = true;
	*buf_id = bo_handles[0];
	return 0;
}

/* Removing the framebuffer that is on screen switches the screen off. */
int drmModeRmFB(int fd, uint32_t id)
{
	dumbs[id].has_framebuffer = false;
	for (int i = 0; i < FAKE_PIPES; i++)
		if (fake.pipes[i].values[FAKE_FB_ID] == id)
			fake.pipes[i].values[FAKE_FB_ID] = fake.pipes[i].values[FAKE_ACTIVE] = 0;
	return 0;
}

int drmModeCreatePropertyBlob(int fd, const void *data, size_t size, uint32_t *id)
{
	for (*id = 1; blobs[*id].used; ++*id)
		assert_true(*id + 1 < SLOTS);
	blobs[*id].used = true;
	memcpy(&blobs[*id].mode, data, size);
	return 0;
}

int drmModeDestroyPropertyBlob(int fd, uint32_t id)
{
	blobs[id].used = false;
	return 0;
}

void fake_drm_send_event(uintptr_t flip_id)
{
	assert_int_equal(write(event_fd, &flip_id, sizeof(flip_id)), sizeof(flip_id));
}

int drmHandleEvent(int fd, drmEventContextPtr evctx)
{
	uintptr_t flip_id;

	if (read(fd, &flip_id, sizeof(flip_id)) < 0)
		return -1;
	evctx->page_flip_handler(fd, 0, FAKE_VBLANK_NS / 1000000000,
				 FAKE_VBLANK_NS % 1000000000 / 1000, (void *)flip_id);
	return 0;
}

static int start_flip(int fd, const struct fake_pipe *pipe, uintptr_t flip_id)
{
	if (!pipe->values[FAKE_ACTIVE])
		return -EINVAL;
	if (fake.flips_to_refuse > 0 && fake.flips_to_refuse--)
		return -EBUSY;
	fake.flips++;
	event_fd = fd;
	if (fake.events_to_lose > 0 && fake.events_to_lose--)
		fake.lost_flip_id = flip_id;
	else
		fake_drm_send_event(flip_id);
	return 0;
}

static bool is_possible(const struct fake_pipe *pipe)
{
	const uint64_t *values = pipe->values;
	const struct surface *buffer = &dumbs[values[FAKE_FB_ID]].surface;
	uint64_t width = values[FAKE_SRC_W] >> 16, height = values[FAKE_SRC_H] >> 16;
	bool scales = width != values[FAKE_CRTC_W] || height != values[FAKE_CRTC_H];

	if (!values[FAKE_ACTIVE])
		return true;
	return !fake.refuses_everything && pipe->mode.clock != fake.refused_clock &&
	       dumbs[values[FAKE_FB_ID]].has_framebuffer && width <= (uint64_t)buffer->width &&
	       height <= (uint64_t)buffer->height && !(scales && fake.refuses_scaling);
}

struct _drmModeAtomicReq {
	struct fake_pipe pipes[FAKE_PIPES]; /* as they would be after the commit */
	struct fake_pipe *target;           /* the one whose plane is given a framebuffer */
};

drmModeAtomicReqPtr drmModeAtomicAlloc(void)
{
	drmModeAtomicReq *req = test_malloc(sizeof(*req));

	assert_false(fake.no_atomic);
	*req = (drmModeAtomicReq){{fake.pipes[0], fake.pipes[1]}, req->pipes};
	return req;
}

void drmModeAtomicFree(drmModeAtomicReqPtr req)
{
	test_free(req);
}

int drmModeAtomicAddProperty(drmModeAtomicReqPtr req, uint32_t object_id, uint32_t property_id,
			     uint64_t value)
{
	struct fake_pipe *pipe = &req->pipes[object_id % 100];

	assert_true(fake_has_property(object_id, property_id));
	pipe->values[property_id] = value;
	if (property_id == FAKE_MODE_ID)
		pipe->mode = blobs[value].mode;
	if (property_id == FAKE_FB_ID && value)
		req->target = pipe;
	return 0;
}

int drmModeAtomicCommit(int fd, drmModeAtomicReqPtr req, uint32_t flags, void *user_data)
{
	struct fake_pipe *next = req->pipes, *target = req->target;
	struct drm_mode_rect clip = blobs[target->values[FAKE_DAMAGE_CLIPS]].clip;
	int error = is_possible(&next[0]) && is_possible(&next[1]) ? 0 : -EINVAL;

	if (error == 0 && flags & DRM_MODE_PAGE_FLIP_EVENT)
		error = start_flip(fd, target, (uintptr_t)user_data);
	if (error < 0 || flags & DRM_MODE_ATOMIC_TEST_ONLY)
		return error;
	fake.mode_sets += (flags & DRM_MODE_ATOMIC_ALLOW_MODESET) != 0;
	fake.damage = (struct rect){clip.x1, clip.y1, clip.x2 - clip.x1, clip.y2 - clip.y1};
	target->values[FAKE_DAMAGE_CLIPS] = 0;
	target->values[FAKE_DPMS] = DRM_MODE_DPMS_ON;
	memcpy(fake.pipes, next, sizeof(fake.pipes));
	return 0;
}

int drmModeSetCrtc(int fd, uint32_t crtc, uint32_t buffer, uint32_t x, uint32_t y,
		   uint32_t *connectors, int count, drmModeModeInfoPtr mode)
{
	struct fake_pipe next = fake.pipes[crtc - FIRST_CRTC];

	next.mode = *mode;
	next.values[FAKE_ACTIVE] = 1;
	next.values[FAKE_FB_ID] = buffer;
	next.values[FAKE_SRC_W] = (next.values[FAKE_CRTC_W] = mode->hdisplay) << 16;
	next.values[FAKE_SRC_H] = (next.values[FAKE_CRTC_H] = mode->vdisplay) << 16;
	if (!is_possible(&next))
		return -EINVAL;
	fake.pipes[crtc - FIRST_CRTC] = next;
	fake.mode_sets++;
	return 0;
}

int drmModePageFlip(int fd, uint32_t crtc_id, uint32_t fb_id, uint32_t flags, void *user_data)
{
	struct fake_pipe *pipe = &fake.pipes[crtc_id - FIRST_CRTC];
	int error = fake.no_page_flip ? -EINVAL : start_flip(fd, pipe, (uintptr_t)user_data);

	if (error == 0)
		pipe->values[FAKE_FB_ID] = fb_id;
	return error;
}

int drmModeDirtyFB(int fd, uint32_t buffer, drmModeClipPtr clips, uint32_t num_clips)
{
	assert_int_equal(buffer, fake.pipes[0].values[FAKE_FB_ID]);
	fake.flushes++;
	fake.damage =
		(struct rect){clips->x1, clips->y1, clips->x2 - clips->x1, clips->y2 - clips->y1};
	return 0;
}

int drmModeConnectorSetProperty(int fd, uint32_t connector_id, uint32_t property_id, uint64_t value)
{
	uint64_t *values = fake.pipes[connector_id - FIRST_CONNECTOR].values;

	assert_int_equal(property_id, FAKE_DPMS);
	fake.switch_offs += values[FAKE_ACTIVE] && value == DRM_MODE_DPMS_OFF;
	values[FAKE_DPMS] = value;
	values[FAKE_ACTIVE] = value == DRM_MODE_DPMS_ON;
	return 0;
}
