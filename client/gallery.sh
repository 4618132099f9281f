#!/bin/sh
# `make gallery`: draws the README's pictures from the examples. It needs vipsthumbnail.
# Usage: gallery.sh BUILD-FOLDER PICTURE-FOLDER
set -eu
PATH=$(cd "$1" && pwd):$PATH
pictures=$(cd "$2" && pwd)
cd "$(dirname "$0")/examples"

work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

# draw NAME SIZE SECONDS WIDTH [TIME]: runs the screen file for that long, so that histories can fill.
# The picture is taken while it runs, since its values turn stale when it ends.
draw() {
	# shellcheck disable=SC2016 # The inner shell expands these.
	scanoutd --output headless --size "$2" ${5:+--clock "$5"} -- sh -ec '
		scanout run "$0.scanout" &
		sleep "$1"
		scanout screenshot "$2"
		kill $!
		wait' "$1" "$3" "$work/$1.png"
	vipsthumbnail "$work/$1.png" --size "$4x" -o "$pictures/$1.png[palette,strip]"
}

draw wall 1920x1080 3 1280
draw charts 1920x1080 3 1280
draw hall 1280x800 5 800 "$(date +%F)T14:07Z" # The sample weather is that of an afternoon.
draw menu 1920x1080 3 800
draw panel 800x480 3 800
