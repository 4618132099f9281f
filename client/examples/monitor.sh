#!/bin/sh
# A system monitor, from /proc.
# Usage: monitor.sh [UPDATES [SECONDS]]    By default it updates every second, for ever.
set -u
export LC_ALL=C # Decimal points, whatever the user's language.
updates=${1:--1}
interval=${2:-1}

# These only ever grow: seconds up; ticks in user code, in the kernel and in all; bytes in and out.
counters() {
	awk 'FILENAME ~ /uptime/ { up = $1 }
		$1 == "cpu" { user = $2 + $3; kernel = $4 + $7 + $8; all = user + kernel + $5 + $6 + $9 }
		FILENAME ~ /dev/ && sub(/:/, " ") && $1 != "lo" { received += $2; sent += $10 }
		END { printf "%.2f %.0f %.0f %.0f %.0f %.0f\n", up, user, kernel, all, received, sent }' \
		/proc/uptime /proc/stat /proc/net/dev
}

# Only numbers go into these lines, so they are safe to write as a batch.
readings() {
	awk -v before="$1" -v now="$2" -v disk="$(df -P / | awk 'NR == 2 { print $5 + 0 }')" '
		function share(part, whole) { return whole > 0 ? part / whole : 0 }
		/^MemTotal:/ { total = $2 }
		/^MemAvailable:/ { available = $2 }
		FILENAME ~ /loadavg/ { load = $1 }
		END {
			split(before, a); split(now, b)
			user = share(100 * (b[2] - a[2]), b[4] - a[4])
			kernel = share(100 * (b[3] - a[3]), b[4] - a[4])
			printf "set cpu %.0f animate=300ms\n", user + kernel
			printf "set memory %.0f\n", share(100 * (total - available), total)
			printf "set load %s\nset disk %s\n", load, disk
			printf "set history \"%.0f %.0f\"\n", user, kernel
			printf "set network \"%.0f %.0f\"\n", share(8 * (b[5] - a[5]), b[1] - a[1]),
				share(8 * (b[6] - a[6]), b[1] - a[1])
			if (b[1] >= 2 * 86400) printf "set uptime %d unit=days\n", b[1] / 86400
			else if (b[1] >= 2 * 3600) printf "set uptime %d unit=hours\n", b[1] / 3600
			else printf "set uptime %d unit=min\n", b[1] / 60
		}' /proc/meminfo /proc/loadavg
}

# Sent with every update, so that the screen comes back whole after the daemon restarts.
# With a ttl, tiles dim if this script dies.
tiles() {
	cat <<-END
		clock time     order=1 label=Time
		gauge cpu      order=2 label=CPU unit=% warn=70 crit=90 ttl=1m
		gauge memory   order=3 label=Memory unit=% warn=75 crit=90 ttl=1m
		stat load      order=4 label=Load decimals=2 ttl=1m
		chart history  order=5 label='CPU, %' series=user,system min=0 max=100 span=2,1 ttl=1m
		bar disk       order=6 label='Disk /' unit=% warn=80 crit=90 ttl=1m
		stat uptime    order=7 label=Uptime ttl=1m
		table busiest  order=8 label='Busiest processes' span=2,1 ttl=1m
		chart network  order=9 label='Network, bit/s' series=in,out min=0 si=true span=2,1 ttl=1m
	END
}

scanout --wait 10s ping || exit
before=$(counters)
while [ "$updates" -ne 0 ]; do
	sleep "$interval"
	now=$(counters)
	{
		{ tiles && readings "$before" "$now"; } | scanout --print batch
		ps -eo pid,pcpu,pmem,comm --sort=-pcpu | head -n 6 |
			scanout --print table busiest file=- format=words
	} | scanout send --atomic
	status=$?
	before=$now
	updates=$((updates - 1))
done
exit "${status:-0}"
