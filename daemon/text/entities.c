#include "text/entities.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "protocol/macros.h"

/* Those of HTML 4, and the later ones that people write by hand. */
static const struct {
	char name[10];
	uint16_t code;
} named[] = {
	{"AElig", 0xc6},     {"Aacute", 0xc1},   {"Acirc", 0xc2},    {"Agrave", 0xc0},
	{"Alpha", 0x391},    {"Aring", 0xc5},    {"Atilde", 0xc3},   {"Auml", 0xc4},
	{"Beta", 0x392},     {"Ccedil", 0xc7},   {"Chi", 0x3a7},     {"Dagger", 0x2021},
	{"Delta", 0x394},    {"ETH", 0xd0},      {"Eacute", 0xc9},   {"Ecirc", 0xca},
	{"Egrave", 0xc8},    {"Epsilon", 0x395}, {"Eta", 0x397},     {"Euml", 0xcb},
	{"Gamma", 0x393},    {"Iacute", 0xcd},   {"Icirc", 0xce},    {"Igrave", 0xcc},
	{"Iota", 0x399},     {"Iuml", 0xcf},     {"Kappa", 0x39a},   {"Lambda", 0x39b},
	{"Mu", 0x39c},       {"Ntilde", 0xd1},   {"Nu", 0x39d},      {"OElig", 0x152},
	{"Oacute", 0xd3},    {"Ocirc", 0xd4},    {"Ograve", 0xd2},   {"Omega", 0x3a9},
	{"Omicron", 0x39f},  {"Oslash", 0xd8},   {"Otilde", 0xd5},   {"Ouml", 0xd6},
	{"Phi", 0x3a6},      {"Pi", 0x3a0},      {"Prime", 0x2033},  {"Psi", 0x3a8},
	{"Rho", 0x3a1},      {"Scaron", 0x160},  {"Sigma", 0x3a3},   {"THORN", 0xde},
	{"Tau", 0x3a4},      {"Theta", 0x398},   {"Uacute", 0xda},   {"Ucirc", 0xdb},
	{"Ugrave", 0xd9},    {"Upsilon", 0x3a5}, {"Uuml", 0xdc},     {"Xi", 0x39e},
	{"Yacute", 0xdd},    {"Yuml", 0x178},    {"Zeta", 0x396},    {"aacute", 0xe1},
	{"acirc", 0xe2},     {"acute", 0xb4},    {"aelig", 0xe6},    {"agrave", 0xe0},
	{"alefsym", 0x2135}, {"alpha", 0x3b1},   {"amp", 0x26},      {"and", 0x2227},
	{"ang", 0x2220},     {"apos", 0x27},     {"aring", 0xe5},    {"ast", 0x2a},
	{"asymp", 0x2248},   {"atilde", 0xe3},   {"auml", 0xe4},     {"bdquo", 0x201e},
	{"beta", 0x3b2},     {"brvbar", 0xa6},   {"bsol", 0x5c},     {"bull", 0x2022},
	{"cap", 0x2229},     {"ccedil", 0xe7},   {"cedil", 0xb8},    {"cent", 0xa2},
	{"check", 0x2713},   {"chi", 0x3c7},     {"circ", 0x2c6},    {"clubs", 0x2663},
	{"colon", 0x3a},     {"comma", 0x2c},    {"commat", 0x40},   {"cong", 0x2245},
	{"copy", 0xa9},      {"copysr", 0x2117}, {"crarr", 0x21b5},  {"cross", 0x2717},
	{"cup", 0x222a},     {"curren", 0xa4},   {"dArr", 0x21d3},   {"dagger", 0x2020},
	{"darr", 0x2193},    {"dash", 0x2010},   {"deg", 0xb0},      {"delta", 0x3b4},
	{"diams", 0x2666},   {"divide", 0xf7},   {"dollar", 0x24},   {"eacute", 0xe9},
	{"ecirc", 0xea},     {"egrave", 0xe8},   {"empty", 0x2205},  {"emsp", 0x2003},
	{"ensp", 0x2002},    {"epsilon", 0x3b5}, {"equals", 0x3d},   {"equiv", 0x2261},
	{"eta", 0x3b7},      {"eth", 0xf0},      {"euml", 0xeb},     {"euro", 0x20ac},
	{"excl", 0x21},      {"exist", 0x2203},  {"fnof", 0x192},    {"forall", 0x2200},
	{"frac12", 0xbd},    {"frac14", 0xbc},   {"frac34", 0xbe},   {"frasl", 0x2044},
	{"gamma", 0x3b3},    {"ge", 0x2265},     {"grave", 0x60},    {"gt", 0x3e},
	{"hArr", 0x21d4},    {"half", 0xbd},     {"harr", 0x2194},   {"hearts", 0x2665},
	{"hellip", 0x2026},  {"hyphen", 0x2010}, {"iacute", 0xed},   {"icirc", 0xee},
	{"iexcl", 0xa1},     {"igrave", 0xec},   {"image", 0x2111},  {"infin", 0x221e},
	{"int", 0x222b},     {"iota", 0x3b9},    {"iquest", 0xbf},   {"isin", 0x2208},
	{"iuml", 0xef},      {"kappa", 0x3ba},   {"lArr", 0x21d0},   {"lambda", 0x3bb},
	{"lang", 0x27e8},    {"laquo", 0xab},    {"larr", 0x2190},   {"lceil", 0x2308},
	{"ldquo", 0x201c},   {"le", 0x2264},     {"lfloor", 0x230a}, {"lowast", 0x2217},
	{"lowbar", 0x5f},    {"loz", 0x25ca},    {"lpar", 0x28},     {"lrm", 0x200e},
	{"lsaquo", 0x2039},  {"lsqb", 0x5b},     {"lsquo", 0x2018},  {"lt", 0x3c},
	{"macr", 0xaf},      {"mdash", 0x2014},  {"micro", 0xb5},    {"middot", 0xb7},
	{"minus", 0x2212},   {"mu", 0x3bc},      {"nabla", 0x2207},  {"nbsp", 0xa0},
	{"ndash", 0x2013},   {"ne", 0x2260},     {"ni", 0x220b},     {"not", 0xac},
	{"notin", 0x2209},   {"nsub", 0x2284},   {"ntilde", 0xf1},   {"nu", 0x3bd},
	{"num", 0x23},       {"numero", 0x2116}, {"oacute", 0xf3},   {"ocirc", 0xf4},
	{"oelig", 0x153},    {"ograve", 0xf2},   {"ohm", 0x3a9},     {"oline", 0x203e},
	{"omega", 0x3c9},    {"omicron", 0x3bf}, {"oplus", 0x2295},  {"or", 0x2228},
	{"ordf", 0xaa},      {"ordm", 0xba},     {"oslash", 0xf8},   {"otilde", 0xf5},
	{"otimes", 0x2297},  {"ouml", 0xf6},     {"para", 0xb6},     {"part", 0x2202},
	{"percnt", 0x25},    {"period", 0x2e},   {"permil", 0x2030}, {"perp", 0x22a5},
	{"phi", 0x3c6},      {"phone", 0x260e},  {"pi", 0x3c0},      {"piv", 0x3d6},
	{"plus", 0x2b},      {"plusmn", 0xb1},   {"pound", 0xa3},    {"prime", 0x2032},
	{"prod", 0x220f},    {"prop", 0x221d},   {"psi", 0x3c8},     {"quest", 0x3f},
	{"quot", 0x22},      {"rArr", 0x21d2},   {"radic", 0x221a},  {"rang", 0x27e9},
	{"raquo", 0xbb},     {"rarr", 0x2192},   {"rarrw", 0x219d},  {"rceil", 0x2309},
	{"rdquo", 0x201d},   {"real", 0x211c},   {"reg", 0xae},      {"rfloor", 0x230b},
	{"rho", 0x3c1},      {"rlm", 0x200f},    {"rpar", 0x29},     {"rsaquo", 0x203a},
	{"rsqb", 0x5d},      {"rsquo", 0x2019},  {"sbquo", 0x201a},  {"scaron", 0x161},
	{"sdot", 0x22c5},    {"sect", 0xa7},     {"shy", 0xad},      {"sigma", 0x3c3},
	{"sigmaf", 0x3c2},   {"sim", 0x223c},    {"sol", 0x2f},      {"spades", 0x2660},
	{"square", 0x25a1},  {"star", 0x2606},   {"starf", 0x2605},  {"sub", 0x2282},
	{"sube", 0x2286},    {"sum", 0x2211},    {"sup", 0x2283},    {"sup1", 0xb9},
	{"sup2", 0xb2},      {"sup3", 0xb3},     {"supe", 0x2287},   {"szlig", 0xdf},
	{"tau", 0x3c4},      {"there4", 0x2234}, {"theta", 0x3b8},   {"thetasym", 0x3d1},
	{"thinsp", 0x2009},  {"thorn", 0xfe},    {"tilde", 0x2dc},   {"times", 0xd7},
	{"trade", 0x2122},   {"uArr", 0x21d1},   {"uacute", 0xfa},   {"uarr", 0x2191},
	{"ucirc", 0xfb},     {"ugrave", 0xf9},   {"uml", 0xa8},      {"upsih", 0x3d2},
	{"upsilon", 0x3c5},  {"uuml", 0xfc},     {"vert", 0x7c},     {"weierp", 0x2118},
	{"xi", 0x3be},       {"yacute", 0xfd},   {"yen", 0xa5},      {"yuml", 0xff},
	{"zeta", 0x3b6},     {"zwj", 0x200d},    {"zwnj", 0x200c},
};

uint32_t entity_decode(const char *entity) {
	if (entity[1] == '#') {
		bool hex = entity[2] == 'x' || entity[2] == 'X';
		unsigned long code = strtoul(entity + 2 + hex, NULL, hex ? 16 : 10);
		return code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff) ? 0 : code;
	}
	size_t length = strcspn(entity + 1, ";");
	for (size_t i = 0; i < ARRAY_LENGTH(named); i++) {
		if (strncmp(named[i].name, entity + 1, length) == 0 && !named[i].name[length]) {
			return named[i].code;
		}
	}
	return 0;
}
