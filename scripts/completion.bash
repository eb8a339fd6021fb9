# Completion for bash, and for zsh after bashcompinit. The words come from the program's own help.

_rankine() {
  local program=${1/#\~/$HOME} word=${2:-} before=${3:-} tool=${COMP_WORDS[1]} words=
  # After "scale WORKLOAD ... --" come the workload's flags.
  if [[ $tool == scale && " ${COMP_WORDS[*]:0:COMP_CWORD} " == *" -- "* ]]; then tool=${COMP_WORDS[2]}; fi
  if [[ $tool == -* || $tool == solver || $COMP_CWORD == 1 ]]; then tool=; fi

  if [[ $word == -* ]]; then
    words=$("$program" ${tool:+"$tool"} --help 2>/dev/null |
      grep -oE '^ {2,8}(-[-[:alnum:]]+(, )?)+|--version' | tr , ' ')
  elif ((COMP_CWORD == 1)); then
    words=$("$program" --help 2>/dev/null | sed -n 's/^  rankine \([a-z][a-z]*\) .*/\1/p')
  else
    case $before in
      verify | scale) words=$("$program" "$before" --help | sed -n '1s/^Usage: rankine [a-z]* \([a-z|]*\) .*/\1/p' | tr '|' ' ') ;;
      -d | --device) words='cpu cuda' ;;
      --transport) words='auto host gpu-aware nccl' ;;
      --scheduler) words='slurm lsf flux' ;;
      --remap) words='off smooth initial' ;;
      --format) words='rankine laghos' ;;
    esac
  fi
  COMPREPLY=($(compgen -W "$words" -- "$word"))
}

complete -o default -F _rankine rankine ./rankine
