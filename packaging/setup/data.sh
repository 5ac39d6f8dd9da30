#!/usr/bin/env bash
# usage: data.sh LIST PROJECTS [FOLDER...]
# Brings each file of LIST to PROJECTS/EXAMPLE/data/, from its public repository or from the first FOLDER
# that has the example, where it lies under the name in LIST's first column. An example that no FOLDER has is
# left out. A file that fails its SHA-256 is never put in place.
set -euo pipefail

list=$1
projects=$2
shift 2
folders=()
for folder in "$@"; do
  [[ -z $folder ]] || folders+=("$folder")
done
server=${TWINBENCH_DATA_URL:-https://raw.githubusercontent.com}

fail() {
  echo "data: $1" >&2
  exit 1
}

matches() {
  [[ -f $1 && $(sha256sum <"$1") == "$2"* ]]
}

for folder in "${folders[@]}"; do
  [[ -d $folder ]] || fail "$folder is not a folder."
done
((${#folders[@]})) || command -v curl >/dev/null || fail "install curl, which downloads them."

folder_with() {
  for folder in "${folders[@]}"; do
    [[ -d $folder/$1 ]] && echo "$folder" && return
  done
  return 1
}

partial=
trap 'rm -f "$partial"' EXIT
count=0
lacking=
while IFS=$'\t' read -r file sha256 repository commit path; do
  count=$((count + 1))
  target=$projects/${file%%/*}/data/${file#*/}
  matches "$target" "$sha256" && continue

  if ((${#folders[@]})) && ! folder=$(folder_with "${file%%/*}"); then
    count=$((count - 1))
    [[ "$lacking " == *" ${file%%/*} "* ]] || lacking+=" ${file%%/*}"
    continue
  fi

  mkdir -p "$(dirname "$target")"
  partial=$target.partial
  if ((${#folders[@]})); then
    origin=$folder/$file
    [[ -f $origin ]] || fail "$origin is missing."
    cat "$origin" >"$partial"
  else
    origin=$server/$repository/$commit/${path// /%20}
    curl --fail --silent --show-error --location --output "$partial" "$origin" ||
      fail "cannot download $origin. If you have the files, name their folder: ./dev data FOLDER"
  fi
  matches "$partial" "$sha256" || fail "$origin does not have the expected SHA-256, $sha256."
  mv "$partial" "$target"
done < <(tail -n +2 "$list")

((count)) || fail "${folders[*]} has no example's folder; these are missing:$lacking."
[[ -z $lacking ]] || echo "No folder has the files of:$lacking."
echo "$count files of real recordings are in place, and match their SHA-256."
