#include "scene/declaration.h"

#include <stdio.h>
#include <string.h>

#include "protocol/utf8.h"
#include "scene/problem.h"

struct declaration *declaration_create(struct budget *budget, const char *owner) {
	size_t bytes = strlen(owner) + 1;
	struct declaration *declaration = budget_calloc(budget, 1, sizeof *declaration + bytes);
	if (declaration) {
		memcpy(declaration->owner, owner, bytes);
	}
	return declaration;
}

void declaration_destroy(struct declaration *declaration) {
	if (declaration) {
		index_for_each(struct subject, subject, &declaration->subjects) {
			subject_destroy(subject);
		}
		index_finish(&declaration->subjects);
		budget_free(declaration);
	}
}

struct subject *declaration_find(const struct declaration *declaration, const char *kind,
                                 const char *name) {
	char key[SUBJECT_KEY_BYTES];
	return declaration ? index_find(&declaration->subjects, subject_key(key, kind, name)) : NULL;
}

struct subject *declaration_subject(struct declaration *declaration, struct budget *budget,
                                    const char *key) {
	struct subject *subject = index_find(&declaration->subjects, key);
	if (!subject && (subject = subject_create(budget, key)) &&
	    !index_add(&declaration->subjects, budget, subject->key, subject)) {
		subject_destroy(subject);
		return NULL;
	}
	return subject;
}

struct declaration *scene_declaration(struct scene *scene, const char *owner) {
	struct budget *budget = scene->resources.budget;
	struct declaration *declaration = index_find(&scene->declarations, owner);
	if (!declaration && (declaration = declaration_create(budget, owner)) &&
	    !index_add(&scene->declarations, budget, declaration->owner, declaration)) {
		declaration_destroy(declaration);
		return NULL;
	}
	return declaration;
}

void scene_forget_declaration(struct scene *scene, struct declaration *declaration) {
	index_remove(&scene->declarations, declaration->owner);
	if (!scene->declarations.count) {
		index_finish(&scene->declarations);
	}
	declaration_destroy(declaration);
	scene->structure_revision++;
}

void scene_forget_declared_objects(struct scene *scene) {
	for (size_t i = scene->declarations.count; i-- > 0;) {
		struct declaration *declaration = scene->declarations.entries[i].item;
		struct index *subjects = &declaration->subjects;
		for (size_t at = subjects->count; !declaration->holder && at-- > 0;) {
			struct subject *subject = subjects->entries[at].item;
			if (subject_name(subject, SUBJECT_OBJECT) || subject_name(subject, SUBJECT_GROUP)) {
				index_remove(subjects, subject->key);
				subject_destroy(subject);
			}
		}
		if (!declaration->holder && !subjects->count) {
			scene_forget_declaration(scene, declaration);
		}
	}
}

/* The problem has the declaration's owner and is not declared, so the next `declare` removes it. */
static void raise_problem(struct scene *scene, const char *owner) {
	size_t length = strlen(owner);
	const char *slash = memrchr(owner, '/', length - 1);
	uint32_t hash = 0;
	for (size_t i = 0; i < length; i++) {
		hash = hash * 31 + (unsigned char)owner[i];
	}
	char id[32], text[256];
	snprintf(id, sizeof id, "not-running/%08x", hash);
	const char *name = slash ? slash + 1 : owner;
	snprintf(text, sizeof text, "%.*s is not running",
	         (int)utf8_valid_length(name, strnlen(name, 200)), name);
	scene_raise_problem(scene, &(struct problem){id, text, owner});
}

void scene_set_abandoned(struct scene *scene, struct declaration *declaration, bool abandoned) {
	bool is_missed = false;
	declaration->abandoned = abandoned;
	index_for_each(struct subject, subject, &declaration->subjects) {
		const char *id = subject_name(subject, SUBJECT_OBJECT);
		struct node *node = id ? tree_find(&scene->tree, id) : NULL;
		if (!node || node->abandoned == abandoned) {
			continue;
		}
		bool has_source = record_find(node->record, F_SOURCE);
		node->abandoned = abandoned;
		node->unfed |= abandoned && has_source;
		if (has_source || record_boolean(node->record, F_HANDLED)) {
			is_missed = true;
			scene_review_age(scene, node);
			scene_invalidate(scene, node);
		}
	}
	if (abandoned && is_missed) {
		raise_problem(scene, declaration->owner);
	}
}

bool scene_has_holder(const struct scene *scene, const void *holder) {
	index_for_each(struct declaration, declaration, &scene->declarations) {
		if (declaration->holder == holder) {
			return true;
		}
	}
	return false;
}

void scene_release_holder(struct scene *scene, const void *holder) {
	index_for_each(struct declaration, declaration, &scene->declarations) {
		if (declaration->holder == holder) {
			declaration->holder = NULL;
			scene_set_abandoned(scene, declaration, true);
		}
	}
}
