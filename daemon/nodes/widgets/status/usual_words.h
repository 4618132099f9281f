#pragma once

/* The words of systemd, Docker, Kubernetes, Alertmanager, ip, ZFS and monitoring plug-ins. */

#include "protocol/fields.h"

/*
 * The look of a state such as "up" or "Up 3 hours (unhealthy)", which is that of its worst usual
 * word. Returns that word, or NULL if the text is not known to be good or bad.
 */
const char *usual_words_judge(const char *text, enum look *look);
