#include "text/markdown.h"
#include "without/without.h"

bool markdown_read(struct styled_text *text, const char *source, size_t length,
                   struct error *error) {
	return error_left_out(error, "markup", "Markdown", "WITH_MARKDOWN");
}
