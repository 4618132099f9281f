#include "client/runner/expressions/weather.h"

#include <string.h>

#include "protocol/macros.h"

static const char *const languages[] = {"en", "de", "fr", "es"};

static const struct weather {
	int first, last;
	const char *icon, *texts[ARRAY_LENGTH(languages)];
} kinds[] = {
	{0, 0, "weather-sunny", {"Clear", "Klar", "Dégagé", "Despejado"}},
	{1, 1, "weather-sunny", {"Mostly clear", "Heiter", "Peu nuageux", "Poco nuboso"}},
	{2,
     2,
     "weather-partly-cloudy",
     {"Partly cloudy", "Teils bewölkt", "Éclaircies", "Nubes y claros"}},
	{3, 3, "weather-cloudy", {"Overcast", "Bedeckt", "Couvert", "Cubierto"}},
	{45, 48, "weather-fog", {"Fog", "Nebel", "Brouillard", "Niebla"}},
	{51, 55, "weather-rainy", {"Drizzle", "Nieselregen", "Bruine", "Llovizna"}},
	{56,
     57,
     "weather-snowy-rainy",
     {"Freezing drizzle", "Gefrierender Niesel", "Bruine verglaçante", "Llovizna helada"}},
	{61, 61, "weather-rainy", {"Light rain", "Leichter Regen", "Pluie faible", "Lluvia débil"}},
	{63, 63, "weather-rainy", {"Rain", "Regen", "Pluie", "Lluvia"}},
	{65, 65, "weather-pouring", {"Heavy rain", "Starker Regen", "Forte pluie", "Lluvia fuerte"}},
	{66,
     67,
     "weather-snowy-rainy",
     {"Freezing rain", "Eisregen", "Pluie verglaçante", "Lluvia helada"}},
	{71, 71, "weather-snowy", {"Light snow", "Leichter Schnee", "Neige faible", "Nevada débil"}},
	{73, 73, "weather-snowy", {"Snow", "Schnee", "Neige", "Nieve"}},
	{75, 75, "weather-snowy", {"Heavy snow", "Starker Schnee", "Forte neige", "Nevada fuerte"}},
	{77, 77, "weather-snowy", {"Snow grains", "Schneegriesel", "Neige en grains", "Cinarra"}},
	{80, 81, "weather-rainy", {"Showers", "Schauer", "Averses", "Chubascos"}},
	{82,
     82,
     "weather-pouring",
     {"Heavy showers", "Starke Schauer", "Fortes averses", "Chubascos fuertes"}},
	{85,
     86,
     "weather-snowy",
     {"Snow showers", "Schneeschauer", "Averses de neige", "Chubascos de nieve"}},
	{95, 95, "weather-lightning-rainy", {"Thunderstorm", "Gewitter", "Orage", "Tormenta"}},
	{96,
     99,
     "weather-hail",
     {"Thunder and hail", "Gewitter mit Hagel", "Orage de grêle", "Tormenta con granizo"}},
};

static const struct weather *find(int code) {
	for (size_t i = 0; i < ARRAY_LENGTH(kinds); i++) {
		if (code >= kinds[i].first && code <= kinds[i].last) {
			return &kinds[i];
		}
	}
	return NULL;
}

const char *weather_icon(int code, bool is_day) {
	const struct weather *kind = find(code);
	bool shows_sun = code <= 2;
	return !kind ? NULL : shows_sun && !is_day ? "weather-night" : kind->icon;
}

const char *weather_text(int code, const char *locale) {
	const struct weather *kind = find(code);
	size_t language = ARRAY_LENGTH(languages) - 1;
	while (language && (!locale || strncmp(locale, languages[language], 2) != 0)) {
		language--;
	}
	return kind ? kind->texts[language] : NULL;
}
