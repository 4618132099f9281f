#pragma once

/* What --version prints: the version, and then the switches that were on and off in this build. */
extern const char version_text[];
