#!/bin/sh
# `make demo`: the system monitor on a free display, or else in the terminal, and always as a PNG.
# Usage: demo.sh BUILD-FOLDER [OUTPUT]    OUTPUT is as for scanoutd --output.
set -eu
build=$(cd "$1" && pwd)
output=${2:-}
monitor=$(dirname "$0")/examples/monitor.sh
export PATH="$build:$PATH"

if [ -z "$output" ]; then
	output=headless
	# Under a desktop, its framebuffer may look free, but drawing there would disturb it.
	if [ -z "${DISPLAY:-}${WAYLAND_DISPLAY:-}" ] && scanoutd --probe >/dev/null 2>&1; then
		output=auto
	fi
fi

if [ "$output" != headless ]; then
	echo "The system monitor is on the display, for 30 updates."
	scanoutd --output "$output" --screenshot "$build/demo.png" -- "$monitor" 30 0.5
else
	echo "Drawing the system monitor with no display; scanoutd --probe says which can be used."
	# shellcheck disable=SC2016 # $0 is for the inner shell.
	scanoutd --output headless --screenshot "$build/demo.png" -- \
		sh -c '"$0" 20 0.1 && if [ -t 1 ]; then scanout preview; fi' "$monitor"
fi
echo "The picture is in $1/demo.png."
