#!/bin/sh
# One picture of what the rasterizer can draw. It is laid out at 1280x720, and scaled to fit.
set -eu

width=$(scanout info width)
height=$(scanout info height)
fit=$(LC_ALL=C awk -v w="$width" -v h="$height" 'BEGIN {
	scale = w / 1280 < h / 720 ? w / 1280 : h / 720
	printf "transform=%g,0,0,%g,%d,%d", scale, scale, (w - 1280 * scale) / 2, (h - 720 * scale) / 2
}')

caption() { # X TEXT
	echo "text x=$1 y=704 text='$2' size=17 align=center valign=baseline color=#9aa7c4"
}

wheel() { # X
	echo "circle x=$1 y=392 r=38 color='radial-gradient(closest-side, white 10%, #8894b0 22%," \
		"#39425c 62%, #11141f 68%, #05060a)'"
	echo "circle x=$1 y=392 r=16 color=none stroke=#dfe6f5 thickness=12 dash=3,9.566"
}

landscape() {
	cat <<END
rect w=1280 h=430 color='linear-gradient(#0b1033, #53307a 50%, #e8636b 82%, #ffc078)'
circle x=1010 y=250 r=180 feather=180 falloff=squared color=#ffe9a8
circle x=1010 y=250 r=58 feather=10 color=#fff6d8
path d='M0 430V310l130-95 95 70 140-130 165 160 120-70 170 105q130-50 230-15t230-45V430z' color='linear-gradient(#1d1542, #171433)'
line points='60,60 250,112' thickness=4 cap=round color='linear-gradient(to right, transparent, white)'
line points='560,36 690,72' thickness=3 cap=round color='linear-gradient(to right, transparent, #a8e6ff)'
path d='M760 130q14-16 28 0q14-16 28 0M830 100q10-12 20 0q10-12 20 0' color=none stroke=#1b1340 thickness=3 cap=round join=round
rect y=410 w=1280 h=56 color='linear-gradient(#2a2f45, #141826)'
line points='0,446 1280,446' thickness=4 dash=44,30 color='linear-gradient(to right, gold, tomato)'
polygon points='790,352 1080,330 1080,410 790,370' color='linear-gradient(to right, #fff3b0aa, transparent)'
path d='M450 392v-40q0-16 24-20l50-6 42-42h110l52 46 48 8q20 4 20 24v30z' color='linear-gradient(#5ef0d8, #118ab2 60%, #0a4e75)'
path d='M546 326l27-30h42v30zM626 326v-30h44l34 30z' color='linear-gradient(135deg, #e9f8ff, #27406b)'
$(wheel 525)
$(wheel 722)
END
}

# The same polygon twice: its pattern moves with it.
patterns() {
	for x in 30 167; do
		echo "polygon points='$((x + 60)),500 $((x + 125)),560 $((x + 100)),666 $((x + 60)),620" \
			"$((x + 20)),666 $((x - 5)),560' color:='{\"type\":\"pattern\",\"image\":\"gallery\"}'" \
			"stroke=white thickness=2 join=round"
	done
	caption 160 'A pattern, at two places'
}

specimens() {
	cat <<END
circle x=400 y=555 r=68 feather=45 color=#ff3d71 opacity=0.9
circle x=462 y=570 r=68 feather=45 color=#00d68f opacity=0.75
circle x=422 y=616 r=62 feather=45 color=#3d8bff opacity=0.75
$(caption 428 'Feathered circles')
polygon points='610,520 650,644 545,567 675,567 570,644' color='conic-gradient(gold, tomato, gold)'
polygon points='745,520 785,644 680,567 810,567 705,644' rule=nonzero color='radial-gradient(gold, tomato)'
$(caption 678 'Even-odd and nonzero')
line points='850,650 880,520 985,640 850,575 995,530' thickness=20 cap=round join=round color=#8ab4ff opacity=0.55
$(caption 920 'One blend')
mesh origin=top-left stroke=white polygons:='[{"points":[[1040,530,-40],[1250,565,60],[1075,655,-10]],"color":"#ff6b6b"},{"points":[[1135,490,70],[1225,665,-60],[1095,670,20]],"color":"#ffd166"},{"points":[[1030,610,80],[1225,505,-70],[1255,630,10]],"color":"#4dabf7"}]'
$(caption 1142 'A depth buffer')
END
}

# 16 by 16 raw pixels: blue and yellow squares.
LC_ALL=C awk 'BEGIN {
	for (i = 0; i < 256; i++) printf (int(i / 8) + int(i / 128)) % 2 ? "\021\212\262" : "\377\321\146"
}' |
	scanout load name=gallery format=rgb w=16 h=16 file=-

{
	echo "clear color=#0d1020"
	{
		landscape
		patterns
		specimens
	} | sed "s/\$/ $fit/"
} | scanout batch
