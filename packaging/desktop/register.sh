#!/bin/sh
# Enter MSHi Desktop in this user's menus, and have it open .mshi files.
#   register.sh            in a bundle
#   register.sh PROGRAM    in a checkout, with the path of an installed mshi-desktop
#   register.sh --remove
set -eu
here=$(dirname "$(realpath "$0")")
data=${XDG_DATA_HOME:-$HOME/.local/share}
entry=$data/applications/mshi-desktop.desktop
type=$data/mime/packages/mshi-desktop.xml
icon=$data/icons/hicolor/scalable/apps/mshi-desktop.svg
mkdir -p "${entry%/*}" "${type%/*}" "${icon%/*}"

if [ "${1:-}" = --remove ]; then
  rm -f "$entry" "$type" "$icon"
else
  program=$(realpath -ms -- "${1:-$here/mshi-desktop}")
  if [ ! -f "$program" ] || [ ! -x "$program" ]; then
    echo "There is no program at $program; give the path of mshi-desktop." >&2
    exit 1
  fi
  picture=$here/mshi-desktop.svg
  [ -f "$picture" ] || picture=$here/../../resources/icons/mshi-desktop.svg
  cp "$picture" "$icon"
  cp "$here/mshi-desktop.xml" "$type"
  # An entry's command is unescaped twice: as a string, and then as a command line.
  word=$(printf %s "$program" | sed -e 's/["`$\\]/\\&/g' -e 's/\\/\\\\/g' -e 's/%/%%/g')
  case $program in *[!A-Za-z0-9/._-]*) word=\"$word\" ;; esac
  { grep -v '^Exec=' "$here/mshi-desktop.desktop"; printf 'Exec=%s %%F\n' "$word"; } >"$entry"
fi

update-mime-database "$data/mime"
if command -v update-desktop-database >/dev/null; then
  update-desktop-database "$data/applications"
fi
