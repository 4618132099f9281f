#include "text/family.h"

#include <string.h>
#include <strings.h>

#include "base/log.h"
#include "text/cluster.h"
#include "text/private_use.h"

/* About what fontconfig allocates for a request and its answers. */
#define FAMILY_BYTES (16 << 10)

struct family_key {
	int weight, italic, mono;
};

void family_finish(void *entry) {
	struct family *family = entry;
	if (family->primary) {
		cache_unref(&family->primary->entry);
	}
	if (family->fallbacks) {
		FcFontSetDestroy(family->fallbacks);
	}
	FcCharSetDestroy(family->all_characters);
	FcPatternDestroy(family->match);
	FcPatternDestroy(family->request);
}

static bool is_generic(const char *name) {
	static const char *const generics[] = {"sans-serif", "sans",    "serif",   "monospace", "mono",
	                                       "system-ui",  "cursive", "fantasy", "emoji"};
	for (size_t i = 0; i < ARRAY_LENGTH(generics); i++) {
		if (strcasecmp(name, generics[i]) == 0) {
			return true;
		}
	}
	return false;
}

static void add_name(FcPattern *request, const char *name) {
	FcPatternAddString(request, FC_FAMILY, (const FcChar8 *)name);
}

static FcPattern *make_request(struct fonts *fonts, const char *name, struct family_key key) {
	FcPattern *request = FcPatternCreate();
	if (!request) {
		return NULL;
	}
	if (*name) {
		add_name(request, name);
	}
	if (!is_generic(name)) {
		/* DejaVu has hinting instructions for one bit a pixel, and Inter does not. */
		add_name(request, key.mono ? "DejaVu Sans" : "Inter");
		add_name(request, key.mono ? "Inter" : "DejaVu Sans");
	}
	FcPatternAddInteger(request, FC_WEIGHT, FcWeightFromOpenType(key.weight));
	FcPatternAddInteger(request, FC_SLANT, key.italic ? FC_SLANT_ITALIC : FC_SLANT_ROMAN);
	FcConfigSubstitute(fonts->config, request, FcMatchPattern);
	FcDefaultSubstitute(request);
	return request;
}

static void warn_once(struct fonts *fonts, const char *name, const struct typeface *used) {
	uint64_t hash = cache_hash(&(struct cache_key){name, strlen(name)});
	for (size_t i = 0; i < fonts->missing_count; i++) {
		if (fonts->missing_families[i] == hash) {
			return;
		}
	}
	if (fonts->missing_count < ARRAY_LENGTH(fonts->missing_families)) {
		fonts->missing_families[fonts->missing_count++] = hash;
		const char *instead = used->freetype->family_name;
		log_warning("the font \"%s\" is not installed; using %s", name, instead ?: "another");
	}
}

static bool resolve(struct fonts *fonts, struct family *family, const char *name,
                    struct family_key key, struct error *error) {
	FcResult result;
	if (!(family->request = make_request(fonts, name, key)) ||
	    !(family->match =
	          FcFontSetMatch(fonts->config, &fonts->installed, 1, family->request, &result))) {
		return error_no_memory(error);
	}
	bool no_memory = false;
	if (!(family->primary = typeface_get(fonts, family->match, &no_memory))) {
		return no_memory ? error_no_memory(error)
		                 : error_set(error, ERROR_IO, "font", "the font's file cannot be read");
	}
	FcPatternGetCharSet(family->match, FC_CHARSET, 0, &family->primary_characters);
	family->named = *name && font_is_named(family->match, name);
	if (*name && !is_generic(name) && !family->named) {
		warn_once(fonts, name, family->primary);
	}
	family->entry.bytes += FAMILY_BYTES;
	return true;
}

struct family *family_get(struct fonts *fonts, const struct text_style *style,
                          struct error *error) {
	const char *name = style->family ?: "";
	struct family_key head = {style->weight ?: 400, style->italic, style->mono};
	struct cache_key key = {&head, sizeof head, name, strlen(name)};
	struct family *family = cache_find(&fonts->families, &key);
	if (family || !fonts_check(fonts, error)) {
		return family;
	}
	if (!(family = cache_add(&fonts->families, &key, sizeof *family))) {
		error_no_memory(error);
	} else if (!resolve(fonts, family, name, head, error)) {
		cache_discard(&family->entry);
		family = NULL;
	}
	return family;
}

static bool covers(const FcCharSet *characters, const uint32_t *cluster, size_t length) {
	for (size_t i = 0; i < length; i++) {
		if (!FcCharSetHasChar(characters, cluster[i]) && !character_is_invisible(cluster[i])) {
			return false;
		}
	}
	return true;
}

static bool is_colored(const FcPattern *font) {
	FcBool colored;
	return FcPatternGetBool(font, FC_COLOR, 0, &colored) == FcResultMatch && colored;
}

static const FcPattern *find_fallback(const struct family *family, const uint32_t *cluster,
                                      size_t length, bool colored) {
	if (!family->fallbacks || !covers(family->all_characters, cluster, length)) {
		return NULL;
	}
	const FcPattern *second_best = NULL;
	for (int i = 0; i < family->fallbacks->nfont; i++) {
		const FcPattern *font = family->fallbacks->fonts[i];
		FcCharSet *characters;
		if (FcPatternGetCharSet(font, FC_CHARSET, 0, &characters) != FcResultMatch ||
		    !covers(characters, cluster, length)) {
			continue;
		}
		if (is_colored(font) == colored) {
			return font;
		}
		second_best = second_best ?: font;
	}
	return second_best;
}

const FcPattern *family_choose(struct fonts *fonts, struct family *family, const uint32_t *cluster,
                               size_t length) {
	bool emoji = cluster_is_emoji(cluster, length);
	bool covered = !emoji && covers(family->primary_characters, cluster, length);
	if (character_is_private(*cluster) && !(covered && family->named)) {
		const FcPattern *icons = private_use_find_font(fonts, *cluster);
		if (icons) {
			return icons;
		}
	}
	if (covered) {
		return family->match;
	}
	if (!family->fallbacks) {
		FcResult result;
		family->fallbacks = FcFontSetSort(fonts->config, &fonts->installed, 1, family->request,
		                                  FcTrue, &family->all_characters, &result);
	}
	/* When no font has all of the cluster, its first character matters most. */
	const FcPattern *font = find_fallback(family, cluster, length, emoji);
	if (!font && length > 1) {
		font = find_fallback(family, cluster, 1, emoji);
	}
	return font ?: family->match;
}
