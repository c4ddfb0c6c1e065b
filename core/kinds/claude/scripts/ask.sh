#!/bin/sh
# ask.sh FOLDER [EVENT]: reports a request, then waits for the service to release it, with a decision or without.
folder=$1 input=$(cat) draft=
# On a full disk it waits for room. The dialog can be answered at the terminal meanwhile.
until draft=${draft:-$(mktemp "$folder/spool/.XXXXXXXXXX")} && printf '%s' "$input" >"$draft"; do
    [ -w "$folder/spool" ] || exit 0
    sleep 1
done 2>/dev/null
report=${2:-PermissionRequest}.${CLAUDE_PID:-$PPID}${draft##*/}
gate=$folder/gates/$report
ring() { echo "${folder##*/}" 1<>"$folder/../bell"; }

mkfifo -m 600 "$gate" || exit 0
exec 3<>"$gate"
trap 'rm -f "$gate"; ring; exit 0' TERM HUP INT
mv "$draft" "$folder/spool/$report" || exit 0
ring
read -r _ <&3
cat "$gate.decision" 2>/dev/null
rm -f "$gate" "$gate.decision"
exit 0
