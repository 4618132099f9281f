#include "client/runner/grafana/units.h"

#include <string.h>

#include "client/runner/grafana/template.h"

/* Each list has ID=SYMBOL for each unit, with a space between two. */
static const struct family {
	const char *as;
	bool si;
	const char *field; /* Gets the symbol. */
	const char *units;
} families[] = {
	{NULL, false, "unit",
     "none= string= locale= sci= bool= bool_yes_no= bool_on_off= percent=% humidity=%H dB=dB "
     "dBm=dBm pixel=px celsius=°C fahrenheit=°F kelvin=K degree=° radian=rad rotrpm=rpm "
     "rotrads=rad/s rotdegs=°/s accMS2=m/s² accFS2=ft/s² accG=g areaM2=m² areaF2=ft² areaMI2=mi² "
     "acres=ac hectares=ha ppm=ppm conppb=ppb conngm3=ng/m³ conμgm3=μg/m³ conmgm3=mg/m³ "
     "congm3=g/m³ conmgdL=mg/dL conmmolL=mmol/L Wm2=W/m² flowgpm=gpm flowcms=m³/s flowcfs=ft³/s "
     "flowcfm=ft³/min litreh=L/h flowlpm=L/min flowmlpm=mL/min lux=lx masslb=lb masst=t "
     "lengthin=in lengthft=ft lengthmi=mi pressurehpa=hPa pressurekpa=kPa pressurembar=mbar "
     "pressurehg=inHg pressurepsi=psi velocityms=m/s velocitykmh=km/h velocitymph=mph "
     "velocityknot=kn m3=m³ Nm3=Nm³ dm3=dm³ gallons=gal mlitre=mL mamph=mAh kamph=kAh "
     "kvoltamp=kVA kvoltampreact=kvar Kibits=Kib/s Mibits=Mib/s Gibits=Gib/s KHs=kH/s MHs=MH/s "
     "GHs=GH/s THs=TH/s PHs=PH/s EHs=EH/s mflops=MFLOPS gflops=GFLOPS tflops=TFLOPS "
     "mohm=mΩ kohm=kΩ Mohm=MΩ timeticks=ticks radusvh=µSv/h radmsvh=mSv/h"},
	{NULL, true, "unit",
     "short= sishort= bits=b decbits=b bps=b/s binbps=b/s Kbits=kb/s Mbits=Mb/s Gbits=Gb/s "
     "Tbits=Tb/s decbytes=B deckbytes=kB decmbytes=MB decgbytes=GB dectbytes=TB decpbytes=PB "
     "Bps=B/s KBs=kB/s MBs=MB/s GBs=GB/s TBs=TB/s pps=p/s cps=c/s ops=ops/s reqps=req/s rps=rd/s "
     "wps=wr/s iops=io/s eps=evt/s mps=msg/s recps=rec/s rowsps=rows/s cpm=c/min opm=ops/min "
     "reqpm=req/min rpm=rd/min wpm=wr/min epm=evt/min mpm=msg/min recpm=rec/min rowspm=rows/min "
     "hertz=Hz rothz=Hz rotkhz=kHz rotmhz=MHz rotghz=GHz watt=W kwatt=kW megwatt=MW gwatt=GW "
     "mwatt=mW voltamp=VA voltampreact=var watth=Wh kwatth=kWh mwatth=MWh amph=Ah joule=J ev=eV "
     "amp=A kamp=kA mamp=mA volt=V kvolt=kV mvolt=mV ohm=Ω farad=F henry=H lumens=lm forceN=N "
     "forceNm=Nm Hs=H/s flops=FLOPS massmg=mg massg=g masskg=kg lengthmm=mm lengthcm=cm "
     "lengthm=m lengthkm=km pressurebar=bar pressurepa=Pa litre=L radbq=Bq radgy=Gy radsv=Sv"},
	{"percent", false, "unit", "percentunit="},
	{"bytes", false, "unit",
     "bytes= kbytes=KiB mbytes=MiB gbytes=GiB tbytes=TiB pbytes=PiB binBps=/s KiBs=KiB/s "
     "MiBs=MiB/s GiBs=GiB/s TiBs=TiB/s"},
	{"duration", false, "unit",
     "s= dtdurations= dthms= dtdhms= clocks= ns=ns µs=µs us=µs ms=ms dtdurationms=ms clockms=ms "
     "m=min h=h d=d"},
	{NULL, true, "prefix",
     "currencyUSD=$ currencyGBP=£ currencyEUR=€ currencyJPY=¥ currencyRUB=₽ currencyUAH=₴ "
     "currencyBRL=R$ currencyBTC=฿ currencyZAR=R currencyINR=₹ currencyKRW=₩ currencyTRY=₺"},
};

/* Units that the user wrote, as in suffix:apples. */
static const struct family written_families[] = {
	{NULL, false, "unit", "suffix:"},    {NULL, false, "prefix", "prefix:"},
	{NULL, true, "unit", "si:"},         {NULL, true, "unit", "count:"},
	{NULL, true, "prefix", "currency:"}, {NULL, true, "unit", "currency"},
};

static const char *find_symbol(struct importer *importer, const char *units, const char *unit) {
	size_t length = strlen(unit);
	for (const char *at = units; at; at = strchr(at, ' '), at = at ? at + 1 : NULL) {
		if (!strpbrk(unit, " =") && strncmp(at, unit, length) == 0 && at[length] == '=') {
			at += length + 1;
			return importer_format(importer, "%.*s", (int)strcspn(at, " "), at);
		}
	}
	return NULL;
}

static void write_family(struct line *line, const char *key, const struct family *family,
                         const char *symbol) {
	/* A series or a column that names no kind would take that of its widget. */
	if (family->as || (key && strcmp(line->op, "table") != 0)) {
		line_put(line, WORD_PLAIN, key, "as", family->as ?: "number");
	}
	if (*symbol) {
		line_put(line, WORD_PLAIN, key, family->field, one_line(line->importer, symbol, 24));
	}
	if (family->si) {
		line_put(line, WORD_PLAIN, key, "si", "true");
	}
}

bool unit_is_time(const char *unit) {
	return strncmp(unit, "dateTime", strlen("dateTime")) == 0 || strncmp(unit, "time:", 5) == 0;
}

const char *const *unit_words(const char *unit) {
	static const char *const units[][3] = {
		{"bool", "False", "True"}, {"bool_yes_no", "No", "Yes"}, {"bool_on_off", "Off", "On"}};
	for (size_t i = 0; i < ARRAY_LENGTH(units); i++) {
		if (strcmp(units[i][0], unit) == 0) {
			return &units[i][1];
		}
	}
	return NULL;
}

void unit_write(struct line *line, const char *key, const char *unit) {
	if (!*unit || unit_is_time(unit)) {
		return;
	}
	if (is_one_of(unit, "hex hex0x")) {
		importer_note(line->importer, "hexadecimal numbers; they show as decimal");
		return;
	}
	for (size_t i = 0; i < ARRAY_LENGTH(families); i++) {
		const char *symbol = find_symbol(line->importer, families[i].units, unit);
		if (symbol) {
			write_family(line, key, &families[i], symbol);
			return;
		}
	}
	for (size_t i = 0; i < ARRAY_LENGTH(written_families); i++) {
		const char *start = written_families[i].units;
		if (strncmp(unit, start, strlen(start)) == 0) {
			write_family(line, key, &written_families[i], unit + strlen(start));
			return;
		}
	}
	write_family(line, key, &families[0], unit); /* Grafana too shows any other name as it is. */
}
