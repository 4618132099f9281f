#include "client/command/report.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "protocol/utf8.h"

static void derive_brief(struct fault *fault, const char *format, const char *otherwise) {
	size_t length = strcspn(format, ":%");
	if (format[length] == '%' || length >= sizeof fault->brief) {
		fault_brief(fault, otherwise);
	} else {
		snprintf(fault->brief, sizeof fault->brief, "%.*s", (int)length, format);
	}
}

bool fault_brief(struct fault *fault, const char *brief) {
	snprintf(fault->brief, sizeof fault->brief, "%s", brief);
	return false;
}

bool fault_at(struct fault *fault, unsigned long line, const char *format, ...) {
	fault->status = STATUS_REFUSED;
	fault->line = line;
	derive_brief(fault, format, "the data cannot be read");
	va_list arguments;
	va_start(arguments, format);
	vsnprintf(fault->message, sizeof fault->message, format, arguments);
	va_end(arguments);
	return false;
}

bool fault_usage(struct fault *fault, const char *format, ...) {
	fault->status = STATUS_USAGE;
	fault->line = 0;
	derive_brief(fault, format, "a setting is wrong");
	va_list arguments;
	va_start(arguments, format);
	vsnprintf(fault->message, sizeof fault->message, format, arguments);
	va_end(arguments);
	return false;
}

bool fault_locate(struct fault *fault, const char *name) {
	struct fault inner = *fault;
	if (inner.line) {
		fault_at(fault, 0, "%.160s:%lu: %.320s", name, inner.line, inner.message);
	} else {
		fault_at(fault, 0, "%.160s: %.320s", name, inner.message);
	}
	fault->status = inner.status;
	return fault_brief(fault, inner.brief);
}

enum status report(enum status status, const char *format, ...) {
	char message[1024];
	va_list arguments;
	va_start(arguments, format);
	vsnprintf(message, sizeof message, format, arguments);
	va_end(arguments);
	utf8_make_printable(message);
	fflush(stdout);
	fprintf(stderr, "scanout: %s\n", message);
	return status;
}

enum status report_fault(const struct fault *fault) {
	return report(fault->status, "%s", fault->message);
}

enum status report_no_memory(void) {
	return report(STATUS_REFUSED, "out of memory");
}
