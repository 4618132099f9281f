#pragma once

#include "client/data/data.h"
#include "protocol/buffer.h"

/* Bytes to text. */

struct encoding {
	char name[48]; /* "" if nobody named one. */
};

/* What encoding= names, or else the content type. */
struct encoding encoding_of(const struct data_request *request);

/* Appends the bytes as UTF-8. */
bool encoding_convert(struct buffer *out, const char *name, const char *bytes, size_t length,
                      struct fault *fault);

/* Refuses a spreadsheet or an archive, and names the program that makes text of it. */
bool encoding_check_not_packed(const char *bytes, size_t length, struct fault *fault);

/* Refuses text that is not UTF-8, with the line at fault. */
bool encoding_check_utf8(const char *text, unsigned long first_line, struct fault *fault);
