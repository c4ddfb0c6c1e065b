# What scripts/run and scripts/test share. They set ROOT and source this file.

VENV=$ROOT/.venv
FIRST_CHOICE=
GET_PYTHON="Install Python 3.13 (brew install python@3.13, or uv python install 3.13), or name yours in PYTHON."

say() { printf '%s\n' "$*" >&2; }
fail() { say "$@"; exit 1; }
have() { command -v "$1" >/dev/null 2>&1; }
can_install_unasked() { [ "$(id -u)" = 0 ] || sudo -n true 2>/dev/null; }

# asks PYTHON EXPRESSION: whether it runs, and finds the expression true.
asks() { "$1" -I -c "import os, sys; sys.exit(not ($2))" >/dev/null 2>&1; }
is_recent_python() { asks "$1" 'sys.version_info >= (3, 11)'; }
# The speech packages come compiled, and late for a new Python. For Intel Macs and macOS 13 they stop at 3.13.
has_every_wheel() {
    asks "$1" '(3, 11) <= sys.version_info < (3, 14) and sys.implementation.name == "cpython" and not sys.abiflags'
}
# The program behind a shim, a link or an environment, which may be the one that is about to be emptied.
real_python() { "$1" -I -c 'import os, sys; print(os.path.realpath(sys._base_executable))' 2>/dev/null; }

find_python() {
    if [ -n "${PYTHON:-}" ]; then
        is_recent_python "$PYTHON" || fail "PYTHON names $PYTHON, which is not Python 3.11 or newer."
        real_python "$PYTHON"
        return
    fi
    if [ -n "$FIRST_CHOICE" ] && has_every_wheel "$FIRST_CHOICE" && asks "$FIRST_CHOICE" '__import__("ensurepip")'; then
        real_python "$FIRST_CHOICE"
        return
    fi
    for is_fit in has_every_wheel is_recent_python; do
        # 3.14 passes only in the second round, where it is a better bet than a newer one.
        for candidate in python3.14 python3 python3.13 python3.12 python3.11 python python3.15 \
            "${HOME:-}"/.local/share/uv/python/cpython-3.1*/bin/python3 \
            "${PYENV_ROOT:-${HOME:-}/.pyenv}"/versions/3.1*/bin/python3; do
            if $is_fit "$candidate"; then
                real_python "$candidate"
                return
            fi
        done
    done
    fail "crewcall needs Python 3.11 or newer. $GET_PYTHON"
}

# Prints the command that installs a system package, or nothing if the package manager is unknown.
install_command() {
    sudo="sudo "
    [ "$(id -u)" != 0 ] || sudo=
    if have apt-get; then echo "${sudo}apt-get update && ${sudo}apt-get install -y $1"
    elif have dnf; then echo "${sudo}dnf install -y $1"
    elif have pacman; then echo "${sudo}pacman -S --noconfirm $1"
    elif have zypper; then echo "${sudo}zypper install -y $1"
    elif have apk; then echo "${sudo}apk add $1"
    elif have brew; then echo "brew install $1"
    fi
}

# offer NAME COMMAND: runs the command if the person agrees, and otherwise names it and fails.
offer() {
    if [ -t 0 ] && [ -t 2 ]; then
        printf '%s is missing. Install it with "%s"? [Y/n] ' "$1" "$2" >&2
        read -r answer || answer=no
        case $answer in
            "" | [Yy]*) sh -c "$2" && return ;;
        esac
    fi
    say "$1 is missing. Install it with: $2"
    return 1
}

# With UNATTENDED set, this asks only where it would need a password.
install_package() {
    # scripts/test may have the package manager at work in the background.
    wait
    installer=$(install_command "$1")
    [ -n "$installer" ] || fail "$1 is missing. Install it with your package manager."
    if [ -n "${UNATTENDED:-}" ] && can_install_unasked; then
        DEBIAN_FRONTEND=noninteractive sh -c "$installer" >&2
    else
        offer "$1" "$installer" || exit 1
    fi
}

ensure_tools() {
    have git || install_package git
    have tmux || install_package tmux
}

# The tests of pull requests need it. crewcall itself does without, and gives a link instead.
ensure_gh() {
    have gh || if have pacman || have apk; then install_package github-cli; else install_package gh; fi
}

# Only the dashboard's test needs it, so a machine that cannot have it still runs the rest.
ensure_chromium() {
    have chromium || have chromium-browser || have google-chrome || (install_package chromium) ||
        say "Without Chromium, the dashboard's test in a browser is skipped."
}

# The tests of hosts start an sshd of their own, in namespaces that only Linux has.
ensure_sshd() {
    [ "$(uname)" = Linux ] || return 0
    have ssh && { have sshd || [ -x /usr/sbin/sshd ]; } && return
    if have apt-get && can_install_unasked; then
        (unpack_sshd) || say "Without sshd, the tests of other hosts are skipped."
    else
        say "Without ssh and sshd, the tests of other hosts are skipped. Install OpenSSH's client and server."
    fi
}

# Installing Debian's package would start a server on port 22, so its programs are only unpacked, into the cache.
unpack_sshd() {
    cache=${XDG_CACHE_HOME:-$HOME/.cache}/crewcall-tests
    have ssh && [ -d "$cache/sshd" ] && return
    needs=$(apt-cache depends openssh-server 2>/dev/null | sed -n 's/^ *Depends: \(libwrap[^ ]*\|libwtmpdb[^ ]*\)$/\1/p')
    install_package "openssh-client $(echo ${needs:-libwrap0})" && mkdir -p "$cache" || return
    draft=$(mktemp -d "$cache/unfinished.XXXXXX")
    (cd "$draft" && apt-get download -qq openssh-server && dpkg-deb -x ./*.deb sshd) >&2 &&
        { [ -d "$cache/sshd" ] || mv "$draft/sshd" "$cache/sshd"; }
    rm -rf "$draft"
    [ -d "$cache/sshd" ]
}

# The other kinds of agent, for the tests: each at its pinned version, in a folder of its own in the cache.
ensure_agent_programs() {
    cache=${XDG_CACHE_HOME:-$HOME/.cache}/crewcall-tests
    if ! have npm || ! node -e 'process.exit(parseInt(process.versions.node) < 20 ? 1 : 0)' 2>/dev/null; then
        say "The tests of Codex and Gemini are skipped: they need npm, and Node 20 or newer."
        say "Get both from https://nodejs.org/en/download, or with: brew install node"
        return
    fi
    mkdir -p "$cache"
    while read -r name package; do
        folder=$cache/$name-${package##*@}
        [ ! -d "$folder" ] || continue
        # It has its name only once it is whole.
        draft=$(mktemp -d "$cache/unfinished.XXXXXX")
        npm install --prefix "$draft" --no-package-lock --ignore-scripts --no-audit --no-fund --no-update-notifier \
            --loglevel error "$package" </dev/null >&2 || { rm -rf "$draft"; fail "npm could not install $package."; }
        [ -d "$folder" ] || mv "$draft" "$folder"
        rm -rf "$draft"
    done <"$ROOT/tests/rig/kinds/pins.txt"
}

make_environment() {
    python=$(find_python)
    # Debian and Ubuntu package the part of Python that makes environments separately.
    if ! "$python" -c 'import ensurepip' 2>/dev/null && have apt-get; then
        install_package "$("$python" -c 'import sys; print("python%d.%d-venv" % sys.version_info[:2])')"
    fi
    # A link is removed, and what it leads to is left alone.
    [ -d "$VENV" ] && [ ! -L "$VENV" ] || rm -f "$VENV"
    "$python" -m venv --clear "$VENV" || fail "$VENV could not be made. Remove it, and run this again."
}

# Only an environment in which an installation once finished, here and with this Python, is built on.
is_sound() {
    [ ! -e "$VENV/unfinished" ] && is_recent_python "$VENV/bin/python" &&
        asks "$VENV/bin/python" 'sys.prefix != sys.base_prefix and __import__("pip")' &&
        [ "$(cat "$VENV"/installed* 2>/dev/null | cut -d ' ' -f 3- | sort -u)" = "$ROOT" ] &&
        { [ -z "${PYTHON:-}" ] || [ "$(real_python "$PYTHON")" = "$(real_python "$VENV/bin/python")" ]; }
}

has_every_package() {
    [ -x "$VENV/bin/crewcall" ] && "$VENV/bin/python" -I -c '
import re
from importlib import metadata
for needed in metadata.requires("crewcall") or ():
    ";" in needed or metadata.distribution(re.match(r"[\w.-]+", needed)[0])' 2>/dev/null
}

explain_failed_installation() {
    say "crewcall could not be installed; pip's reason is above."
    has_every_wheel "$VENV/bin/python" ||
        say "Some packages may not exist for $("$VENV/bin/python" -V) on this machine. $GET_PYTHON"
    for name in $(env | sed -n 's/^\([A-Za-z]*_[Pp][Rr][Oo][Xx][Yy]\)=[Ss][Oo][Cc][Kk][Ss].*/\1/p'); do
        say "pip cannot use the SOCKS proxy in $name. Unset it for this run, or set HTTPS_PROXY to an HTTP proxy."
    done
}

# ensure_installed [EXTRA]: does nothing unless the requirements changed or the environment is not whole.
ensure_installed() {
    stamp=$VENV/installed${1:+-$1}
    wanted="$(cat "$ROOT/pyproject.toml" "$ROOT/constraints.txt" | cksum) $ROOT"
    if ! is_sound; then
        make_environment
    elif [ "$(cat "$stamp" 2>/dev/null)" = "$wanted" ] && has_every_package; then
        return
    fi
    say "Installing crewcall into $VENV. The first time takes a minute or two."
    # It stays if pip is interrupted, which can leave half a package. When pip fails, it undoes its own work.
    : >"$VENV/unfinished"
    status=0
    # An older wheel is better than a newer source that needs a compiler.
    (cd "$ROOT" && PIP_USER=0 "$VENV/bin/python" -I -m pip install --quiet --disable-pip-version-check \
        --prefer-binary --constraint constraints.txt --editable ".${1:+[$1]}" >&2) || status=$?
    [ "$status" -ge 128 ] || rm -f "$VENV/unfinished"
    [ "$status" = 0 ] || { explain_failed_installation; exit 1; }
    printf '%s\n' "$wanted" >"$stamp"
}
