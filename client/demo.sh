#!/bin/sh
# `make demo`: this machine's figures in a browser on a desktop, or else on a free display, or else in
# the terminal. Usage: demo.sh BUILD-FOLDER [OUTPUT]    OUTPUT is as for scanoutd --output.
set -eu
build=$(cd "$1" && pwd)
output=${2:-}
screen=$(dirname "$0")/examples/machine.scanout
export PATH="$build:$PATH"

if [ -z "$output" ] && [ -n "${DISPLAY:-}${WAYLAND_DISPLAY:-}" ]; then
	echo "Edit $screen, and this page follows. Ctrl-C ends it."
	exec scanout view "$screen"
fi

# show OUTPUT SECONDS
show() {
	# shellcheck disable=SC2016 # The inner shell expands these.
	scanoutd --output "$1" -- sh -ec '
		timeout --foreground "$(($1 + 1))" scanout run "$2" &
		sleep "$1"
		scanout screenshot "$3"
		if [ "$0" = headless ] && [ -t 1 ]; then scanout preview; fi
		wait' "$1" "$2" "$screen" "$build/demo.png"
}

if [ "$output" = headless ] || { [ -z "$output" ] && ! scanoutd --probe >/dev/null 2>&1; }; then
	echo "Running $screen with no display; scanoutd --probe says which can be used."
	show headless 6
else
	echo "$screen is on the display, for 30 seconds."
	# The daemon refuses a console whose keys it cannot take, as over SSH.
	show "${output:-auto}" 30 || show headless 6
fi
echo "The picture is in $1/demo.png."
