#!/bin/sh
# A boot splash. Call it from each step of the start-up; the spinner turns by itself in between.
# Usage: splash.sh PERCENT [MESSAGE]    At 100 the splash goes away.
set -eu
percent=${1:?usage: splash.sh PERCENT [MESSAGE]}
case $percent in
*[!0-9]* | 0?*)
	echo "splash.sh: PERCENT must be a whole number" >&2
	exit 2
	;;
esac

if [ "$percent" -ge 100 ]; then
	exec scanout --wait 5s remove match='splash-*'
fi

# shellcheck source=/dev/null
title=$(. /etc/os-release 2>/dev/null && echo "${NAME:-}") || title=

# All of it is objects, in front of whatever else is on the screen, so removing them restores that.
{
	scanout --print batch <<-END
		fill splash-back z=100 color='radial-gradient(#1c2a44, #090c14)'
		arc splash-ring z=101 x=50% y=33% r=8% thickness=1.2% color=#ffffff18
		arc splash-spinner z=102 x=50% y=33% r=8% thickness=1.2% color=#4c9aff end=100 cap=round spin=1.2s
		rect splash-track z=101 x=25% y=70% w=50% h=1.2% radius=0.6% color=#ffffff18
		rect splash-level z=102 x=25% y=70% w=$((percent / 2))% h=1.2% radius=0.6% color=#4c9aff animate=400ms
	END
	scanout --print text splash-title z=101 text="${title:-Linux}" x=5% y=50% w=90% h=14% \
		size=8% weight=semibold align=center valign=middle overflow=shrink
	scanout --print text splash-message z=101 text="${2:-Starting}" x=5% y=75% w=90% h=8% \
		size=3.5% color=#9aa4b8 align=center overflow=ellipsis
} | scanout --wait 5s send --atomic
