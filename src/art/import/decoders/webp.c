/* WebP, through libwebp, which also puts an animation's frames together. */
#include <webp/demux.h>

#include "art/import/decoders/decoder.h"

enum {
	FORMAT_LOSSY = 1, /* in WebPBitstreamFeatures */
	RIFF_HEADER = 12,
	CHUNK_HEADER = 8, /* the type and the size, as at the file's start */
};

static int damaged(struct problem *problem)
{
	return problem_set(problem, -EINVAL, "damaged WebP: it is cut short, or its data is wrong");
}

/* libwebp refuses a file that is cut short, so make our copy end after its last whole chunk. */
static void keep_whole_chunks(struct picture_file *picture)
{
	uint64_t limit = u64_min(picture->size, read_le32(picture->bytes + 4) + UINT64_C(8));
	uint64_t end = RIFF_HEADER;

	while (end + CHUNK_HEADER <= limit) {
		uint64_t size = read_le32(picture->bytes + end + 4);
		uint64_t next = end + CHUNK_HEADER + size + size % 2;

		if (next > limit)
			break;
		end = next;
	}
	picture->cut_short = end - CHUNK_HEADER != read_le32(picture->bytes + 4);
	write_le32(picture->bytes + 4, (uint32_t)(end - CHUNK_HEADER));
}

static int probe_webp(struct picture_file *picture, struct problem *problem)
{
	WebPChunkIterator exif;

	keep_whole_chunks(picture);

	WebPDemuxer *demuxer = WebPDemux(&(WebPData){picture->bytes, picture->size});
	if (!demuxer)
		return damaged(problem);
	picture->coded_width = (int)WebPDemuxGetI(demuxer, WEBP_FF_CANVAS_WIDTH);
	picture->coded_height = (int)WebPDemuxGetI(demuxer, WEBP_FF_CANVAS_HEIGHT);
	picture->frames = (int)WebPDemuxGetI(demuxer, WEBP_FF_FRAME_COUNT);
	picture->is_animation = WebPDemuxGetI(demuxer, WEBP_FF_FORMAT_FLAGS) & ANIMATION_FLAG;
	if (WebPDemuxGetChunk(demuxer, "EXIF", 1, &exif))
		picture->orientation = exif_orientation(exif.chunk.bytes, exif.chunk.size);
	WebPDemuxReleaseChunkIterator(&exif);
	WebPDemuxDelete(demuxer);
	return 0;
}

static int decode_animation(const struct picture_file *picture, const struct frame_sink *sink,
			    struct problem *problem)
{
	WebPAnimDecoder *webp =
		WebPAnimDecoderNew(&(WebPData){picture->bytes, picture->size}, NULL);
	WebPAnimInfo info;
	bool ok = webp && WebPAnimDecoderGetInfo(webp, &info);
	uint8_t *pixels;

	for (int start_ms = 0, end_ms = 0; ok && WebPAnimDecoderHasMoreFrames(webp);
	     start_ms = end_ms) {
		ok = WebPAnimDecoderGetNext(webp, &pixels, &end_ms);
		if (!ok)
			break;

		struct bitmap frame = bitmap_of((struct rgba *)pixels, (int)info.canvas_width,
						(int)info.canvas_height);
		if (!sink->take(sink->user, &frame, (double)end_ms - start_ms))
			break;
	}
	WebPAnimDecoderDelete(webp);
	return ok ? 0 : damaged(problem);
}

static int decode_webp(const struct picture_file *picture, const struct frame_sink *sink,
		       struct problem *problem)
{
	WebPDecoderConfig config;

	if (picture->is_animation)
		return decode_animation(picture, sink, problem);
	if (!WebPInitDecoderConfig(&config) ||
	    WebPGetFeatures(picture->bytes, picture->size, &config.input) != VP8_STATUS_OK)
		return damaged(problem);

	/* A lossless picture may be pixel art, which needs every pixel. */
	int shrink = config.input.format == FORMAT_LOSSY ? decoder_shrink(picture) : 1;
	config.options.use_scaling = config.options.bypass_filtering = shrink > 1;
	config.options.scaled_width = (picture->coded_width + shrink - 1) / shrink;
	config.options.scaled_height = (picture->coded_height + shrink - 1) / shrink;
	config.output.colorspace = MODE_RGBA;
	if (WebPDecode(picture->bytes, picture->size, &config) != VP8_STATUS_OK)
		return damaged(problem);
	sink_take_still(sink, (struct rgba *)config.output.u.RGBA.rgba, config.output.width,
			config.output.height);
	WebPFreeDecBuffer(&config.output);
	return 0;
}

const struct decoder webp_decoder = {"RIFF????WEBP", 4096, probe_webp, decode_webp};
