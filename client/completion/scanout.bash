# Completion for bash. The candidates come from `scanout --complete`, so they follow its table of ops.
# shellcheck shell=bash

_scanout() {
	# COMP_WORDS is split at = and :, so the words are taken from the line itself.
	local line=${COMP_LINE:0:COMP_POINT} words candidates
	read -ra words <<<"$line"
	[[ $line == *[[:space:]] ]] && words+=("")
	local word=${words[-1]}
	mapfile -t candidates < <("$1" --complete "${words[@]:1}" 2>/dev/null)

	if [[ ${candidates[0]-} == :files ]]; then
		compopt -o filenames
		mapfile -t COMPREPLY < <(compgen -f -- "${word#file=}")
		return
	fi
	COMPREPLY=("${candidates[@]%%$'\t'*}")
	if [[ $word == *=* && $COMP_WORDBREAKS == *=* ]]; then
		COMPREPLY=("${COMPREPLY[@]#*=}")
	elif [[ ${COMPREPLY[0]-} == *= ]]; then
		compopt -o nospace
	fi
}

complete -F _scanout scanout
