#!/bin/sh
# status-line.sh FOLDER [COMMAND]: reports the status line's input, shows the person's own line, then the context.
input=$(cat)
printf '%s' "$input" | CLAUDE_PID=${CLAUDE_PID:-$PPID} /bin/sh "${0%/*}/report.sh" "$1" StatusLine
# Claude Code runs a status line with sh, whatever the person's shell.
[ -n "$2" ] && printf '%s\n' "$(printf '%s\n' "$input" | /bin/sh -c "$2")"

window=${input#*'"context_window":'}
tokens=${window#*'"total_input_tokens":'}
tokens=${tokens%%[!0-9]*}
percent=${window#*'"used_percentage":'}
percent=${percent%%[!0-9]*}
if [ "${percent:-0}" -gt 0 ] && [ -n "$tokens" ]; then
    echo "[ctx: $percent% used, $(((tokens * (100 - percent) / percent + 500) / 1000))k remaining]"
else
    echo "[ctx: no reading yet]"
fi
