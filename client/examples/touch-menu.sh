#!/bin/sh
# A menu for a touch screen: two pages of buttons, and a loop that acts on each tap.
set -eu

show_status() {
	read -r load _ </proc/loadavg
	read -r seconds _ </proc/uptime
	scanout stat load "$load" label=Load page=status
	scanout stat uptime "$((${seconds%.*} / 60))" label=Uptime unit=min page=status
	scanout show page=status
}

scanout batch <<'END'
clear
clock time label=Time page=menu order=0
button status label=Status page=menu order=1
button dim label=Dim page=menu order=2
button bright label=Bright page=menu order=3
button theme label=Theme page=menu order=4
button sleep label=Sleep page=menu order=5
button back label=Back page=status order=9
theme name=dark
show page=menu
END

theme=dark
scanout events | while read -r event _ _ id; do
	[ "$event" = tap ] || continue
	case $id in
	status) show_status ;;
	back) scanout show page=menu ;;
	dim) scanout display brightness=0.3 ;;
	bright) scanout display brightness=1 ;;
	# The next touch wakes the screen, and presses nothing.
	sleep) scanout display power=false ;;
	theme)
		if [ "$theme" = dark ]; then theme=light; else theme=dark; fi
		scanout theme name="$theme"
		;;
	esac
done
