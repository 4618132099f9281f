/*
 * Saved state. An input is a manifest and then its parts, with a line of "--" between any two.
 * Parts are named by their checksums, so the manifest says @1 for the first, and so on.
 */

#include <ctype.h>
#include <string.h>
#include <unistd.h>

#include "state/restore.h"
#include "state/snapshot.h"
#include "tests/fuzz/rig.h"

#define MAX_PIECES 10

/* In memory, since every write is synced. */
static char path[] = "/dev/shm/scanout-fuzz-XXXXXX";
static int folder;

static void empty_folder(void) {
	unlinkat(folder, MANIFEST_NAME, 0);
	folder_tidy(folder, &(struct buffer){.data = ""});
}

static void remove_folder(void) {
	rmdir(path);
}

static int split(const uint8_t *data, size_t size, struct buffer pieces[MAX_PIECES]) {
	static const char rule[] = "\n--\n";
	int count = 0;
	for (size_t at = 0; at < size && count < MAX_PIECES; count++) {
		const uint8_t *end = memmem(data + at, size - at, rule, strlen(rule));
		pieces[count] = (struct buffer){.data = (char *)data + at,
		                                .length = (end ? end : data + size) - (data + at)};
		at += pieces[count].length + strlen(rule);
	}
	return count;
}

static void lay_out(const uint8_t *data, size_t size) {
	struct buffer pieces[MAX_PIECES] = {0}, manifest = {0};
	struct part parts[MAX_PIECES] = {0};
	int count = split(data, size, pieces);
	for (int i = 1; i < count; i++) {
		REQUIRE(folder_put_part(folder, &parts[i], "image", pieces[i].data, pieces[i].length));
	}
	const char *text = pieces[0].data;
	for (size_t i = 0; i < pieces[0].length; i++) {
		if (text[i] == '@' && i + 1 < pieces[0].length && isdigit((unsigned char)text[i + 1])) {
			buffer_append_text(&manifest, parts[text[++i] - '0'].name);
		} else {
			buffer_append(&manifest, text + i, 1);
		}
	}
	REQUIRE(folder_put_manifest(folder, &manifest));
	buffer_finish(&manifest);
}

static enum restore_outcome restore(struct rig *rig) {
	rig_init(rig);
	struct restored restored;
	restore_scene(&restored, &rig->scene, rig->host.worker, folder, NULL);
	buffer_finish(&restored.absent_screens);
	rig_frame(rig, 0);
	return restored.outcome;
}

static bool save(struct rig *rig) {
	struct snapshot snapshot;
	bool saved = snapshot_init(&snapshot, &rig->scene, (struct canvas_parts[MAX_SCREENS]){0},
	                           &(struct buffer){0}) &&
	             snapshot_take(&snapshot, INFINITY) == PROGRESS_DONE &&
	             snapshot_write(&snapshot, folder);
	snapshot_finish(&snapshot, folder);
	return saved;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
	if (!folder) {
		bool read_only;
		REQUIRE(mkdtemp(path) && folder_open(path, &folder, &read_only));
		atexit(remove_folder);
	}
	lay_out(data, size);
	struct rig rig;
	bool saved = restore(&rig) != RESTORED_NOTHING && save(&rig);
	bool has_names = rig.scene.resources.named_images.by_name.count;
	rig_finish(&rig);
	/*
	 * Whatever was taken in must come back whole from a save of our own, but for an object whose
	 * image's name has since been given to one that cannot be drawn.
	 */
	if (saved) {
		enum restore_outcome outcome = restore(&rig);
		REQUIRE(outcome == RESTORED_ALL || (has_names && outcome == RESTORED_SOME));
		rig_finish(&rig);
	}
	empty_folder();
	return 0;
}
