#include "render/icon.h"

#include "model/image_names.h"
#include "text/icon.h"

static struct image *find_image(struct draw_context *context, const char *name) {
	return named_images_try(&context->resources->named_images, name, context->user);
}

/* Most updates keep the icon that the object has, and a search of the font would slow them. */
bool draw_check_icon(struct draw_context *context, const char *name, const char *field) {
	return (context->user && record_names_image(context->user, name)) ||
	       find_image(context, name) ||
	       icon_check(context->resources->fonts, name, field, context->error);
}

void draw_icon(struct draw_context *context, const struct pen *pen, const char *name,
               struct rect box) {
	struct image *image = find_image(context, name);
	if (!image) {
		icon_draw(context->drawing, pen, context->resources->fonts, name, box);
		return;
	}
	struct image_placement placement = {box, IMAGE_CONTAIN, .moving = context->moving};
	enum image_status status = image_draw(context->drawing, pen, image, &placement, context->error);
	context->pending |= status == IMAGE_PENDING;
	if (status == IMAGE_FAILED && !context->drawing->fault) {
		context->drawing->fault = DRAWING_NO_MEMORY;
	}
}
