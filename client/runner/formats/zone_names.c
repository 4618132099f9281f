#include "client/runner/formats/zone_names.h"

#include <stdio.h>
#include <string.h>

#include "client/data/times.h"
#include "protocol/macros.h"

/* Without the words "Standard Time". A zone that Windows names after a city needs no entry. */
static const struct windows_zone {
	const char *name, *zone;
} windows_zones[] = {
	{"Afghanistan", "Asia/Kabul"},
	{"Alaskan", "America/Anchorage"},
	{"Aleutian", "America/Adak"},
	{"Arab", "Asia/Riyadh"},
	{"Arabian", "Asia/Dubai"},
	{"Arabic", "Asia/Baghdad"},
	{"Argentina", "America/Argentina/Buenos_Aires"},
	{"Atlantic (Canada)", "America/Halifax"},
	{"Atlantic", "America/Halifax"},
	{"AUS Central", "Australia/Darwin"},
	{"AUS Eastern", "Australia/Sydney"},
	{"Azerbaijan", "Asia/Baku"},
	{"Azores", "Atlantic/Azores"},
	{"Bahia", "America/Bahia"},
	{"Bangladesh", "Asia/Dhaka"},
	{"Belarus", "Europe/Minsk"},
	{"Canada Central", "America/Regina"},
	{"Cape Verde", "Atlantic/Cape_Verde"},
	{"Caucasus", "Asia/Yerevan"},
	{"Cen. Australia", "Australia/Adelaide"},
	{"Central (Mexico)", "America/Mexico_City"},
	{"Central (US & Canada)", "America/Chicago"},
	{"Central America", "America/Guatemala"},
	{"Central Asia", "Asia/Bishkek"},
	{"Central Brazilian", "America/Cuiaba"},
	{"Central Europe", "Europe/Budapest"},
	{"Central European", "Europe/Warsaw"},
	{"Central Pacific", "Pacific/Guadalcanal"},
	{"Central", "America/Chicago"},
	{"Chatham Islands", "Pacific/Chatham"},
	{"China", "Asia/Shanghai"},
	{"Coordinated Universal", "UTC"},
	{"Cuba", "America/Havana"},
	{"E. Africa", "Africa/Nairobi"},
	{"E. Australia", "Australia/Brisbane"},
	{"E. Europe", "Europe/Chisinau"},
	{"E. South America", "America/Sao_Paulo"},
	{"Eastern (Mexico)", "America/Cancun"},
	{"Eastern (US & Canada)", "America/New_York"},
	{"Eastern", "America/New_York"},
	{"Egypt", "Africa/Cairo"},
	{"Ekaterinburg", "Asia/Yekaterinburg"},
	{"Fiji", "Pacific/Fiji"},
	{"FLE", "Europe/Helsinki"},
	{"Georgian", "Asia/Tbilisi"},
	{"GMT", "Europe/London"},
	{"Greenland", "America/Nuuk"},
	{"Greenwich", "Atlantic/Reykjavik"},
	{"GTB", "Europe/Bucharest"},
	{"Haiti", "America/Port-au-Prince"},
	{"Hawaiian", "Pacific/Honolulu"},
	{"India", "Asia/Kolkata"},
	{"Iran", "Asia/Tehran"},
	{"Israel", "Asia/Jerusalem"},
	{"Jordan", "Asia/Amman"},
	{"Korea", "Asia/Seoul"},
	{"Libya", "Africa/Tripoli"},
	{"Middle East", "Asia/Beirut"},
	{"Morocco", "Africa/Casablanca"},
	{"Mountain (Mexico)", "America/Mazatlan"},
	{"Mountain (US & Canada)", "America/Denver"},
	{"Mountain", "America/Denver"},
	{"Myanmar", "Asia/Yangon"},
	{"N. Central Asia", "Asia/Novosibirsk"},
	{"Namibia", "Africa/Windhoek"},
	{"Nepal", "Asia/Kathmandu"},
	{"New Zealand", "Pacific/Auckland"},
	{"Newfoundland", "America/St_Johns"},
	{"North Asia East", "Asia/Irkutsk"},
	{"North Asia", "Asia/Krasnoyarsk"},
	{"Pacific (Mexico)", "America/Tijuana"},
	{"Pacific (US & Canada)", "America/Los_Angeles"},
	{"Pacific SA", "America/Santiago"},
	{"Pacific", "America/Los_Angeles"},
	{"Pakistan", "Asia/Karachi"},
	{"Paraguay", "America/Asuncion"},
	{"Romance", "Europe/Paris"},
	{"Russian", "Europe/Moscow"},
	{"SA Eastern", "America/Cayenne"},
	{"SA Pacific", "America/Bogota"},
	{"SA Western", "America/La_Paz"},
	{"Samoa", "Pacific/Apia"},
	{"SE Asia", "Asia/Bangkok"},
	{"South Africa", "Africa/Johannesburg"},
	{"South Sudan", "Africa/Juba"},
	{"Sri Lanka", "Asia/Colombo"},
	{"Sudan", "Africa/Khartoum"},
	{"Syria", "Asia/Damascus"},
	{"Tasmania", "Australia/Hobart"},
	{"Tonga", "Pacific/Tongatapu"},
	{"Turkey", "Europe/Istanbul"},
	{"US Eastern", "America/Indiana/Indianapolis"},
	{"US Mountain", "America/Phoenix"},
	{"Venezuela", "America/Caracas"},
	{"W. Australia", "Australia/Perth"},
	{"W. Central Africa", "Africa/Lagos"},
	{"W. Europe", "Europe/Berlin"},
	{"West Asia", "Asia/Tashkent"},
	{"West Bank", "Asia/Hebron"},
	{"West Pacific", "Pacific/Port_Moresby"},
	{"Yukon", "America/Whitehorse"},
};

static void remove_words(char *text, const char *words) {
	char *at = strcasestr(text, words);
	if (at) {
		memmove(at, at + strlen(words), strlen(at + strlen(words)) + 1);
	}
}

static bool find_windows_zone(char name[ZONE_NAME_BYTES], const char *id) {
	for (size_t i = 0; i < ARRAY_LENGTH(windows_zones); i++) {
		if (strcasecmp(windows_zones[i].name, id) == 0) {
			snprintf(name, ZONE_NAME_BYTES, "%s", windows_zones[i].zone);
			return zone_exists(name);
		}
	}
	return false;
}

static bool find_after_prefix(char name[ZONE_NAME_BYTES], const char *id) {
	for (; (id = strchr(id, '/')); id++) {
		if (strlen(id + 1) < ZONE_NAME_BYTES && zone_exists(id + 1)) {
			snprintf(name, ZONE_NAME_BYTES, "%s", id + 1);
			return true;
		}
	}
	return false;
}

/* Overwrites the list. */
static bool find_city(char name[ZONE_NAME_BYTES], char *cities) {
	static const char *const areas[] = {"Europe", "America", "Asia",     "Australia",
	                                    "Africa", "Pacific", "Atlantic", "Indian"};
	for (char *city; (city = strsep(&cities, ","));) {
		city += strspn(city, " ");
		for (char *space = city; (space = strchr(space, ' '));) {
			*space = '_';
		}
		for (size_t i = 0; i < ARRAY_LENGTH(areas); i++) {
			snprintf(name, ZONE_NAME_BYTES, "%s/%.64s", areas[i], city);
			if (zone_exists(name)) {
				return true;
			}
		}
	}
	return false;
}

bool zone_name_translate(char name[ZONE_NAME_BYTES], const char *id) {
	/* The offset in "(UTC+01:00) Amsterdam" is only that of the winter. */
	const char *close = *id == '(' ? strchr(id, ')') : NULL;
	char plain[256];
	snprintf(plain, sizeof plain, "%s", close ? close + 1 + strspn(close + 1, " ") : id);
	remove_words(plain, " Standard");
	remove_words(plain, " Daylight");
	remove_words(plain, " Time");
	return find_windows_zone(name, plain) || find_after_prefix(name, id) || find_city(name, plain);
}
