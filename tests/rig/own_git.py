"""The tests' own git, which runs while the service adds and removes worktrees in the same repository."""

# git gives up if it reads a worktree's record that is half written or half deleted.
_PATIENT_GIT = """git() {
    for git_try in 1 2 3 4 5; do
        git_said=$(command git "$@" 2>&1 >&9) && git_status=0 || git_status=$?
        case $git_said in
            *"failed to read "*worktrees/* | *"Invalid path "*worktrees/*) sleep 0.2 ;;
            *) break ;;
        esac
    done 9>&1
    [ -z "$git_said" ] || printf '%s\\n' "$git_said" >&2
    return "$git_status"
}
"""


def shell(script, *arguments):
    return ["/bin/sh", "-ec", _PATIENT_GIT + script, "sh", *map(str, arguments)]


def git(*arguments):
    return shell('git "$@"', *arguments)
