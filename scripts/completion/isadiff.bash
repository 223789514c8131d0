# Bash completion. The program itself offers the words; when it has none, Bash offers files.
_isadiff() {
  mapfile -t COMPREPLY < <("$1" --complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _isadiff isadiff
