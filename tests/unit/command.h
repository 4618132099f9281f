#pragma once

#include "protocol/record.h"

/* Decodes a valid command, which is given an id. In the JSON, ' stands for ". Free the result. */
struct record *command_parse(const char *format, ...) PRINTF_LIKE(1, 2);
