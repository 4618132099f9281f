#include "client/runner/net/url.h"

#include <stdlib.h>
#include <string.h>

#include "client/runner/base/memory.h"

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

bool url_has_scheme(const char *text) {
	size_t length = strspn(text, NAME_CHARACTERS);
	return length && strncmp(text + length, "://", 3) == 0;
}

size_t url_server_length(const char *text) {
	size_t length = strspn(text, NAME_CHARACTERS);
	return text[length] == ':' && !url_has_scheme(text) ? length : 0;
}

void url_finish(struct url *url) {
	free(url->origin);
	free(url->host);
	free(url->user);
	free(url->password);
	free(url->path);
	*url = (struct url){0};
}

char *url_join(const char *address, const char *path) {
	size_t length = strlen(address);
	if (!*path) {
		return text_copy(address);
	}
	return text_format("%.*s/%s", (int)(length - (length && address[length - 1] == '/')), address,
	                   path + (*path == '/'));
}
