#!/bin/sh
# A test pattern for a new display.
#   - Each bar is the colour that it names, or else --format needs another order of channels.
#   - The circle is round and the frame unbroken, or else --stride or --size is wrong.
#   - The arrow points up, or else it needs --rotate.
#   - The ramp has no bands, and the stripes are sharp unless the monitor scales.
set -eu

width=$(scanout info width)
height=$(scanout info height)
side=$((width < height ? width : height))
type=$((side / 18 > 8 ? side / 18 : 8))
text="align=center valign=middle size=$type"

bars() {
	left=0
	for bar in red:red green:lime blue:blue white:white; do
		echo "rect x=$left% w=25% h=30% color=${bar#*:}"
		echo "text x=$left% y=30% w=25% h=14% text=${bar%:*} overflow=shrink $text"
		left=$((left + 25))
	done
}

stripes() {
	top=$((height * 9 / 10))
	row=$top
	while [ "$row" -lt "$height" ]; do
		echo "rect y=$row w=50% h=1"
		row=$((row + 2))
	done
	column=$((width / 2))
	while [ "$column" -lt "$width" ]; do
		echo "rect x=$column y=$top w=1 h=10%"
		column=$((column + 2))
	done
}

scanout batch <<END
clear
$(bars)
circle x=50% y=61% r=15% color=none stroke=white thickness=$((side / 200 + 1))
path d='M5 0 9 5H6v5H4V5H1z' viewbox=0,0,10,10 x=40% y=51% w=20% h=20% color=gold
text y=46% w=30% h=30% text=${width}x$height overflow=shrink $text
text x=70% y=46% w=30% h=30% text=$(scanout info format) overflow=shrink $text
rect y=79% w=100% h=10% color='linear-gradient(to right, black, white)'
$(stripes)
rect x=0.5 y=0.5 w=$((width - 1)) h=$((height - 1)) color=none stroke=yellow
END
