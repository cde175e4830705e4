#include "video/views/font.h"

#include <errno.h>
#include <fcntl.h>
#include <ft2build.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include FT_FREETYPE_H
#include FT_OUTLINE_H

#include "video/drawing.h"

enum {
	SLOT_BITS = 11,
	SLOTS = 1 << SLOT_BITS,
	STORE_BYTES = 1 << 20,
	/* Four levels of grey only blur smaller letters, which are sharpest in whole pixels. */
	SMOOTH_SIZE_MIN = 15,
};

struct weight {
	FT_Face face;
	int size; /* as the face was last told */
};

struct font {
	FT_Library library;
	void *file;
	struct weight weights[2];
	/* The glyphs so far, each before its coverage. If they ever fill it, it starts again. */
	struct drawing store; /* as one long row */
	size_t used;
	int count;
	struct {
		uint32_t key, offset;
	} slots[SLOTS];
};

static int read_file(int fd, void **bytes, size_t *size)
{
	struct stat about;

	if (fd < 0 || fstat(fd, &about) < 0)
		return -errno;
	if (!S_ISREG(about.st_mode))
		return S_ISDIR(about.st_mode) ? -EISDIR : -EINVAL;
	if (about.st_size > FONT_FILE_MIB_MAX << 20)
		return -EFBIG;
	*bytes = malloc((size_t)about.st_size + 1);

	ssize_t length = *bytes ? read(fd, *bytes, (size_t)about.st_size) : -1;
	*size = (size_t)length;
	return length < 0 ? -errno : 0;
}

/* It is read whole. FreeType would map it, and we would crash when someone copied over it. */
static int open_named(struct font *font, const char *path, struct problem *problem)
{
	FT_Face *face = &font->weights[0].face;
	size_t size = 0;
	int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	int error = read_file(fd, &font->file, &size);

	if (fd >= 0)
		close(fd);
	if (error == -EFBIG)
		return problem_set(problem, error, "the font %s is larger than %d MiB", path,
				   FONT_FILE_MIB_MAX);
	if (error < 0 && error != -EINVAL)
		return problem_set(problem, error, "cannot read the font %s: %s", path,
				   strerror(-error));
	if (error < 0 || FT_New_Memory_Face(font->library, font->file, (FT_Long)size, 0, face) ||
	    !FT_IS_SCALABLE(*face) || FT_Select_Charmap(*face, FT_ENCODING_UNICODE))
		return problem_set(problem, -EINVAL,
				   "%s is not a scalable font, such as TrueType or OpenType", path);
	return 0;
}

/* These may be mapped, as an upgrade replaces files and does not write into them. */
static int open_packaged(struct font *font, struct problem *problem)
{
	static const char *const paths[] = {BEAMD_FONT_DIR "/DejaVuSans.ttf",
					    BEAMD_FONT_DIR "/DejaVuSans-Bold.ttf"};

	for (size_t i = 0; i < COUNT_OF(paths); i++)
		if (FT_New_Face(font->library, paths[i], 0, &font->weights[i].face))
			return problem_set(problem, -ENOENT, "cannot read the font %s", paths[i]);
	return 0;
}

int font_open(const char *path, struct font **result, struct problem *problem)
{
	struct font *font = calloc(1, sizeof(*font));

	if (!font || FT_Init_FreeType(&font->library)) {
		free(font);
		return problem_set(problem, -ENOMEM, "out of memory for a font");
	}

	int error = path ? open_named(font, path, problem) : open_packaged(font, problem);
	if (error < 0)
		font_free(font);
	else
		*result = font;
	return error;
}

void font_free(struct font *font)
{
	if (!font)
		return;
	FT_Done_FreeType(font->library);
	drawing_free(&font->store);
	free(font->file);
	free(font);
}

static struct weight *weight_of(struct typeface typeface)
{
	return &typeface.font->weights[typeface.bold && typeface.font->weights[1].face];
}

/* A no-break space looks like any other, and not every font has one. */
static unsigned glyph_index(FT_Face face, uint32_t letter)
{
	return FT_Get_Char_Index(face, letter == 0xa0 ? ' ' : letter);
}

bool font_has(struct font *font, uint32_t letter)
{
	return glyph_index(font->weights[0].face, letter) &&
	       glyph_index(weight_of((struct typeface){font, .bold = true})->face, letter);
}

/*
 * Renders the slot's outline into `coverage` itself, where FT_Render_Glyph() would allocate. Each
 * row has room for a byte a pixel, so one of bits is spread out from its end.
 */
static void render(struct font *font, FT_GlyphSlot slot, bool smooth, uint8_t *coverage)
{
	int width = (int)slot->bitmap.width, height = (int)slot->bitmap.rows;
	FT_Bitmap bitmap = {slot->bitmap.rows,
			    slot->bitmap.width,
			    width,
			    coverage,
			    .num_grays = 256,
			    .pixel_mode = smooth ? FT_PIXEL_MODE_GRAY : FT_PIXEL_MODE_MONO};

	memset(coverage, 0, (size_t)width * (size_t)height);
	FT_Outline_Translate(&slot->outline, -64L * slot->bitmap_left,
			     64L * (height - slot->bitmap_top));
	FT_Outline_Get_Bitmap(font->library, &slot->outline, &bitmap);
	for (int y = 0; y < height; y++, coverage += width)
		for (int x = width - 1; x >= 0; x--)
			coverage[x] = (uint8_t)(smooth ? (coverage[x] + 42) / 85
						       : 3 * (coverage[x / 8] >> (7 - x % 8) & 1));
}

/* A glyph that the font gets wrong, or makes absurdly large, is left blank. */
static struct glyph rasterise(struct typeface typeface, uint32_t letter, uint8_t *coverage)
{
	struct weight *weight = weight_of(typeface);
	struct glyph glyph = {.coverage = coverage, .index = glyph_index(weight->face, letter)};
	FT_GlyphSlot slot = weight->face->glyph;
	bool smooth = typeface.size >= SMOOTH_SIZE_MIN;
	unsigned side_max = 3 * (unsigned)typeface.size;

	if (weight->size != typeface.size &&
	    FT_Set_Pixel_Sizes(weight->face, 0, (FT_UInt)typeface.size))
		return glyph;
	weight->size = typeface.size;
	if (FT_Load_Glyph(weight->face, glyph.index,
			  FT_LOAD_NO_BITMAP | (smooth ? 0 : FT_LOAD_TARGET_MONO)) ||
	    slot->bitmap.width > side_max || slot->bitmap.rows > side_max ||
	    slot->format != FT_GLYPH_FORMAT_OUTLINE)
		return glyph;
	glyph.advance = int_clamp((int)((slot->advance.x + 32) / 64), 0, (int)side_max);
	glyph.box = (struct rect){slot->bitmap_left, -slot->bitmap_top, (int)slot->bitmap.width,
				  (int)slot->bitmap.rows};
	render(typeface.font, slot, smooth, coverage);
	return glyph;
}

void font_forget_glyphs(struct font *font)
{
	if (!font)
		return;
	memset(font->slots, 0, sizeof(font->slots));
	drawing_free(&font->store);
	font->used = 0;
	font->count = 0;
}

static size_t find_slot(const struct font *font, uint32_t key)
{
	size_t slot = key * UINT32_C(2654435769) >> (32 - SLOT_BITS);

	while (font->slots[slot].key && font->slots[slot].key != key)
		slot = (slot + 1) % SLOTS;
	return slot;
}

static struct glyph *glyph_at(const struct font *font, size_t offset)
{
	return (void *)((char *)font->store.surface.pixels + offset);
}

const struct glyph *font_glyph(struct typeface typeface, uint32_t letter)
{
	static const struct glyph none;
	struct font *font = typeface.font;

	if (!font || typeface.size < 1 || typeface.size > FONT_SIZE_MAX)
		return &none;

	uint32_t key = letter << 9 | (uint32_t)typeface.bold << 8 | (uint32_t)typeface.size;
	size_t slot = find_slot(font, key);
	if (font->slots[slot].key)
		return glyph_at(font, font->slots[slot].offset);
	if (font->count > SLOTS * 3 / 4 ||
	    font->used + sizeof(none) + (size_t)(9 * typeface.size * typeface.size) > STORE_BYTES) {
		font_forget_glyphs(font);
		slot = find_slot(font, key);
	}
	if (!drawing_resize(&font->store, STORE_BYTES, 1))
		return &none;

	struct glyph *glyph = glyph_at(font, font->used);
	*glyph = rasterise(typeface, letter, (uint8_t *)(glyph + 1));
	font->slots[slot].key = key;
	font->slots[slot].offset = (uint32_t)font->used;
	font->used += sizeof(*glyph) + ((size_t)(glyph->box.width * glyph->box.height) + 7) / 8 * 8;
	font->count++;
	return glyph;
}

int font_kerning(struct typeface typeface, unsigned left, unsigned right)
{
	FT_Vector kerning;

	/* Small letters have no pixel to spare between them. */
	if (!left || typeface.size < SMOOTH_SIZE_MIN ||
	    FT_Get_Kerning(weight_of(typeface)->face, left, right, FT_KERNING_UNSCALED, &kerning))
		return 0;
	return (int)(kerning.x * typeface.size / weight_of(typeface)->face->units_per_EM);
}
