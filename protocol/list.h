#pragma once

#include <stdbool.h>

#include "protocol/macros.h"

/* A circular, doubly linked list. The head and the links inside its members have one type. */
struct list {
	struct list *prev, *next;
};

static inline void list_init(struct list *list) {
	list->prev = list->next = list;
}

static inline bool list_empty(const struct list *list) {
	return list->next == list;
}

/* Puts `link` last; or, given a member's link for `list`, just before that member. */
static inline void list_append(struct list *list, struct list *link) {
	*link = (struct list){list->prev, list};
	list->prev->next = link;
	list->prev = link;
}

/* Leaves `link` empty, so removing it again is harmless. */
static inline void list_remove(struct list *link) {
	link->prev->next = link->next;
	link->next->prev = link->prev;
	list_init(link);
}

/* The list must not be empty. */
static inline struct list *list_take_first(struct list *list) {
	struct list *first = list->next;
	list->next = first->next;
	list->next->prev = list;
	list_init(first);
	return first;
}

/* Moves all the members of `from` to the end of `list`. */
static inline void list_take_all(struct list *list, struct list *from) {
	if (!list_empty(from)) {
		from->next->prev = list->prev;
		from->prev->next = list;
		list->prev->next = from->next;
		list->prev = from->prev;
		list_init(from);
	}
}

/* Declares `item` and visits each member. The body may remove the one that it is given. */
#define list_for_each(type, item, head, member)                                                 \
	for (__typeof__(type) *(item) = CONTAINER_OF((head)->next, type, member),                   \
	                      *item##_next = CONTAINER_OF((head)->next->next, type, member);        \
	     (char *)(item) + offsetof(type, member) != (const char *)(head); (item) = item##_next, \
	                      item##_next = CONTAINER_OF(                                           \
							  ((struct list *)((char *)(item) + offsetof(type, member)))->next, \
							  type, member))
