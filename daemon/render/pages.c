#include "render/pages.h"

#include <stdio.h>
#include <string.h>

#include "base/clock.h"
#include "protocol/json_writer.h"
#include "render/trouble.h"

/* The time of a page that has no `for`, where others have one and there is no `cycle`. */
#define USUAL_TURN_SECONDS 10
/* How often a page that waits for its video looks whether that still plays. */
#define VIDEO_WATCH_SECONDS 1
/* A picture has no ttl to tell that its player has died, so after this long it counts as dead. */
#define LONGEST_STILL_SECONDS 900

static void copy_name(char to[PAGE_NAME_BYTES], const char *name) {
	if (to != name) {
		snprintf(to, PAGE_NAME_BYTES, "%s", name ? name : "");
	}
}

static bool cycles(const struct pages *pages, const struct tree *tree) {
	return pages->cycle_seconds > 0 || (!pages->stopped && tree->timed_page_count);
}

static bool has_choice(const struct pages *pages, const struct tree *tree) {
	return *pages->chosen && (!pages->may_yield || tree_has_page(tree, pages->chosen));
}

static const char *page_after(const struct tree *tree, const char *name) {
	return tree_page_after(tree, name) ?: tree_page_after(tree, "");
}

/* The page that shows while there is no visit. */
static const char *lasting_page(const struct pages *pages, const struct tree *tree) {
	bool is_chosen = has_choice(pages, tree);
	if (is_chosen && (pages->insisted || tree_page_is_due(tree, pages->chosen))) {
		return pages->chosen;
	}
	if (is_chosen && cycles(pages, tree)) {
		return page_after(tree, pages->chosen);
	}
	bool has_home = tree_has_page(tree, pages->home) && tree_page_is_due(tree, pages->home);
	return has_home ? pages->home : tree_page_after(tree, "");
}

const char *pages_current(const struct pages *pages, const struct tree *tree) {
	return *pages->visit.page ? pages->visit.page : lasting_page(pages, tree);
}

void pages_note_departure(struct pages *pages, const struct node *node) {
	pages->may_yield |= node->page && strcmp(node->page->name, pages->chosen) == 0;
}

/* The cycle leaves a page that is not due even for no page at all. */
bool pages_can_turn(const struct pages *pages, const struct tree *tree) {
	const char *current = lasting_page(pages, tree);
	if (!current || *pages->visit.page || !cycles(pages, tree)) {
		return false;
	}
	const char *next = page_after(tree, current);
	return next ? strcmp(next, current) != 0 : !tree_page_is_due(tree, current);
}

static double usual_seconds(const struct pages *pages) {
	return pages->cycle_seconds > 0 ? pages->cycle_seconds : USUAL_TURN_SECONDS;
}

static double turn_seconds(const struct pages *pages, const struct tree *tree) {
	double own = tree_page_time(tree, pages->timed).seconds;
	return own > 0 ? own : usual_seconds(pages);
}

bool pages_plan_turn(struct pages *pages, const struct tree *tree, double now) {
	const char *current = lasting_page(pages, tree);
	if (current && has_choice(pages, tree) && cycles(pages, tree)) {
		copy_name(pages->chosen, current); /* The cycle does not go back to a page that it left. */
	}
	if (strcmp(current ? current : "", pages->timed) != 0) {
		pages->since = now;
		copy_name(pages->timed, current);
	}
	bool could_turn = pages->can_turn;
	pages->can_turn = pages_can_turn(pages, tree);
	if (pages->can_turn && !could_turn && pages->since + turn_seconds(pages, tree) < now) {
		pages->since = now;
	}
	pages->turn_at = pages->since + turn_seconds(pages, tree);
	return pages->can_turn;
}

const char *pages_next(const struct pages *pages, const struct tree *tree, double *at) {
	const char *current = lasting_page(pages, tree);
	*at = *pages->visit.page ? pages->visit.until : pages->turn_at;
	return *pages->visit.page            ? current
	       : pages_can_turn(pages, tree) ? page_after(tree, current)
	                                     : NULL;
}

/* What is on every page is no page's video. */
static bool is_on_page(const struct node *node, const char *page) {
	return node_suits_page(node, page) && !node_suits_page(node, NULL) && node_is_visible(node);
}

/* Whether something on the page is fed by a player, which will say when it has ended. */
static bool plays_video(const struct tree *tree, const char *page, double now) {
	tree_for_each(node, tree) {
		if (node_can_play(node) && (node->state || record_find(node->record, F_SOURCE)) &&
		    !node->stale && node_age(node, now) < LONGEST_STILL_SECONDS && is_on_page(node, page)) {
			return true;
		}
	}
	return false;
}

static void choose(struct pages *pages, const struct tree *tree, const char *page, double now) {
	copy_name(pages->chosen, page);
	copy_name(pages->timed, pages->chosen);
	pages->insisted = pages->strayed = false;
	pages->since = now;
	pages->turn_at = now + turn_seconds(pages, tree);
}

static void go_on(struct pages *pages, const struct tree *tree, double now) {
	if (pages_can_turn(pages, tree)) {
		choose(pages, tree, page_after(tree, lasting_page(pages, tree)), now);
	}
}

void pages_turn(struct pages *pages, const struct tree *tree, double now) {
	if (tree_page_time(tree, pages->timed).video && plays_video(tree, pages->timed, now)) {
		pages->since = now + VIDEO_WATCH_SECONDS - turn_seconds(pages, tree);
		pages->turn_at = now + VIDEO_WATCH_SECONDS;
	} else {
		go_on(pages, tree, now);
	}
}

/* The page that was on gets the rest of its turn. */
static void end_visit(struct pages *pages, double now) {
	if (*pages->visit.page) {
		pages->since = fmin(pages->since + now - pages->visit.since, now);
		pages->visit = (struct visit){0};
	}
}

bool pages_end_video(struct pages *pages, const struct tree *tree, const struct node *node,
                     double now) {
	const char *current = pages_current(pages, tree);
	if (!current || !is_on_page(node, current)) {
		return false;
	}
	if (pages->visit.video) {
		end_visit(pages, now);
		return true;
	}
	bool turns = tree_page_time(tree, current).video && pages_can_turn(pages, tree);
	if (turns) {
		go_on(pages, tree, now);
	}
	return turns;
}

static double home_after(const struct pages *pages) {
	return pages->home_after > 0 ? pages->home_after : fields[F_AFTER].initial.number;
}

double pages_advance(struct pages *pages, const struct tree *tree, double now, double used_at,
                     bool *changed) {
	struct visit *visit = &pages->visit;
	if (visit->video && visit->until <= now && plays_video(tree, visit->page, now)) {
		visit->until = now + VIDEO_WATCH_SECONDS;
	}
	if (*visit->page && visit->until > now) {
		return visit->until;
	}
	*changed |= *visit->page;
	end_visit(pages, now);
	if (!*pages->home || !pages->strayed || strcmp(pages->chosen, pages->home) == 0) {
		return NEVER;
	}
	double home_at = fmax(used_at, pages->since) + home_after(pages);
	if (home_at > now) {
		return home_at;
	}
	choose(pages, tree, pages->home, now);
	pages->may_yield = *changed = true;
	return NEVER;
}

void pages_turn_to(struct pages *pages, const struct tree *tree, const char *page, double now) {
	const char *current = pages_current(pages, tree);
	pages->transition.backward = current && tree_compare_pages(tree, page, current) < 0;
	choose(pages, tree, page, now);
	pages->visit = (struct visit){0};
	pages->insisted = !tree_page_is_due(tree, pages->chosen);
	pages->may_yield = false;
	pages->strayed = true;
}

int pages_list(const struct tree *tree, const struct value *order,
               const char *names[LIMIT_OPTIONS]) {
	int count = 0;
	if (order) {
		value_for_each(name, order) {
			names[count++] = value_text(name);
		}
		return count;
	}
	for (const char *name = ""; count < LIMIT_OPTIONS && (name = tree_page_after(tree, name));) {
		names[count++] = name;
	}
	return count;
}

/* A visit that follows another returns to what was on before the first. */
static void begin_visit(struct pages *pages, const struct record *show, double now) {
	struct visit *visit = &pages->visit;
	struct page_time time;
	page_time_parse(record_text(show, F_VISIT), &time);
	visit->since = *visit->page ? visit->since : now;
	visit->until = now + (time.video ? usual_seconds(pages) : time.seconds);
	visit->video = time.video;
	copy_name(visit->page, record_text(show, F_PAGE));
}

/* A script that repeats its `show cycle=` must not start the cycle again. */
static void set_course(struct pages *pages, const struct record *show, bool has_page, double now) {
	const char *page = has_page ? record_text(show, F_PAGE) : NULL;
	double cycle = record_number(show, F_CYCLE);
	if (cycle > 0 && cycle == pages->cycle_seconds && (!page || strcmp(page, pages->start) == 0)) {
		return;
	}
	if (has_page) {
		copy_name(pages->chosen, page);
		pages->may_yield = false;
		pages->visit = (struct visit){0};
		pages->insisted = pages->strayed = page && cycle == 0;
	}
	memcpy(pages->start, pages->chosen, sizeof pages->start);
	pages->cycle_seconds = cycle;
	pages->stopped = cycle == 0 && (page || record_find(show, F_CYCLE));
	pages->since = now;
}

void pages_show(struct pages *pages, const struct record *show, double now) {
	if (record_mentions(show, F_SWIPE)) {
		pages->swipes = record_boolean(show, F_SWIPE);
	}
	if (record_mentions(show, F_TRANSITION)) {
		pages->transition.kind = record_keyword(show, F_TRANSITION);
	}
	if (record_mentions(show, F_HOME)) {
		copy_name(pages->home, record_text(show, F_HOME));
	}
	if (record_mentions(show, F_AFTER)) {
		pages->home_after = record_find(show, F_AFTER) ? record_number(show, F_AFTER) : 0;
	}
	bool visits = record_find(show, F_VISIT), has_page = record_mentions(show, F_PAGE) && !visits;
	if (has_page || record_mentions(show, F_CYCLE)) {
		set_course(pages, show, has_page, now);
	}
	if (visits) {
		begin_visit(pages, show, now);
	}
}

/* To name a page without a `cycle` would stop the cycle that the pages' own times have started. */
static bool names_page(const struct pages *pages, const struct tree *tree) {
	return has_choice(pages, tree) && (pages->cycle_seconds > 0 || !cycles(pages, tree));
}

bool pages_were_chosen(const struct pages *pages, const struct tree *tree) {
	return names_page(pages, tree) || pages->cycle_seconds > 0 || pages->swipes ||
	       (pages->stopped && tree->timed_page_count) || *pages->home || pages->home_after > 0 ||
	       pages->transition.kind;
}

void pages_encode_members(struct buffer *out, const struct pages *pages, const struct tree *tree) {
	json_put_string(out, "op", "show");
	if (names_page(pages, tree)) {
		json_put_string(out, "page", pages->chosen);
	}
	if (pages->cycle_seconds > 0 ||
	    (pages->stopped && tree->timed_page_count && !names_page(pages, tree))) {
		json_put_number(out, "cycle", pages->cycle_seconds);
	}
	if (pages->swipes) {
		json_put_boolean(out, "swipe", true);
	}
	if (*pages->home) {
		json_put_string(out, "home", pages->home);
	}
	if (pages->home_after > 0) {
		json_put_number(out, "after", pages->home_after);
	}
	if (pages->transition.kind) {
		json_put_string(out, "transition", fields[F_TRANSITION].keywords[pages->transition.kind]);
	}
}
