#!/usr/bin/env bash
# Usage: notices.sh VIEWER_ZIP
# Prints the licences of all that the binary bundles, and fails if one cannot be found.
set -euo pipefail

# The Go module has PDFium without its licences. This package has them, with those of the libraries inside it.
pdfium=pypdfium2=5.5.0

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# section NAME FOLDER PATTERN
section() {
  local found
  found=$(find "$2" -maxdepth 1 -type f | grep -iE "/($3)[^/]*$" | sort) || { echo "no licence of $1 in $2" >&2; exit 1; }
  while read -r file; do
    printf '\n\n======== %s: %s ========\n\n' "$1" "${file##*/}"
    cat "$file"
  done <<<"$found"
}
usual='licen[cs]e|copying|notice|patents'

echo "Tabwire includes the following. Portions are copyright The FreeType Project (freetype.org), and it is based in part"
echo "on the work of the Independent JPEG Group."

section Go "$(go env GOROOT)" "$usual"
for system in linux darwin windows; do
  GOOS=$system go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}}@{{.Version}} {{.Dir}}{{end}}{{end}}' ./host/cmd/tabwire
done | sort -u | while read -r module folder; do section "$module" "$folder" "$usual"; done

micromamba create -y -q -p "$work/pdfium" -c conda-forge --no-deps --platform linux-64 "$pdfium" >&2
section PDFium "$(find "$work/pdfium" -type d -name BUILD_LICENSES)" .

unzip -q "$1" NOTICES.txt -d "$work"
section "Playwright's trace viewer" "$work" notices
