#!/bin/sh
# Prints Prometheus's answer to a query, for format=prometheus.
# Usage: prometheus.sh QUERY [SECONDS]    With SECONDS, 240 steps back over that long.
set -eu
api=${PROMETHEUS:-http://localhost:9090}/api/v1
query=${1:?usage: prometheus.sh QUERY [SECONDS]}

# There is no --fail, since the body of an error answer has the reason.
if [ $# -eq 1 ]; then
	exec curl -sS "$api/query" --data-urlencode "query=$query"
fi
now=$(date +%s)
exec curl -sS "$api/query_range" --data-urlencode "query=$query" \
	-d "start=$((now - $2))" -d "end=$now" -d "step=$((($2 + 239) / 240))"
