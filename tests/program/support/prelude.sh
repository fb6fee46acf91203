# What the manual's commands mean in a test, which has no display, key or network.
set -e

modeller() {
    case " $* " in
    # It would spend money, so only its arguments are read.
    *" draft "*) set -- "$@" --help ;;
    *" --headless "* | *" completions "* | *" --help "* | *" --version "*) ;;
    "  ") set -- --version ;;
    *" mcp "*) set -- --headless "$@" ;;
    # The window would open this file.
    *) set -- --headless inspect "$@" ;;
    esac
    "$PROGRAM" "$@" || case $? in 1 | 3) ;; *) echo "in: modeller $*" >&2; exit 2 ;; esac
}

# `cargo run` is the program. Building and testing are what is running now.
cargo() {
    [ "$1" = run ] || return 0
    while [ $# -gt 0 ] && [ "$1" != -- ]; do shift; done
    [ $# -eq 0 ] || shift
    modeller "$@"
}
