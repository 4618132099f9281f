#pragma once

#include "client/runner/file/screen_file.h"

/* The process in which libjq runs. Each request and answer is a line that starts with its kind. */

#define REQUEST_DEFINE 'D'    /* NAME JSON */
#define REQUEST_INPUT 'I'     /* A space, and JSON. */
#define REQUEST_VARIABLES 'V' /* A space, and an object whose members hide the defined names. */
#define REQUEST_RUN 'R'       /* INDEX WALL. It is the only one that is answered. */

#define ANSWER_MISTAKE 'M' /* INDEX MESSAGE, for each formula that does not compile. */
#define ANSWER_READY 'K'   /* It follows the mistakes. */
#define ANSWER_RESULT '='  /* JSON */
#define ANSWER_ERROR '!'   /* MESSAGE */

/* The whole life of a process that has just been forked. Returns the status to exit with. */
int child_serve(const struct screen_file *file, int socket);
