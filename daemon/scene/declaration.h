#pragma once

/* What each owner declared last, and whether the client that looks after it is still there. */

#include "scene/scene.h"
#include "scene/subject.h"

/* The owner of what --scene says. No client can have this name. */
#define OWNER_SCENE_FILE ""

struct declaration {
	struct index subjects; /* By key. */
	const void *holder;    /* Stands for the connection that holds it, or is NULL. */
	bool abandoned;        /* It had a holder, which has gone. */
	char owner[];
};

/* It is in no scene yet. NULL when out of memory. */
struct declaration *declaration_create(struct budget *budget, const char *owner);

/* Takes NULL. */
void declaration_destroy(struct declaration *declaration);

/* `declaration` and `name` may be NULL. */
struct subject *declaration_find(const struct declaration *declaration, const char *kind,
                                 const char *name);

/* The subject of this key, which is made if it is missing. NULL when out of memory. */
struct subject *declaration_subject(struct declaration *declaration, struct budget *budget,
                                    const char *key);

static inline bool declaration_is_scene_file(const struct declaration *declaration) {
	return !*declaration->owner;
}

/* The scene's declaration for this owner, which is made if it is missing. NULL without memory. */
struct declaration *scene_declaration(struct scene *scene, const char *owner);

/* Destroys one of the scene's declarations, and leaves its objects as they are. */
void scene_forget_declaration(struct scene *scene, struct declaration *declaration);

/* After `clear`: frees what the declarations that nobody holds said of objects. */
void scene_forget_declared_objects(struct scene *scene);

/*
 * Marks a declaration's objects as abandoned or not. If they are, it raises the problem, and those
 * with a `source` turn stale until they are renewed or declared again.
 */
void scene_set_abandoned(struct scene *scene, struct declaration *declaration, bool abandoned);

bool scene_has_holder(const struct scene *scene, const void *holder);

/* Abandons every declaration that this connection holds. */
void scene_release_holder(struct scene *scene, const void *holder);
