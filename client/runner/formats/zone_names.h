#pragma once

#include <stdbool.h>

#define ZONE_NAME_BYTES 96

/*
 * Finds the zoneinfo name for a TZID that is none: a name of Windows, such as "Pacific Standard
 * Time"; one with a prefix, such as "/mozilla.org/20050126_1/Europe/Paris"; or a list of cities,
 * such as "(UTC+01:00) Amsterdam, Berlin". False if it finds none that the system has.
 */
bool zone_name_translate(char name[ZONE_NAME_BYTES], const char *id);
