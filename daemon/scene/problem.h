#pragma once

#include "scene/scene.h"

/* Trouble that the daemon finds itself, and shows as a client's `problem` would be. */
struct problem {
	const char *id, *text;
	const char *owner; /* May be NULL. */
	double ttl;        /* Unless 0, it is removed after this long. */
};

/* Logs it, if it cannot be shown. */
void scene_raise_problem(struct scene *scene, const struct problem *problem);
