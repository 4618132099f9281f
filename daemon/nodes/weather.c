#include "nodes/weather.h"

#include <string.h>

uint32_t weather_icon_color(const struct card *card, const char *name, uint32_t plain) {
	/* The first word that the name holds decides. */
	static const struct {
		const char *word;
		uint32_t on_dark, on_light;
	} kinds[] = {
		{"lightning", 0xffb794f6, 0xff7c4ddb}, {"snow", 0xffcfe6ff, 0xff4a90c2},
		{"hail", 0xffcfe6ff, 0xff4a90c2},      {"rain", 0xff4c9aff, 0xff1f6feb},
		{"pouring", 0xff4c9aff, 0xff1f6feb},   {"night", 0xffc3cbf5, 0xff5560b0},
		{"sun", 0xffffd866, 0xffd98a00},       {"partly", 0xffffd866, 0xffd98a00},
		{"", 0xffaab2c5, 0xff667085},
	};
	const char *kind = strcasestr(name, "weather");
	if (!kind || card->context->stale || card->severity == SEVERITY_CRIT) {
		return plain;
	}
	size_t i = 0;
	while (!strcasestr(kind, kinds[i].word)) {
		i++;
	}
	return card_tint(card,
	                 theme_is_light(card->colors.text) ? kinds[i].on_dark : kinds[i].on_light);
}
