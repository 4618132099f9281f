#include "client/runner/screen/backlog.h"

#include <stdlib.h>
#include <string.h>

#include "client/runner/base/memory.h"

#define MAX_BYTES (1 << 20)

struct entry {
	char *json;
	double since;
	struct list link;
};

#define backlog_for_each(item, backlog) \
	list_for_each(struct entry, item, &(backlog)->commands, link)

static void drop(struct backlog *backlog, struct entry *entry) {
	backlog->bytes -= strlen(entry->json);
	list_remove(&entry->link);
	free(entry->json);
	free(entry);
}

void backlog_init(struct backlog *backlog, struct channel *channel) {
	*backlog = (struct backlog){channel};
	list_init(&backlog->commands);
}

void backlog_finish(struct backlog *backlog) {
	backlog_for_each(entry, backlog) {
		drop(backlog, entry);
	}
}

void backlog_add(struct backlog *backlog, const cJSON *command) {
	struct entry *entry = memory_allocate(sizeof *entry);
	*entry = (struct entry){cJSON_PrintUnformatted(command), loop_now(backlog->channel->loop)};
	list_append(&backlog->commands, &entry->link);
	backlog->bytes += strlen(entry->json);
	backlog_for_each(oldest, backlog) {
		if (backlog->bytes <= MAX_BYTES) {
			break;
		}
		drop(backlog, oldest);
	}
}

void backlog_send(struct backlog *backlog) {
	backlog_for_each(entry, backlog) {
		cJSON *command = cJSON_Parse(entry->json);
		json_set_number(command, "age", loop_now(backlog->channel->loop) - entry->since);
		channel_send(backlog->channel, command, NULL);
		cJSON_Delete(command);
		drop(backlog, entry);
	}
}
