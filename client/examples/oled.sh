#!/bin/sh
# A status panel for a 128x64 OLED: the host's name and address, then load, memory and disk.
# Usage: oled.sh [UPDATES [SECONDS]]    By default it updates every 5 seconds, for ever.
# With no panel at hand:
#   scanoutd --output headless --size 128x64 --mono --screenshot oled.png -- ./oled.sh 1
set -u
export LC_ALL=C
updates=${1:--1}
interval=${2:-5}

# meter ID LABEL Y PERCENT
meter() {
	scanout --print text "$1-label" text="$2" y="$3" size=10 aa=false
	scanout --print rect "$1-track" x=28 y=$(($3 + 9)) w=68 h=1
	scanout --print rect "$1-level" x=28 y=$(($3 + 3)) w=$(($4 * 68 / 100)) h=7 ttl=1m
	scanout --print text "$1" text="$4%" x=128 y="$3" size=10 aa=false align=right ttl=1m
}

screen() {
	address=$(hostname -I 2>/dev/null | cut -d ' ' -f 1)
	scanout --print rect banner w=128 h=13
	scanout --print text host text="$(uname -n)" x=2 w=90 h=13 size=10 weight=bold aa=false \
		valign=middle overflow=ellipsis color=black
	scanout --print text time text="$(date +%H:%M)" x=126 y=1 size=10 aa=false align=right \
		color=black ttl=1m
	scanout --print text address text="${address:-no network}" y=14 w=128 h=13 size=10 aa=false \
		overflow=scroll
	meter load CPU 27 "$(awk -v cores="$(nproc)" \
		'{ printf "%d", ($1 < cores ? 100 * $1 / cores : 100) }' /proc/loadavg)"
	meter memory RAM 39 "$(awk '/^MemTotal:/ { total = $2 }
		/^MemAvailable:/ { printf "%d", 100 - 100 * $2 / total }' /proc/meminfo)"
	meter disk Disk 51 "$(df -P / | awk 'NR == 2 { print $5 + 0 }')"
}

while :; do
	screen | scanout --wait 10s send --atomic
	status=$?
	updates=$((updates - 1))
	[ "$updates" -ne 0 ] || exit "$status"
	sleep "$interval"
done
