# How a host's sh takes requests and answers them. link.py sets a few variables first: $own is the link's folder.
#
# A request defines the function `request`, and passes its number and deadline to `at_once`, `aside` or `job`.
# An answer is any bytes, then the mark, the number and a status on one line.
exec 2>/dev/null
# Whoever has read the one line in this FIFO may answer.
mkfifo "$own/turn" && exec 9<>"$own/turn" && rm "$own/turn" && echo >&9 && true >"$own/shell.$$" || exit 1
# Where nothing reaps orphans, as in many containers, its process id would go on answering.
trap 'true >"$own/over"' EXIT

# answer NUMBER COMMAND...
answer() {
    trap : PIPE
    until read -r _ <&9; do :; done
    (shift; "$@") </dev/null
    printf '%s %s %s\n' "$mark" "$1" "$?"
    echo >&9
}
repeat_output() { printf %s "$1"; exit "$2"; }

# is_live FOLDER: whether that link's shell still serves it.
is_live() { [ ! -e "$1/over" ] && set -- "$1"/shell.* && [ -O "$1" ] && kill -0 "${1##*.}"; }
# A request that only looks has the deadline 0. One that is late has the status 199.
in_time() { [ "$1" = 0 ] || { [ "$(date +%s)" -lt "$1" ] && is_live "$own"; }; }
if_in_time() { in_time "$1" || exit 199; request; }

# at_once NUMBER DEADLINE: before any later request is read.
at_once() { answer "$1" if_in_time "$2"; }

# aside NUMBER DEADLINE: beside later requests. It may print no NUL, and loses its last newlines.
aside() {
    # sh remembers what it has started until it is asked about it.
    jobs >/dev/null
    {
        output=$(if_in_time "$2" 9>&-)
        answer "$1" repeat_output "$output" $?
    } </dev/null &
}

# job NUMBER DEADLINE SECONDS ENDING PART SIZE: the request becomes a program, in a process group of its own.
# What is known of it is in the names of empty files, which even a full disk takes.
job() {
    job=$own/$1 ending=$4 part=$5 size=$6
    in_time "$2" || { answer "$1" exit 199; return; }
    true >"$job.$ending"
    ({
        limit=$(($(date +%s) + $3 + 1))
        output=$job.out
        # These are people's own commands, and one that writes to /dev/stdout would empty a file.
        if [ "$part" = end ] && mkfifo "$job.pipe"; then
            output=$job.pipe
            true >"$job.out"
            { cat "$output" >>"$job.out"; true >"$job.drained"; } >/dev/null 9>&- &
        fi
        [ -n "$new_group" ] || set -m
        request >>"$output" 2>>"$job.err" 9>&- &
        program=$!
        set +m
        watch_job >/dev/null 9>&- &
        wait "$program"
        status=$?
        [ ! -e "$job.ended" ] || kill -s KILL -- "-$program"
        true >"$job.done"
        # Something that it left running may hold the pipe for ever.
        tries=100
        while [ -p "$output" ] && [ ! -e "$job.drained" ] && [ $((tries -= 1)) -ge 0 ]; do sleep 0.01; done
        answer "$1" tell_job
    } </dev/null &)
}
job_runs() { [ -e "$job.$ending" ] && [ ! -e "$job.done" ]; }
# Until it has its group, it has no children either.
signal_job() { kill -s "$1" -- "-$program" || kill -s "$1" "$program"; }
await_job() {
    tenths=$(($1 * 10))
    while job_runs && [ $((tenths -= 1)) -ge 0 ]; do sleep 0.1; done
    ! job_runs
}
end_job() {
    [ "$ending" = FINISHED ] && await_job 10 && exit
    job_runs || exit
    true >"$job.ended"
    [ "$ending" != KILLED ] && signal_job TERM && await_job 1 && exit
    signal_job KILL
    exit
}
watch_job() {
    pause=0.05 looks=0
    while sleep $pause; job_runs; do
        [ $((looks += 1)) -lt 20 ] || pause=0.3
        [ ! -e "$job.unwanted" ] && [ "$(date +%s)" -lt "$limit" ] || end_job
        [ "$ending" = FINISHED ] || is_live "$own" || end_job
        set -- $(wc -c "$job.out" "$job.err")
        [ "$3" -le 8000000 ] || shorten "$job.err" 64000
        if [ "$part" = end ]; then
            [ "$1" -le $((size + 8000000)) ] || shorten "$job.out" $((size + 1))
        elif [ "$1" -gt "$size" ]; then
            end_job
        fi
    done
}
shorten() { tail -c "$2" "$1" >"$1.end" && cat "$1.end" >"$1"; }
tell_job() {
    if [ -e "$job.unstarted" ]; then echo unstarted; elif [ -e "$job.ended" ]; then echo ended; else echo exited; fi
    [ ! -s "$job.err" ] || tail -c 64000 "$job.err"
    printf %s "$divider"
    [ "$part" = end ] && take=tail || take=head
    [ ! -s "$job.out" ] || $take -c $((size < most_at_once ? size + 1 : most_at_once + 1)) "$job.out"
    exit "$status"
}
new_group=$(command -v setsid)
# A shell makes what it starts in the background ignore these.
plain_signals=$(command -v env)
! env --default-signal=INT,QUIT true || plain_signals="$plain_signals --default-signal=INT,QUIT"

# has_jobs FOLDER ENDING...
has_jobs() {
    folder=$1
    shift
    for sort; do
        for one in "$folder"/*."$sort"; do [ -e "$one" ] && [ ! -e "${one%.*}.done" ] && return; done
    done
    false
}
# retire FOLDER: an earlier link starts nothing more, and its programs are given a moment to be ended.
retire() {
    [ -O "$1" ] && true >"$1/over" || return 0
    tenths=30
    while has_jobs "$1" KILLED TERMINATED && [ $((tenths -= 1)) -ge 0 ]; do sleep 0.1; done
    # Its watchdog tidies up, unless that was killed too.
    set -- "$1" "$1"/watchdog.*
    kill -0 "${2##*.}" || rm -rf "$1"
}
# sweep: the folders of links that were killed outright. A ping changes a live one every few seconds.
sweep() {
    for one in "${own%.*}".*; do
        [ -O "$one" ] && [ ! -L "$one" ] && ! is_live "$one" && find "$one" -prune -mtime +0 -exec rm -rf {} +
    done
}
# stop_listeners [NUMBER]
stop_listeners() {
    for one in "$own"/listener.${1:-*}.*; do [ -e "$one" ] && kill -s TERM "${one##*.}"; rm -f "$one"; done
}

# sshd may not notice for hours that we are gone. So the link ends itself unless it is pinged.
({
    quiet=0
    while sleep 1; is_live "$own" && [ $((quiet += 1)) -le 40 ]; do
        [ ! -e "$own/pinged" ] || { rm -f "$own/pinged"; quiet=0; }
    done
    true >"$own/over"
    kill -s KILL $$
    echo >&9
    stop_listeners
    while has_jobs "$own" KILLED TERMINATED FINISHED; do sleep 1; done
    rm -rf "$own"
} </dev/null >/dev/null & true >"$own/watchdog.$!")
