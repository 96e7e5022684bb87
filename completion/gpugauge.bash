# Completion for gpugauge and the bench-* programs                  -*- shell-script -*-
# shellcheck shell=bash
#
# Everything is asked of the program itself, which answers from its option tables. This file is
# installed under the name of each program.

# One line for each option.
_gpugauge_help() {
    ARGP_HELP_FMT=rmargin=999 "$@" --help 2>/dev/null
}

# The values that a program names when it refuses one.
_gpugauge_allowed() {
    "$@" 2>&1 >/dev/null | sed -n 's/.*; allowed: //p' | tr , ' '
}

# _gpugauge_value OPTION PLACEHOLDER COMMAND...
_gpugauge_value() {
    local option=$1 placeholder=$2 values='' earlier=''
    shift 2
    case $option=$placeholder in
    *=FILE) _filedir ;;
    *=DIR) _filedir -d ;;
    *=*'|'*) values=${placeholder//|/ } ;;
    *=LIST) values=$(_gpugauge_allowed "$@" "$option=?" --help) ;;
    --variant=*) values=$(_gpugauge_allowed "$@" "$option=?") ;;
    --device=*) values=all ;;
    esac
    [[ $cur != *,* ]] || earlier=${cur%,*},
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -P "$earlier" -W "$values" -- "${cur##*,}")
}

_gpugauge() {
    # shellcheck disable=SC2034 # _init_completion sets them all
    local cur prev words cword split
    _init_completion -s || return

    local program=("${words[0]/#\~\//$HOME/}") help commands options placeholder candidates=''
    help=$(_gpugauge_help "${program[@]}") || return
    commands=$(sed -n '/^Commands:/,/^$/s/^  \([a-z-]\+\) .*/\1/p' <<<"$help")
    if [[ -n $commands ]] && ((cword > 1)); then
        program+=("${words[1]}")
        commands=
        help=$(_gpugauge_help "${program[@]}") || return
    fi
    options=$(sed -n 's/^  \(-., \|    \)\(--[^ ]\+\).*/\2/p' <<<"$help")
    placeholder=$(option=$prev awk -F= '$1 == ENVIRON["option"] { print $2 }' <<<"$options")

    if [[ -n $placeholder ]]; then
        _gpugauge_value "$prev" "$placeholder" "${program[@]}"
        return
    elif [[ $split == true ]]; then
        return
    elif [[ $cur == -* ]]; then
        candidates=$(grep -o '^[^=]*=\?' <<<"$options")
    elif [[ -n $commands ]]; then
        candidates=$commands
    else
        # The operands stand in the usage line.
        case ${help%%$'\n'*} in
        *'[NAME...]') candidates=$("${program[0]}" list | grep -o '^[a-z][^ ]*') ;;
        *'[COUNTER...]') ;;
        *'[OPTION...] '*) _filedir ;;
        esac
    fi
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -W "$candidates" -- "$cur")
    [[ ${COMPREPLY[0]-} != *= ]] || compopt -o nospace
}

complete -F _gpugauge "${BASH_SOURCE[0]##*/}"
