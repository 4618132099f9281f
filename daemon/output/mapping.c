#include "output/mapping.h"

#include <sys/mman.h>

/* The list is global for the SIGBUS handler. Only the loop's thread changes it, and never during a
 * frame. */
static struct list mappings = {&mappings, &mappings};

static void handle_bus_error(int number, siginfo_t *info, void *context) {
	list_for_each(struct mapping, mapping, &mappings, link) {
		if ((uintptr_t)info->si_addr - (uintptr_t)mapping->start < mapping->bytes &&
		    mmap(mapping->start, mapping->bytes, PROT_READ | PROT_WRITE,
		         MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != MAP_FAILED) {
			mapping->lost = true;
			return;
		}
	}
	signal(SIGBUS, SIG_DFL);
	raise(SIGBUS);
}

bool mapping_open(struct mapping *mapping, int fd, off_t offset, size_t bytes) {
	void *start = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, fd, offset);
	if (start == MAP_FAILED) {
		return false;
	}
	/* A forked process that inherited the mapping would keep the device open. */
	madvise(start, bytes, MADV_DONTFORK);
	*mapping = (struct mapping){start, bytes};
	list_append(&mappings, &mapping->link);
	struct sigaction action = {.sa_sigaction = handle_bus_error, .sa_flags = SA_SIGINFO};
	sigaction(SIGBUS, &action, NULL);
	return true;
}

void mapping_close(struct mapping *mapping) {
	if (mapping->start) {
		list_remove(&mapping->link);
		munmap(mapping->start, mapping->bytes);
		*mapping = (struct mapping){0};
	}
}
