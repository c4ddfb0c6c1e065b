#!/bin/sh
# report.sh FOLDER EVENT: leaves standard input in the agent's spool and rings the service, whether it is up or not.
# The agent waits for this before and after every turn, so it starts as few programs as it can.
umask 077
report=$2.${CLAUDE_PID:-$PPID}.$$
# While the service is down, a process id can come round again.
while [ -e "$1/spool/$report" ]; do report=$report+; done
input=$(cat) tries=0
# No tool runs while a checkpoint is being taken. A service that was killed then holds up one tool, and not for long.
while [ "$2" = PreToolUse ] && [ -e "$1/pause" ]; do
    [ $((tries += 1)) -le 400 ] && sleep 0.02 || { rm -f "$1/pause"; break; }
done
tries=0
# What this hook prints is added to the prompt.
[ "$2" = UserPromptSubmit ] && [ -e "$1/note" ] && cat "$1/note" && rm -f "$1/note"
# On a full disk the agent waits here for room, so that its report is not lost. Another status line will come anyway.
until printf '%s' "$input" >"$1/spool/.$$"; do
    [ -w "$1/spool" ] && [ "$2" != StatusLine ] && [ $((tries += 1)) -le 540 ] || { rm -f "$1/spool/.$$"; exit 0; }
    sleep 1
done 2>/dev/null
mv "$1/spool/.$$" "$1/spool/$report"
# Opened for reading too, so that it never waits for a reader.
echo "${1##*/}" 2>/dev/null 1<>"$1/../bell"
exit 0
