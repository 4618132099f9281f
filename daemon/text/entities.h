#pragma once

#include <stdint.h>

/* The character that an HTML entity such as &euro; or &#8364; stands for, or 0. */
uint32_t entity_decode(const char *entity);
