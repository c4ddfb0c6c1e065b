# What requests are made of, for GNU's, BusyBox's and BSD's utilities. Each runs in a subshell of its request's.

fail() { echo "$1"; exit 1; }
is_there() { [ -e "$1" ] || [ -L "$1" ]; }

# find_program NAME PATH: sets $found.
find_program() {
    case $1 in */*) found=$1; [ -f "$1" ] && [ -x "$1" ]; return ;; esac
    rest=$2:
    while [ -n "$rest" ]; do
        found=${rest%%:*} rest=${rest#*:}
        found=${found:-.}/$1
        [ -f "$found" ] && [ -x "$found" ] && return
    done
    false
}

# look_at [-L] PATH: sets $size, $mode in hexadecimal, and $stamp. look_at_all PATH... prints those, and each name.
if stat -c %s / >/dev/null; then
    look_at() { set -- $(stat -c '%s %f %Y %y' "$@"); size=$1 mode=$2 stamp=$3.${5#*.}; [ $# -gt 0 ]; }
    look_at_all() { stat -c "$divider%s %f %Y %y %n" "$@"; }
else
    look_at() { set -- $(stat -f '%z %Xp %Fm' "$@"); size=$1 mode=$2 stamp=$3; [ $# -gt 0 ]; }
    look_at_all() { stat -f "$divider%z %Xp %Fm %N" "$@"; }
fi

case $(date +%N) in
    [0-9][0-9][0-9][0-9][0-9][0-9][0-9][0-9][0-9]) clock() { date +%s.%N; } ;;
    *) clock() { echo >"$own/clock"; look_at "$own/clock" && echo "$stamp"; } ;;
esac

# both_clocks: the time as the person's programs see it, between two readings of ours, which have no environment.
both_clocks() {
    clock
    theirs=$(set -- "$(command -v date)"; as_the_person; exec "$1" +%s.%N) || theirs=$(clock)
    # Not every date knows %N.
    case ${theirs#*.} in '' | *[!0-9]*) echo "${theirs%%.*}" ;; *) echo "$theirs" ;; esac
    clock
}

# Like Python's realpath, but for `..` after a loop of links.
resolve() {
    case $1 in /*) rest=$1/ ;; *) rest=$(pwd -P)/$1/ ;; esac
    real= links=0
    while [ -n "$rest" ]; do
        name=${rest%%/*} rest=${rest#*/}
        case $name in
            '' | .) ;;
            ..) real=${real%/*} ;;
            *)
                [ -L "$real/$name" ] || { real=$real/$name; continue; }
                [ $((links += 1)) -le 40 ] || { real=$real/$name/$rest; break; }
                target=$(readlink -n "$real/$name"; echo /)
                case $target in /*) real= ;; esac
                rest=$target$rest
                ;;
        esac
    done
    printf %s "${real:-/}"
}

# replace DRAFT PATH MODE COMMAND...: with what the command prints.
replace() {
    draft=$1 path=$2 mode=$3
    shift 3
    [ -d "${path%/*}/" ] || mkdir -p "${path%/*}" || exit
    if [ -d "$path" ]; then
        [ -L "$path" ] && rm "$path" || fail "Is a directory"
    fi
    umask 077
    "$@" >"$draft" && { [ "$mode" = 600 ] || chmod "$mode" "$draft"; } && mv -f "$draft" "$path" && return
    rm -f "$draft"
    false
}

# claim FOLDER NAME: a lock is held by the only live link with a claim to it. Two that claim at once both withdraw.
claim() {
    [ -d "$1" ] || mkdir -p "$1" || exit
    set -- "$2" $({ cd -P "$1" && pwd -P && echo "$boot"; } | cksum)
    true >"$own/lock.$2.$1" || exit
    for other in /tmp/crewcall-link.*/lock."$2".* /var/tmp/crewcall-link.*/lock."$2".*; do
        [ "$other" != "$own/lock.$2.$1" ] && [ -e "$other" ] && is_live "${other%/*}" 2>/dev/null || continue
        rm "$own/lock.$2.$1"
        exit 3
    done
}

# show_processes PID...: the clock, then for each a line of numbers and its folder. `parents` lists every process's.
if [ -r /proc/self/stat ]; then
    parents() { cat /proc/[0-9]*/stat | awk '{ pid = $1; sub(/.*\) /, ""); print pid, $2 }'; }
    show_processes() {
        clock
        read -r up _ </proc/uptime
        for pid; do
            line=
            while read -r piece; do line=$line$piece; done <"/proc/$pid/stat"
            [ -n "$line" ] || continue
            set -- ${line##*) }
            printf '%s%s %s %s %s %s\n' "$divider" "$pid" "$2" "$1" "$up" "${20}"
            readlink -n "/proc/$pid/cwd"
        done
        printf %s "$divider"
    }
else
    parents() { ps -A -o pid= -o ppid=; }
    show_processes() {
        clock
        for pid; do
            set -- $(ps -o ppid= -o state= -o etime= -p "$pid")
            [ $# = 3 ] || continue
            printf '%s%s %s %s %s\n' "$divider" "$pid" "$@"
            printf %s "$(lsof -a -d cwd -p "$pid" -Fn | sed -n 's/^n//p')"
        done
        printf %s "$divider"
    }
fi
# family PID IS_RECURSIVE
family() {
    parents | awk -v root="$1" -v deep="$2" '
        { parent[$1] = $2 }
        END {
            for (pid in parent) {
                above = parent[pid]
                for (steps = 0; deep && above != root && above in parent && steps < 1000; steps++) above = parent[above]
                if (above == root && pid ~ /^[0-9]+$/) print pid
            }
        }'
}

# listen FOLDER NUMBER: each ring is an answer with that number. The bell is a new one, which no earlier listener holds.
listen() {
    [ -d "$1" ] || mkdir -p -m 700 "$1" || exit
    cd "$1" && rm -f "bell.$$" && mkfifo -m 600 "bell.$$" && exec 3<>"bell.$$" && mv -f "bell.$$" bell || exit
    {
        trap 'is_stopped=yes; echo >&3' TERM
        for spool in ./*/spool; do
            for call in "$spool"/*; do
                [ -e "$call" ] && tag=${spool#./} && answer "$2" printf %s "${tag%/spool}"
                break
            done
        done
        while [ -z "$is_stopped" ] && read -r tag <&3; do answer "$2" printf %s "$tag"; done
    } 2>/dev/null &
    true >"$own/listener.$2.$!"
}

# show_calls FOLDER MOST BYTES LONGEST: the oldest. The status is 3 if there are more.
show_calls() {
    cd "$1" || exit 0
    left=$2 room=$3 longest=$4
    set -- *
    [ -e "$1" ] || [ $# -gt 1 ] || exit 0
    set -f
    [ $# = 1 ] || set -- $(ls -tr)
    for name; do
        case $name in *[!A-Za-z0-9._+-]*) continue ;; esac
        [ -f "./$name" ] && [ -r "./$name" ] && look_at "./$name" || continue
        [ $((left -= 1)) -ge 0 ] && [ "$room" -ge 0 ] || exit 3
        room=$((room - size))
        printf '%s%s %s\n' "$divider" "$name" "$stamp"
        head -c "$longest" "./$name"
    done
    exit 0
}
# forget_call PATH STAMP
forget_call() { [ -f "$1" ] && look_at "$1" && [ "$stamp" = "$2" ] && rm -f "$1"; }

# knock GATE TEXT: fails unless a hook holds the FIFO. sh cannot open one without waiting, except as its own reader.
knock() {
    [ -p "$1" ] && (
        exec 3<>"$1" 4>>"$1" 3<&-
        [ ! -f "$1" ] || { rm -f "$1"; exit 1; }
        printf "$2" >&4
    ) 2>/dev/null
}
