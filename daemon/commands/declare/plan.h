#pragma once

/*
 * A `declare` while it is carried out. Its commands are sorted by subject (plan.c), each subject
 * that has changed is tried out and then applied (objects.c and settings.c), and the groups are
 * checked and tidied (structure.c). declare.c takes it through those steps.
 */

#include "commands/call.h"
#include "commands/declare/difference.h"
#include "scene/declaration.h"

struct declared_command {
	const struct record *record;
	size_t index; /* Its place in `commands`. */
};

/* One subject of the new declaration. */
struct entry {
	struct subject *subject;
	const struct subject *old; /* What was declared of it before, or NULL. */
	struct subject *adopted;   /* Owned: stands for `old` where only the `owner` field is known. */
	enum op_id op;
	const char *name;       /* An id, an image's or a page's name, or a screen's number. */
	struct buffer commands; /* Of struct declared_command. Empty for a group that members name. */
	size_t position;        /* Among the plan's entries. */
	bool is_object;
	bool due;     /* It has to be applied. */
	bool refused; /* Only --scene goes on after that, without it. */

	/* For an object. */
	bool made;         /* It was not in the scene, or nothing of it could stay. */
	bool afresh;       /* Its live values do not suit its new fields, so they go. */
	const char *group; /* The group that its commands name, or NULL. */
	int depth;         /* How many groups it will be in. */

	const struct value *order; /* For a group that members name: that of the first to have one. */
	struct image *image;
};

/* The changes to one object. They may be large, so they are worked out once to try, once to apply.
 */
struct edit {
	struct difference difference;
	struct buffer base; /* The record that the object will have. */
	bool drops_data;
};

struct plan {
	struct call *call;
	struct scene *scene;
	struct budget *budget;
	const struct record *declare;
	const char *owner;
	struct declaration *declaration; /* The new one, until the scene has it. */
	struct index by_key;             /* Of struct entry. */
	struct buffer entries;           /* Pointers to the same, in the order of the commands. */
	struct index earlier; /* The declarations that it replaces: its owner's, and any taken over. */
	struct index spared;  /* The items of `spare`. */
	struct named_images images; /* What its `load` commands bring, while objects are tried out. */
	uint64_t last_serial;       /* The tree's, before anything is applied. */
	double more_screenfuls;
	size_t more_bytes;
	bool keeps_live_values; /* Nothing in it counts as a change. */
	bool refused;

	/* Where the work goes on in the next turn. */
	int step;
	size_t position, command;
	const struct value *unread;
	struct edit edit; /* Of the object in hand, or with an empty base, of none. */
};

#define plan_for_each(item, plan)                                                          \
	for (struct entry * (item), **item##_at = (struct entry **)(plan)->entries.data;       \
	     item##_at && (char *)item##_at < (plan)->entries.data + (plan)->entries.length && \
	     ((item) = *item##_at);                                                            \
	     item##_at++)

static inline size_t plan_count(const struct plan *plan) {
	return plan->entries.length / sizeof(struct entry *);
}

static inline struct entry *plan_entry(const struct plan *plan, size_t position) {
	return ((struct entry **)plan->entries.data)[position];
}

static inline size_t entry_command_count(const struct entry *entry) {
	return entry->commands.length / sizeof(struct declared_command);
}

static inline struct declared_command entry_command(const struct entry *entry, size_t position) {
	return ((const struct declared_command *)entry->commands.data)[position];
}

/* plan.c */

/* Whether the op can be declared, though it makes no object. */
bool op_is_setting(enum op_id op);

/* Takes over `declaration`, which may have subjects already. NULL when out of memory. */
struct plan *plan_create(struct call *call, struct declaration *declaration);

/* Reports the call's error as that of the command at `index`. `entry` may be NULL. */
void plan_refuse(struct plan *plan, struct entry *entry, size_t index);

/* The same for the call's warning, if it has one. */
void plan_note_warning(struct plan *plan, size_t index);

/* Sorts a command in. A fault is reported. */
void plan_add(struct plan *plan, struct declared_command command);

void plan_find_spared(struct plan *plan);

/* Finds the earlier declarations, and what they said of each entry. Conflicts are reported. */
void plan_find_earlier(struct plan *plan);

/* NULL unless the new declaration has it. */
struct entry *plan_find(const struct plan *plan, const char *kind, const char *name);

/* Whether `spare` has this id, or a prefix of it that ends with a slash. */
bool plan_spares(const struct plan *plan, const char *id);

/* Whether a declaration that stays has this subject, and with a `field`, that field of it. */
bool plan_others_declare(const struct plan *plan, const char *key, const char *field);

/* Puts the new declaration in the place of the earlier ones. */
void plan_commit(struct plan *plan);

/* objects.c and settings.c. Each goes on from the plan's `command`, and sets the call's error. */

enum progress object_try(struct plan *plan, struct entry *entry);
enum progress object_apply(struct plan *plan, struct entry *entry);
enum progress setting_try(struct plan *plan, struct entry *entry);
enum progress setting_apply(struct plan *plan, struct entry *entry);

/* Resets the fields that an earlier declaration gave a group that stays for others' members. */
void object_reset(struct plan *plan, struct node *node, const struct subject *old);

/* Resets the settings, or with `images` unloads the images, that are no longer declared. */
void settings_drop(struct plan *plan, bool images);

/* Whether a subject is a setting of a screen that this start of the daemon does not have. */
bool setting_lacks_screen(const struct plan *plan, const struct subject *subject);

/* structure.c */

/* Reports groups that would nest badly, and limits that would be passed. */
void structure_check(struct plan *plan);

/* Removes the objects that are no longer declared, and makes way for those that move. */
void structure_prune(struct plan *plan);

/* Gives each group that only its members name the `order` of the first of them. */
void structure_order_groups(struct plan *plan);

/* Stacks the declared objects in the order of their commands. */
void structure_restack(struct plan *plan);
