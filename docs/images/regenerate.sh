#!/usr/bin/env bash
# Retakes the manual's pictures from the real window, on a private display.
# It needs `./run build`, and Debian's xvfb, xauth, xdotool and imagemagick.
set -euo pipefail
images=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
if [[ ${1:-} != --on-display ]]; then
    exec xvfb-run --auto-servernum --server-args="-noreset -screen 0 1280x720x24" "$0" --on-display
fi

home=$(mktemp -d)
export XDG_CONFIG_HOME=$home/config XDG_DATA_HOME=$home/data XDG_RUNTIME_DIR=$home
window=
finish() {
    if [[ -n $window ]]; then
        kill "$window"
        wait "$window" || true
    fi
    window=
    rm -rf "$home/config" "$home/data"
}
trap 'finish; rm -rf "$home"' EXIT

start() {
    finish
    "$images/../../build/bin/tightrope-gui" --theme "$1" &
    window=$!
    xdotool search --sync --onlyvisible --name "Untitled" windowmove 0 0 windowfocus
    sleep 1
}

click() {
    xdotool mousemove "$1" "$2" click 1 sleep 1
}

press() {
    xdotool key "$1" sleep 1
}

picture() {
    xdotool mousemove 80 712 sleep 2
    import -window root png:- | convert - -strip +dither -colors 255 "PNG8:$images/$1.png"
}

"$images/../../build/bin/tightrope-gui" "$images/../../tests/data/samples/garden.bif" \
    --export "$images/network.png"

start light
picture gallery
click 300 180 # The frustrated triangle.
press alt+6
click 490 328 # Its lowest factor.
picture workbench

start dark
click 940 180 # The spin glass.
press ctrl+5
press alt+5
picture spin-glass

start light
click 520 600 # The school timetable.
press alt+2
picture timetable
press alt+n
click 200 566 # Maths on Tuesday.
picture why-not

start light
xdotool mousemove 700 500 click --repeat 4 5 sleep 1
click 300 560 # The planted clique.
sleep 20
picture run-page

start light
xdotool mousemove 700 500 click --repeat 4 5 sleep 1
click 520 560 # Image segmentation.
sleep 20
click 227 141 # Curves.
click 400 220
xdotool mousemove 533 220 sleep 1 key Return sleep 5 # A late point of the error curve.
picture examples
