#include "widgets/zone.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "protocol/limits.h"

#define FOLDER "/usr/share/zoneinfo/"
#define PATH_BYTES (sizeof "TZ=:" FOLDER + LIMIT_NAME_BYTES)

/* With no dot, a name cannot climb out of the folder. */
static bool is_plain(const char *name) {
	static const char allowed[] =
		"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_+-/";
	return !name[strspn(name, allowed)] && name[0] != '/' && !strstr(name, "//");
}

bool zone_exists(const char *name) {
	char path[PATH_BYTES], magic[4];
	snprintf(path, sizeof path, FOLDER "%s", name);
	int fd = is_plain(name) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
	if (fd < 0) {
		return false;
	}
	bool exists = read(fd, magic, sizeof magic) == sizeof magic && memcmp(magic, "TZif", 4) == 0;
	close(fd);
	return exists;
}

struct zone_loan zone_enter(const char *name) {
	/*
	 * libjpeg calls getenv on the worker, under which setenv could free or shift the environment.
	 * So the whole of it is swapped, for one that stays readable after it is swapped back.
	 */
	static char setting[PATH_BYTES], *borrowed[] = {setting, NULL};
	struct zone_loan loan = {environ};
	if (name) {
		snprintf(setting, sizeof setting, "TZ=:" FOLDER "%s", name);
		environ = borrowed;
	}
	tzset();
	return loan;
}

void zone_leave(struct zone_loan loan) {
	if (environ != loan.environment) {
		environ = loan.environment;
		tzset();
	}
}
