#pragma once

/* Each file here stands in for a part that `make WITH_NAME=no` leaves out. See mk/switches.mk. */

#define NEEDS_SWITCH(what, name) "this build has no " what ": it needs WITH_" name "=yes"
