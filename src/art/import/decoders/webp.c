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
	WebPBitstreamFeatures features;
	WebPChunkIterator exif;

	keep_whole_chunks(picture);
	if (WebPGetFeatures(picture->bytes, picture->size, &features) != VP8_STATUS_OK)
		return damaged(problem);

	WebPDemuxer *demuxer = WebPDemux(&(WebPData){picture->bytes, picture->size});
	if (!demuxer)
		return damaged(problem);
	picture->width = (int)WebPDemuxGetI(demuxer, WEBP_FF_CANVAS_WIDTH);
	picture->height = (int)WebPDemuxGetI(demuxer, WEBP_FF_CANVAS_HEIGHT);
	picture->frames = (int)WebPDemuxGetI(demuxer, WEBP_FF_FRAME_COUNT);
	picture->is_animation = features.has_animation;
	/* A lossless picture may be pixel art, which needs every pixel. */
	picture->may_shrink = !features.has_animation && features.format == FORMAT_LOSSY;
	if (WebPDemuxGetChunk(demuxer, "EXIF", 1, &exif))
		picture->orientation = exif_orientation(exif.chunk.bytes, exif.chunk.size);
	WebPDemuxReleaseChunkIterator(&exif);
	WebPDemuxDelete(demuxer);
	return 0;
}

static int decode_animation(const struct picture_file *picture, struct decoding *decoding,
			    struct problem *problem)
{
	WebPAnimDecoder *webp =
		WebPAnimDecoderNew(&(WebPData){picture->bytes, picture->size}, NULL);
	uint8_t *pixels;

	for (int start_ms = 0, end_ms;
	     decoding->frames_left > 0 && WebPAnimDecoderGetNext(webp, &pixels, &end_ms);
	     start_ms = end_ms)
		decoder_show(decoding, (struct rgba *)pixels, (double)end_ms - start_ms);
	WebPAnimDecoderDelete(webp);
	return decoding->frames_left > 0 ? damaged(problem) : 0;
}

static int decode_webp(const struct picture_file *picture, struct decoding *decoding,
		       struct problem *problem)
{
	bool shrinks = decoding->width * decoding->height < picture->width * picture->height;
	int pitch = decoding->width * (int)sizeof(struct rgba);
	WebPDecoderConfig config = {
		.output.colorspace = MODE_RGBA,
		.output.is_external_memory = true,
		.output.u.RGBA = {(uint8_t *)decoding->pixels, pitch,
				  (size_t)pitch * (size_t)decoding->height},
		.options.use_scaling = shrinks,
		.options.bypass_filtering = shrinks,
		.options.scaled_width = decoding->width,
		.options.scaled_height = decoding->height,
	};

	if (picture->is_animation)
		return decode_animation(picture, decoding, problem);
	if (WebPDecode(picture->bytes, picture->size, &config) != VP8_STATUS_OK)
		return damaged(problem);
	return decoder_show(decoding, decoding->pixels, DELAY_NONE);
}

const struct decoder webp_decoder = {"RIFF????WEBP", 4096, probe_webp, decode_webp};
