#pragma once

#include "client/data/data.h"
#include "protocol/buffer.h"

/*
 * Appends a feed as UTF-8 that an XML parser takes, mending what feeds commonly get wrong: space
 * before the declaration, HTML's entities, a bare & or <, control characters, and tags such as
 * <br> that are not closed. No entity but XML's own is left, so none is ever expanded or loaded.
 */
bool feed_text_prepare(struct buffer *out, const struct data_request *request, const char *bytes,
                       size_t length, struct fault *fault);
