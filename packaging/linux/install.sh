#!/bin/sh
# Adds this folder's reviewapp to your applications menu, and has it open .review files. `--remove` undoes that.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
entry=$data/applications/reviewapp.desktop
type=$data/mime/packages/reviewapp.xml
icon=$data/icons/hicolor/scalable/apps/reviewapp.svg

if [ "${1:-}" = --remove ]; then
    rm -f "$entry" "$type" "$icon"
    echo "Removed reviewapp from the applications menu."
else
    install -D -m 644 "$here/desktop/reviewapp.xml" "$type"
    install -D -m 644 "$here/desktop/reviewapp.svg" "$icon"
    mkdir -p "$data/applications"
    { grep -v '^Exec=' "$here/desktop/reviewapp.desktop"; printf 'Exec="%s/reviewapp" %%f\n' "$here"; } >"$entry"
    echo "Added reviewapp to the applications menu. Run this again if you move $here."
fi
update-mime-database "$data/mime"
update-desktop-database "$data/applications"
