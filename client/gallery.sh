#!/bin/sh
# `make gallery`: draws the README's pictures from the examples. It needs vipsthumbnail and localedef.
# Usage: gallery.sh BUILD-FOLDER PICTURE-FOLDER
set -eu
PATH=$(cd "$1" && pwd):$PATH
pictures=$(cd "$2" && pwd)
cd "$(dirname "$0")/examples"

work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
localedef -i de_DE -f UTF-8 "$work/de_DE.UTF-8"
export LOCPATH="$work"

# draw NAME SIZE SECONDS WIDTH: runs the screen file for that long, so that histories can fill.
draw() {
	scanoutd --output headless --size "$2" --screenshot "$work/$1.png" -- \
		timeout --foreground --preserve-status "$3" scanout run "$1.scanout"
	vipsthumbnail "$work/$1.png" --size "$4x" -o "$pictures/$1.png[palette,strip]"
}

draw machine 1280x720 65 1280
draw wall 1920x1080 65 1280
draw hall 1080x1920 8 405
draw menu 1920x1080 3 800
draw panel 800x480 3 800
