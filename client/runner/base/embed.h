#pragma once

/*
 * Defines `name` as a C string with a file's text. The path is from the top of the source tree.
 * mk/build.mk must list the file for the object, since the compiler does not.
 */
#define EMBED(name, path)                                                       \
	__asm__(".pushsection .rodata\n.globl " #name "\n.hidden " #name "\n" #name \
	        ":\n.incbin \"" path "\"\n.byte 0\n.popsection");                   \
	extern const char(name)[]
