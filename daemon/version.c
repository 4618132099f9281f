#include "version.h"

const char version_text[] = "scanoutd " SCANOUT_VERSION "\n"
							"with: " SWITCHES_ON "\n"
							"without: " SWITCHES_OFF "\n";
