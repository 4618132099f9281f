#include <gif_lib.h>
#include <string.h>

#include "images/codec.h"

/* giflib's tables for one open file. */
#define LIBRARY_BYTES (32 << 10)

#define PLAIN_FRAME ((GraphicsControlBlock){.TransparentColor = NO_TRANSPARENT_COLOR})

struct reader {
	const struct image *image;
	GifFileType *gif;
	size_t offset;
	bool ran_out;
	GraphicsControlBlock control; /* Of the frame whose header was read last. */
	int repeats;                  /* After the first play. -1 is for ever. */
	bool has_profile;
	struct buffer *icc; /* Takes the colour profile, unless it is NULL. */
};

struct gif_animation {
	struct animation base;
	struct budget *budget;
	struct reader reader;
	size_t first_record;
	int plays;
	uint32_t *canvas;
	uint32_t *covered; /* What was under a frame that asks for it to be put back. */
	struct box shown;
	int disposal;
	GifPixelType *row;
	size_t row_capacity;
};

static int read_bytes(GifFileType *gif, GifByteType *to, int count) {
	struct reader *reader = gif->UserData;
	size_t length = MIN((size_t)count, reader->image->length - reader->offset);
	memcpy(to, reader->image->bytes + reader->offset, length);
	reader->offset += length;
	reader->ran_out |= length < (size_t)count;
	return length;
}

static bool fail(const struct reader *reader, int code, struct error *error) {
	if (reader->ran_out) {
		return codec_cut_short(reader->image, error);
	}
	return codec_damaged(reader->image, GifErrorString(code) ?: "it is invalid", error);
}

static bool reader_init(struct reader *reader, const struct image *image, struct error *error) {
	int code;
	*reader = (struct reader){image};
	reader->gif = DGifOpen(reader, read_bytes, &code);
	return reader->gif || fail(reader, code, error);
}

static void reader_finish(struct reader *reader) {
	DGifCloseFile(reader->gif, NULL);
}

static bool is_application(int kind, const GifByteType *block, const char *name) {
	return block && kind == APPLICATION_EXT_FUNC_CODE && block[0] == strlen(name) &&
	       memcmp(block + 1, name, block[0]) == 0;
}

/* Each block starts with its length. */
static bool read_extension(struct reader *reader) {
	int kind;
	GifByteType *block;
	if (!DGifGetExtension(reader->gif, &kind, &block)) {
		return false;
	}
	if (block && kind == GRAPHICS_EXT_FUNC_CODE) {
		DGifExtensionToGCB(block[0], block + 1, &reader->control);
	}
	bool loops = is_application(kind, block, "NETSCAPE2.0");
	bool profile = is_application(kind, block, "ICCRGBG1012");
	reader->has_profile |= profile;
	while (block) {
		if (!DGifGetExtensionNext(reader->gif, &block)) {
			return false;
		}
		if (profile && block && reader->icc) {
			buffer_append(reader->icc, block + 1, block[0]);
		}
		if (loops && block && block[0] == 3 && block[1] == 1) {
			reader->repeats = (block[2] | block[3] << 8) ?: -1;
		}
	}
	return true;
}

/* Reads up to a frame's pixels. A file may end without its trailer, as many do. */
static enum frame_status find_frame(struct reader *reader, struct error *error) {
	reader->control = PLAIN_FRAME;
	GifRecordType type = EXTENSION_RECORD_TYPE;
	while (type == EXTENSION_RECORD_TYPE) {
		if (reader->offset == reader->image->length) {
			return FRAME_NONE;
		}
		if (!DGifGetRecordType(reader->gif, &type) ||
		    (type == EXTENSION_RECORD_TYPE && !read_extension(reader)) ||
		    (type == IMAGE_DESC_RECORD_TYPE && !DGifGetImageHeader(reader->gif))) {
			fail(reader, reader->gif->Error, error);
			return FRAME_FAILED;
		}
	}
	return type == IMAGE_DESC_RECORD_TYPE ? FRAME_READY : FRAME_NONE;
}

static bool skip_pixels(struct reader *reader, struct error *error) {
	GifByteType *block;
	do {
		if (!DGifGetCodeNext(reader->gif, &block)) {
			return fail(reader, reader->gif->Error, error);
		}
	} while (block);
	return true;
}

static bool measure(struct reader *reader, struct image *image, struct error *error) {
	enum frame_status status = find_frame(reader, error);
	if (status != FRAME_READY) {
		return status == FRAME_NONE && codec_cut_short(image, error);
	}
	/* As in browsers, the first frame enlarges a screen that is too small for it. */
	const GifFileType *gif = reader->gif;
	image->width = MAX(gif->SWidth, gif->Image.Left + gif->Image.Width);
	image->height = MAX(gif->SHeight, gif->Image.Top + gif->Image.Height);
	image->has_profile = reader->has_profile;
	if (!skip_pixels(reader, error)) {
		return false;
	}
	status = find_frame(reader, error);
	image->animated = status == FRAME_READY;
	return status != FRAME_FAILED;
}

static bool probe(struct image *image, struct budget *budget, struct error *error) {
	struct reader reader;
	bool measured = reader_init(&reader, image, error) && measure(&reader, image, error);
	reader_finish(&reader);
	return measured;
}

static void read_profile(const struct image *image, struct budget *budget, struct buffer *icc) {
	struct reader reader;
	struct error ignored;
	if (reader_init(&reader, image, &ignored)) {
		reader.icc = icc;
		find_frame(&reader, &ignored);
	}
	reader_finish(&reader);
}

/* Detects a truncated file without the cost of decoding its frames. */
static bool walk_frames(const struct image *image, struct error *error) {
	struct reader reader;
	enum frame_status status = reader_init(&reader, image, error) ? FRAME_READY : FRAME_FAILED;
	while (status == FRAME_READY && (status = find_frame(&reader, error)) == FRAME_READY) {
		status = skip_pixels(&reader, error) ? FRAME_READY : FRAME_FAILED;
	}
	reader_finish(&reader);
	return status == FRAME_NONE;
}

static bool decode(struct decoding *decoding) {
	return walk_frames(decoding->image, decoding->error) && decoding_add_first_frame(decoding);
}

/* Copies the shown frame's part of a canvas; from NULL, it clears it. */
static void copy_shown(const struct gif_animation *animation, uint32_t *to, const uint32_t *from) {
	struct box box = animation->shown;
	for (int y = box.y0; y < box.y1 && box.x0 < box.x1; y++) {
		size_t start = (size_t)y * animation->reader.image->width + box.x0;
		if (from) {
			memcpy(to + start, from + start, box_width(box) * sizeof *to);
		} else {
			memset(to + start, 0, box_width(box) * sizeof *to);
		}
	}
}

static uint32_t *create_canvas(const struct gif_animation *animation) {
	const struct image *image = animation->reader.image;
	return budget_calloc(animation->budget, (size_t)image->width * image->height, sizeof(uint32_t));
}

/* Disposes of the previous frame, and prepares for the one whose header has been read. */
static bool change_frame(struct gif_animation *animation) {
	const struct reader *reader = &animation->reader;
	const GifImageDesc *frame = &reader->gif->Image;
	if (animation->disposal == DISPOSE_BACKGROUND || animation->disposal == DISPOSE_PREVIOUS) {
		copy_shown(animation, animation->canvas,
		           animation->disposal == DISPOSE_PREVIOUS ? animation->covered : NULL);
	}
	animation->disposal = reader->control.DisposalMode;
	animation->shown =
		box_intersect((struct box){frame->Left, frame->Top, frame->Left + frame->Width,
	                               frame->Top + frame->Height},
	                  (struct box){0, 0, reader->image->width, reader->image->height});
	if (animation->disposal == DISPOSE_PREVIOUS) {
		if (!animation->covered && !(animation->covered = create_canvas(animation))) {
			return false;
		}
		copy_shown(animation, animation->covered, animation->canvas);
	}
	return budget_reserve(animation->budget, &animation->row, &animation->row_capacity,
	                      frame->Width, 1);
}

static void paint_row(struct gif_animation *animation, int y) {
	const GifFileType *gif = animation->reader.gif;
	const ColorMapObject *palette = gif->Image.ColorMap ?: gif->SColorMap;
	struct box box = animation->shown;
	if (y >= box.y1 || !palette) {
		return;
	}
	uint32_t *to = animation->canvas + (size_t)y * animation->reader.image->width;
	for (int x = box.x0; x < box.x1; x++) {
		int index = animation->row[x - box.x0];
		if (index != animation->reader.control.TransparentColor && index < palette->ColorCount) {
			GifColorType color = palette->Colors[index];
			to[x] = 0xff000000 | color.Red << 16 | color.Green << 8 | color.Blue;
		}
	}
}

static bool paint_frame(struct gif_animation *animation, struct error *error) {
	static const struct { int first, step; } passes[] = {{0, 8}, {4, 8}, {2, 4}, {1, 2}};
	struct reader *reader = &animation->reader;
	const GifImageDesc *frame = &reader->gif->Image;
	if (!frame->Width || !frame->Height) {
		return skip_pixels(reader, error);
	}
	/* Frames often overhang a little. A huge one would evade the limit on an image's pixels. */
	if (frame->Width > 2 * reader->image->width || frame->Height > 2 * reader->image->height) {
		return codec_damaged(reader->image, "a frame is far larger than the picture", error);
	}
	for (size_t pass = 0; pass < (frame->Interlace ? ARRAY_LENGTH(passes) : 1); pass++) {
		int step = frame->Interlace ? passes[pass].step : 1;
		for (int y = passes[pass].first; y < frame->Height; y += step) {
			if (!DGifGetLine(reader->gif, animation->row, frame->Width)) {
				return fail(reader, reader->gif->Error, error);
			}
			paint_row(animation, frame->Top + y);
		}
	}
	return true;
}

static enum frame_status advance(struct animation *base, struct error *error) {
	struct gif_animation *animation = CONTAINER_OF(base, struct gif_animation, base);
	struct reader *reader = &animation->reader;
	enum frame_status status = find_frame(reader, error);
	if (status == FRAME_NONE && (reader->repeats < 0 || animation->plays++ < reader->repeats)) {
		reader->offset = animation->first_record;
		animation->shown = (struct box){0, 0, reader->image->width, reader->image->height};
		animation->disposal = DISPOSE_BACKGROUND;
		status = find_frame(reader, error);
	}
	if (status != FRAME_READY) {
		return status;
	}
	base->delay = reader->control.DelayTime / 100.0;
	bool painted = change_frame(animation) ? paint_frame(animation, error) : error_no_memory(error);
	return painted ? FRAME_READY : FRAME_FAILED;
}

static void destroy(struct animation *base) {
	struct gif_animation *animation = CONTAINER_OF(base, struct gif_animation, base);
	reader_finish(&animation->reader);
	budget_refund(animation->budget, LIBRARY_BYTES);
	budget_free(animation->canvas);
	budget_free(animation->covered);
	budget_free(animation->row);
	budget_free(animation);
}

static struct animation *open_animation(const struct image *image, struct budget *budget,
                                        struct error *error) {
	struct gif_animation *animation = budget_alloc(budget, sizeof *animation);
	if (!animation || !budget_charge(budget, LIBRARY_BYTES)) {
		budget_free(animation);
		error_no_memory(error);
		return NULL;
	}
	*animation = (struct gif_animation){{advance, destroy}, budget};
	if (!reader_init(&animation->reader, image, error) ||
	    !((animation->canvas = create_canvas(animation)) || error_no_memory(error))) {
		destroy(&animation->base);
		return NULL;
	}
	animation->first_record = animation->reader.offset;
	animation->base.canvas = animation->canvas;
	return &animation->base;
}

const struct codec codec_gif = {probe, decode, open_animation, read_profile};
