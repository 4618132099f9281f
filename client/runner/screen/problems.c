#include "client/runner/screen/problems.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/runner/base/memory.h"
#include "protocol/utf8.h"

struct problem {
	char *text;
	int holders;
	struct list link;
};

#define problems_for_each(item, problems) \
	list_for_each(struct problem, item, &(problems)->all, link)

void problems_init(struct problems *problems, struct channel *channel, const char *owner) {
	*problems = (struct problems){channel, owner};
	list_init(&problems->all);
}

static cJSON *make_command(const struct problems *problems, const struct problem *problem,
                           bool removes) {
	char id[32];
	snprintf(id, sizeof id, "problem-%08x",
	         text_hash(text_hash(HASH_START, problems->owner), problem->text));
	cJSON *command = cJSON_CreateObject();
	json_set_string(command, "op", removes ? "remove" : "problem");
	json_set_string(command, "id", id);
	if (!removes) {
		json_set_string(command, "text", problem->text);
	}
	return command;
}

static void send_change(const struct problems *problems, const struct problem *problem,
                        bool removes) {
	if (problems->channel) {
		cJSON *command = make_command(problems, problem, removes);
		if (!removes) {
			json_set_string(command, "owner", problems->owner);
		}
		channel_send(problems->channel, command, NULL);
		cJSON_Delete(command);
	}
}

static struct problem *hold(struct problems *problems, char *text) {
	problems_for_each(problem, problems) {
		if (strcmp(problem->text, text) == 0) {
			free(text);
			problem->holders++;
			return problem;
		}
	}
	struct problem *problem = memory_allocate(sizeof *problem);
	*problem = (struct problem){text, 1};
	list_append(&problems->all, &problem->link);
	send_change(problems, problem, false);
	return problem;
}

void problems_set(struct problems *problems, struct problem **slot, const char *text) {
	struct problem *old = *slot;
	char *printable = text_copy(text);
	if (printable) {
		utf8_make_printable(printable);
	}
	*slot = printable ? hold(problems, printable) : NULL;
	if (old && --old->holders == 0) {
		send_change(problems, old, true);
		list_remove(&old->link);
		free(old->text);
		free(old);
	}
}

void problems_declare(const struct problems *problems, cJSON *commands) {
	problems_for_each(problem, problems) {
		cJSON_AddItemToArray(commands, make_command(problems, problem, false));
	}
}

void problems_send_all(const struct problems *problems) {
	problems_for_each(problem, problems) {
		send_change(problems, problem, false);
	}
}

void problems_freeze(struct problems *problems) {
	problems->channel = NULL;
}
