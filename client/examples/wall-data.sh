#!/bin/sh
# Made-up figures for wall.scanout, which drift with the time.
# Usage: wall-data.sh NAME [COUNT]    A single figure is printed for the last COUNT moments.
set -eu
LC_ALL=C awk -v name="${1:?usage: wall-data.sh NAME [COUNT]}" -v count="${2:-1}" \
	-v now="$(date +%s)" '
	function drift(level, t, seed) {
		return level * (1 + sin(t / 2300 + seed) / 12 + sin(t / 610 + 2 * seed) / 20 + \
			sin(t / 47 + 3 * seed) * sin(t / 7.3 + seed) / 16)
	}
	function series(header, a, b, c, gap,    t) {
		print "time," header
		for (t = now - 6 * 3600; t <= now; t += 120)
			if (t % 21600 < gap) printf "%.0f,,,\n", t
			else printf "%.0f,%.4f,%.4f,%.4f\n", t, drift(a, t, 1), drift(b, t, 2), drift(c, t, 4)
	}
	BEGIN {
		level["rx"] = 1.23e9; level["requests"] = 15230; level["p99"] = 0.245; level["errors"] = 0.042
		if (name in level)
			for (i = count - 1; i >= 0; i--) printf "%.4f\n", drift(level[name], now - 97 * i, length(name))
		else if (name == "uptime") print 3888123 + now % 3600
		else if (name == "traffic") series("ams,fra,lon", 6.1e8, 4e8, 2.2e8, 0)
		else if (name == "latency") series("p50,p95,p99", 0.048, 0.112, 0.2, 900)
		else if (name == "hosts")
			for (i = 1; i <= 30; i++) print "web-" i, (i == 7 || i == 19 ? 0 : i == 23 ? 2 : 1)
		else if (name == "ports") {
			print "Switch,Port,Rate,Use"
			split("sw1.ams,xe-0/0/1 sw2.ams,xe-0/0/7 sw1.fra,xe-0/1/2 sw3.lon,xe-0/0/4 " \
				"sw2.fra,xe-0/0/9 sw1.lon,xe-0/2/0", port)
			split("96 82 49 32 17 8", use)
			for (i = 1; i <= 6; i++) printf "%s,%.0f,%d%%\n", port[i], use[i] * 1.25e7, use[i]
		} else exit 2
	}'
