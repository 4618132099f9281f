#!/bin/sh
# `make demo`: this machine's figures on a free display, or else in the terminal, and always as a PNG.
# Usage: demo.sh BUILD-FOLDER [OUTPUT]    OUTPUT is as for scanoutd --output.
set -eu
build=$(cd "$1" && pwd)
output=${2:-}
screen=$(dirname "$0")/examples/machine.scanout
export PATH="$build:$PATH"

if [ -z "$output" ]; then
	output=headless
	# Under a desktop, its framebuffer may look free, but drawing there would disturb it.
	if [ -z "${DISPLAY:-}${WAYLAND_DISPLAY:-}" ] && scanoutd --probe >/dev/null 2>&1; then
		output=auto
	fi
fi

if [ "$output" != headless ]; then
	seconds=30
	echo "$screen is on the display, for $seconds seconds."
else
	seconds=6
	echo "Running $screen with no display; scanoutd --probe says which can be used."
fi
# shellcheck disable=SC2016 # The inner shell expands these.
scanoutd --output "$output" --screenshot "$build/demo.png" -- sh -ec '
	timeout --foreground --preserve-status "$1" scanout run "$2"
	if [ "$0" = headless ] && [ -t 1 ]; then scanout preview; fi' "$output" "$seconds" "$screen"
echo "The picture is in $1/demo.png."
