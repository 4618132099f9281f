#!/bin/sh
# A departure board, from JSON through jq. Run it from cron: the board dims if the updates stop.
# Usage: departures.sh [FILE]    FILE is - for standard input, and by default the made-up sample.
#        curl -fsS "$url" | departures.sh -
set -eu
file=${1:-$(dirname "$0")/departures.json}

# jq builds the commands, so nothing in the data is ever read as syntax.
commands=$(jq -c '
	def status: if .cancelled then "Cancelled"
		elif (.delay // 0) > 0 then "\(.delay) min late" else "On time" end;
	def colour: if .cancelled then "#ff5c5c" elif (.delay // 0) > 0 then "#f5b342" else null end;
	(.departures | sort_by(.time)) as $trains
	| [{op: "text", id: "station", text: .station, x: "3%", y: "2%", w: "78%", h: "16%",
			size: "9%", weight: "bold", valign: "middle", overflow: "shrink"},
		{op: "clock", id: "now", label: "", format: "%H:%M", x: "84%", y: "2%", w: "14%", h: "16%"},
		{op: "table", id: "departures", label: "Departures", ttl: "3m",
			x: "2%", y: "20%", w: "96%", h: "77%",
			columns: ["Time", "Line", "To", "Platform", "Status"],
			rows: [$trains[] | [.time, .line, .to, .platform, status]],
			row_colors: [$trains[] | colour]}]' "$file")

if [ -z "$commands" ]; then
	echo "departures.sh: no data; the board stays as it is" >&2
	exit 1
fi
printf '%s\n' "$commands" | scanout send
