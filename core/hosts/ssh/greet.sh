# The first thing that a host's sh is sent. It makes the link's private folder, asks the login shell for the person's
# environment, says what the host is, and becomes a shell with no environment, to which serve.sh is sent.
# $mark is set before it.
# sshd starts in the account's folder, even if it has been told to set another HOME.
cd 2>/dev/null
for base in /tmp /var/tmp; do
    own=$(mktemp -d "$base/crewcall-link.XXXXXXXXXX") || continue
    printf %64000s '' >"$own/dump" && cat >"$own/dump" <<'END' && break
{ env -0 || awk 'BEGIN { for (name in ENVIRON) printf "%s=%s\001", name, ENVIRON[name] }' | tr '\001' '\000'; } \
    >"$0.part" 2>/dev/null && mv "$0.part" "$0.out"
END
    rm -rf "$own"
    own=
done
[ -n "$own" ] || { echo "crewcall: no temporary folder" >&2; exit 1; }

# Start-up files may print anything, wait for ever, or replace the shell.
await_dump() {
    tries=0
    while [ ! -e "$own/dump.out" ] && kill -0 $! && [ $((tries += 1)) -le 200 ]; do sleep 0.04; done
    [ -e "$own/dump.out" ] || { kill -9 $!; false; }
}
{
    # Many people's PATH is complete only in an interactive shell. csh takes -l only by itself.
    "${SHELL:-/bin/sh}" -i -l -c "/bin/sh $own/dump" &
    await_dump || {
        echo "/bin/sh $own/dump" | "${SHELL:-/bin/sh}" -l &
        await_dump || /bin/sh "$own/dump"
    }
} </dev/null >/dev/null 2>&1

if read -r boot </proc/sys/kernel/random/boot_id; then
    # A container that starts again keeps its machine's boot id.
    read -r first </proc/1/stat && set -- ${first##*) } && boot=$boot.${20}
else
    boot=$(PATH=$PATH:/usr/sbin:/sbin; sysctl -n kern.bootsessionuuid || sysctl -n kern.boottime)
fi 2>/dev/null
printf '%s%s\n' "$mark" "$own" '' "$(id -u)" '' "$(umask)" '' "$(getconf CLK_TCK 2>/dev/null || echo 100)" '' "$boot"
printf '%s\000' "$PATH"
cat "$own/dump.out"
rm -f "$own/dump" "$own/dump.out"
printf %s "$mark"
exec env -i PATH="/usr/bin:/bin:/usr/sbin:/sbin:$PATH" LC_ALL=C TZ=UTC0 /bin/sh
