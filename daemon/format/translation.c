/* The words are built in, so a locale needs no message catalogue on the system. */

#include "format/translation.h"

#include <string.h>

#include "protocol/macros.h"

static const char *const languages[] = {"en_", "de_", "fr_", "es_"};

/* A translation keeps the conversions of its English phrase, in the same order. */
static const char *const phrases[][ARRAY_LENGTH(languages)] = {
	{"Today", "Heute", "Aujourd’hui", "Hoy"},
	{"Tomorrow", "Morgen", "Demain", "Mañana"},
	{"Yesterday", "Gestern", "Hier", "Ayer"},
	{"Now", "Jetzt", "En cours", "Ahora"},
	{"now", "jetzt", "maint.", "ahora"},
	{"All day", "Ganztags", "Journée", "Todo el día"},
	{"until %s", "bis %s", "jusqu’à %s", "hasta %s"},
	{"day %d of %d", "Tag %d von %d", "jour %d sur %d", "día %d de %d"},
	{"Busy", "Belegt", "Occupé", "Ocupado"},
	{"No events", "Keine Termine", "Aucun événement", "Sin eventos"},
	{"%s ago", "vor %s", "il y a %s", "hace %s"},
	{"in %s", "in %s", "dans %s", "en %s"},
	{"d", "T", "j", "d"},
	{"No data", "Keine Daten", "Aucune donnée", "Sin datos"},
	{"no data", "keine Daten", "aucune donnée", "sin datos"},
	{"more", "weitere", "de plus", "más"},
	{"%d more", "%d weitere", "%d de plus", "%d más"},
	{"%d of %d left", "%d von %d offen", "reste %d sur %d", "quedan %d de %d"},
	{"%zu more", "%zu weitere", "%zu de plus", "%zu más"},
	{"and %zu more", "und %zu weitere", "et %zu de plus", "y %zu más"},
	{"On %s:", "Auf %s:", "Sur %s :", "En %s:"},
	{"(stale)", "(veraltet)", "(périmé)", "(obsoleto)"},
	{"old", "alt", "vieux", "viejo"},
	{"no column %s", "keine Spalte %s", "pas de colonne %s", "falta la columna %s"},
	{"Min", "Min", "Min", "Mín"},
	{"Max", "Max", "Max", "Máx"},
	{"Mean", "Mittel", "Moy.", "Media"},
	{"Last", "Zuletzt", "Dernier", "Último"},
	{"Sum", "Summe", "Somme", "Suma"},
	{"Other", "Sonstige", "Autres", "Otros"},
	{"Cancel", "Abbrechen", "Annuler", "Cancelar"},
	{"On", "An", "Marche", "Encendido"},
	{"Off", "Aus", "Arrêt", "Apagado"},
	{"stale", "veraltet", "périmé", "obsoleto"},
	{"missing", "fehlt", "manquant", "ausente"},
	{"unknown", "unbekannt", "inconnu", "desconocido"},
	{"unavailable", "nicht verfügbar", "indisponible", "no disponible"},
	{"critical", "kritisch", "critique", "crítico"},
	{"warning", "Warnung", "alerte", "aviso"},
	{"not a number", "keine Zahl", "pas un nombre", "no es un número"},
	{"not a time", "keine Zeitangabe", "pas une date", "no es una fecha"},
	{"ambiguous number", "Zahl mehrdeutig", "nombre ambigu", "número ambiguo"},
	{"units differ", "Einheiten ungleich", "unités différentes", "unidades distintas"},
	{"unclear unit", "Einheit unklar", "unité ambiguë", "unidad ambigua"},
	{"unclear limit", "Grenze unklar", "seuil ambigu", "límite ambiguo"},
	{"in the future", "in der Zukunft", "dans le futur", "en el futuro"},
};

int translation_find_language(const char *locale_name) {
	for (size_t i = 0; i < ARRAY_LENGTH(languages); i++) {
		if (strncmp(locale_name, languages[i], strlen(languages[i])) == 0) {
			return (int)i;
		}
	}
	return 0;
}

const char *translate(const struct locale *locale, const char *english) {
	for (size_t i = 0; locale && locale->language && i < ARRAY_LENGTH(phrases); i++) {
		if (strcmp(phrases[i][0], english) == 0) {
			return phrases[i][locale->language];
		}
	}
	return english;
}
