# Usage: sh via-helper.sh NODE DOORWARD_JS hook PHASE [FLAG…]
# Has the resident helper run this hook, which spares it the start of Node. Whenever no whole answer comes, the
# command runs as it stands. lib/cli/hook/helper.ts is the other end.

[ "$DOORWARD_HELPER" != off ] && [ -n "$HOME" ] && command -v curl >/dev/null || exec "$@"

case $XDG_STATE_HOME in /*) state=$XDG_STATE_HOME ;; *) state=$HOME/.local/state ;; esac
# One for each installation. The socket is reached from inside its folder, since its whole path may be too long.
export DOORWARD_HELPER_FOLDER="$state/doorward/helpers${2%/*}"
[ -S "$DOORWARD_HELPER_FOLDER/socket" ] || exec "$@"

input=$(cat)

describe_call() {
  shift 3
  printf '%s\0' "$$" "$PPID" "$PWD" "$#" "$@"
  env -0 && printf '\0%s' "$input"
}

# The helper sends a line each second, so a longer silence means that it is stuck.
send() {
  cd "$DOORWARD_HELPER_FOLDER" && exec curl -q -sfN --noproxy '*' --unix-socket socket \
    --speed-limit 1 --speed-time 10 -H Expect: --data-binary @- http://helper/
}

read_answer() {
  began= reply=
  while IFS= read -r line; do
    case $line in
      'began '*) began=${line#began } ;;
      'log '*) printf '%s\n' "${line#log }" >&2 ;;
      'reply '*) reply=${line#reply } ;;
      'exit '*) printf '%s' "answered ${line#exit } $reply" && return ;;
    esac
  done
  printf '%s' "$began"
}

answer=$(describe_call "$@" 2>/dev/null | send 2>/dev/null | read_answer)
case $answer in
  'answered '*)
    answer=${answer#answered }
    [ -z "${answer#* }" ] || printf '%s\n' "${answer#* }"
    exit "${answer%% *}"
    ;;
esac

# The call joins the request that the helper may have made, and waits only for what is left of its time.
export DOORWARD_HOOK_BEGAN="$answer"
exec "$@" <<INPUT
$input
INPUT
