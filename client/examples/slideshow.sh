#!/bin/sh
# Shows a folder's pictures in turn, cross-fading, each with its name.
# Usage: slideshow.sh FOLDER [SECONDS [ROUNDS]]    By default 10 seconds each, for ever.
set -u
folder=${1:?usage: slideshow.sh FOLDER [SECONDS [ROUNDS]]}
seconds=${2:-10}
rounds=${3:--1}

scanout --wait 10s ping || exit
while [ "$rounds" -ne 0 ]; do
	shown=0
	for file in "$folder"/*; do
		case $(printf %s "${file##*.}" | tr '[:upper:]' '[:lower:]') in
		jpg | jpeg | png | gif | webp | svg | heic | avif | jxl | tif | tiff | bmp) ;;
		*) continue ;;
		esac
		# A picture that is refused leaves the one before it up.
		if ! scanout image slide file="$file" w=100% h=100% animate=800ms; then
			echo "slideshow.sh: skipped a picture" >&2
			continue
		fi
		name=${file##*/}
		scanout text caption text="${name%.*}" x=3% y=88% w=94% h=9% z=1 size=4.5% \
			valign=middle overflow=ellipsis stroke=#000a thickness=0.5% join=round
		shown=$((shown + 1))
		sleep "$seconds"
	done
	if [ "$shown" -eq 0 ]; then
		echo "slideshow.sh: no picture to show in $folder" >&2
		exit 1
	fi
	rounds=$((rounds - 1))
done
