name: tabwire
arch: ${ARCH}
version: ${VERSION}
section: web
maintainer: The Tabwire authors
license: MIT
description: |-
  Lets local AI agents see and drive a browser
  Tabwire connects MCP clients and scripts to Firefox or a Chromium-family browser.
  After installing it, each user runs "tabwire install".
umask: 0o022
rpm:
  buildhost: localhost
contents:
  - { src: "${BINARY}", dst: /usr/bin/tabwire, expand: true, file_info: { mode: 0o755 } }
  - { src: installer/packaging/firefox-host.json, dst: /usr/lib/mozilla/native-messaging-hosts/dev.tabwire.host.json, packager: deb }
  - { src: installer/packaging/firefox-host.json, dst: /usr/lib64/mozilla/native-messaging-hosts/dev.tabwire.host.json, packager: rpm }
  - { src: "${COMPLETIONS}/bash", dst: /usr/share/bash-completion/completions/tabwire, expand: true }
  - { src: "${COMPLETIONS}/fish", dst: /usr/share/fish/vendor_completions.d/tabwire.fish, expand: true }
  - { src: "${COMPLETIONS}/zsh", dst: /usr/share/zsh/vendor-completions/_tabwire, expand: true, packager: deb }
  - { src: "${COMPLETIONS}/zsh", dst: /usr/share/zsh/site-functions/_tabwire, expand: true, packager: rpm }
  - { src: LICENSE, dst: /usr/share/doc/tabwire/copyright, packager: deb }
  - { src: LICENSE, dst: /usr/share/licenses/tabwire/LICENSE, type: license, packager: rpm }
  - { src: .cache/NOTICES.txt, dst: /usr/share/doc/tabwire/NOTICES.txt, packager: deb }
  - { src: .cache/NOTICES.txt, dst: /usr/share/licenses/tabwire/NOTICES.txt, type: license, packager: rpm }
  - { src: docs, dst: /usr/share/doc/tabwire, type: tree }
scripts:
  postinstall: installer/packaging/postinstall.sh
