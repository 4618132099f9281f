#include "commands/draft.h"

bool draft_plan(struct call *call, const struct buffer *records) {
	bool paints = false, independent = !call->host->direct;
	call->records_end = records->length ? records->data + records->length : NULL;
	for (const struct record *record = records->length ? record_in(records) : NULL; record;
	     record = call_next(call, record)) {
		const struct handler *handler = handler_for(record);
		paints |= handler == &paint_handler;
		independent &= !handler->depends_on_painting;
	}
	call->draft = paints && independent ? DRAFT_ALLOWED : DRAFT_NEVER;
	return paints;
}

bool draft_begin(struct call *call) {
	call->draft = DRAFT_PAINTING;
	for (int i = 0; i < call->scene->view_count; i++) {
		if (!painting_begin_draft(&call->host->paintings[i])) {
			return false;
		}
	}
	return true;
}

enum progress draft_paint(struct call *call, const struct handler *handler) {
	enum progress progress = handler == &paint_handler ? handler->run(call) : PROGRESS_DONE;
	if (progress == PROGRESS_DONE || progress == PROGRESS_FAILED) {
		call_release(call);
	}
	return progress;
}

void draft_end(struct call *call) {
	for (int i = 0; call->draft >= DRAFT_PAINTING && i < call->scene->view_count; i++) {
		painting_end_draft(&call->host->paintings[i], call->draft == DRAFT_PAINTED);
	}
	call->draft = DRAFT_NEVER;
}
