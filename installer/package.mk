# docs/install.md explains these targets.

PREFIX ?= $(HOME)/.local
DIST ?= dist
VERSION := $(shell sed -n 's/^ *"version": "\(.*\)",/\1/p' extension/static/manifest.json)
ARCHES := amd64 arm64
STAGE := .cache/package
# nfpm would add a hundred modules to go.mod, so it is built apart.
NFPM_VERSION := v2.48.0
NFPM := .cache/tools/nfpm-$(NFPM_VERSION)/nfpm
NOTICES := .cache/NOTICES.txt
VIEWER_ZIP := host/internal/web/viewer/files/viewer.zip

.PHONY: install uninstall package linux-package

# Under sudo or DESTDIR the files are for other people, who each run `tabwire install`.
install: build
	install -d "$(DESTDIR)$(PREFIX)/bin"
	install -m 755 bin/tabwire "$(DESTDIR)$(PREFIX)/bin/tabwire"
	@if [ -n "$(DESTDIR)$$SUDO_USER" ]; then echo "Now run: tabwire install"; \
	else "$(PREFIX)/bin/tabwire" install $(INSTALL_FLAGS); fi
	@case ":$$PATH:" in *":$(PREFIX)/bin:"*) ;; *) echo "Add $(PREFIX)/bin to your PATH." ;; esac

uninstall:
	@if [ -z "$(DESTDIR)$$SUDO_USER" ] && [ -x "$(PREFIX)/bin/tabwire" ]; then "$(PREFIX)/bin/tabwire" uninstall; fi
	rm -f "$(DESTDIR)$(PREFIX)/bin/tabwire"

package: build $(NFPM) $(NOTICES)
	@.ci/need zip
	rm -rf $(STAGE) "$(DIST)"/tabwire[-_]*
	mkdir -p "$(DIST)"
	set -e; for system in linux darwin windows; do for arch in $(ARCHES); do \
		name=tabwire_$(VERSION)_$${system}_$$arch; \
		GOOS=$$system GOARCH=$$arch go build -ldflags='-s -w' -o $(STAGE)/$$name/ ./host/cmd/tabwire; \
		cp -R LICENSE $(NOTICES) README.md docs $(STAGE)/$$name/; \
		go run ./installer/internal/bundle $$system $(STAGE)/$$name/tabwire* "$(DIST)/$$name.mcpb"; \
		case $$system in \
		linux) for format in deb rpm; do \
			$(MAKE) -s linux-package FORMAT=$$format ARCH=$$arch BINARY=$(STAGE)/$$name/tabwire NATIVE=bin/tabwire; done ;; \
		darwin) tar -C $(STAGE) -czf "$(DIST)/$$name.tar.gz" $$name ;; \
		windows) (cd $(STAGE) && zip -qrX $$name.zip $$name) && mv $(STAGE)/$$name.zip "$(DIST)/" ;; \
		esac; done; done
	go run ./installer/internal/storezip "$(DIST)/tabwire-extension_$(VERSION).zip"
	go run ./installer/internal/storezip "$(DIST)/tabwire-firefox_$(VERSION).xpi"
	cd "$(DIST)" && $$(command -v sha256sum || echo shasum -a 256) tabwire[-_]* >SHA256SUMS
	rm -rf $(STAGE)

# One package in FORMAT of a BINARY for ARCH. NATIVE is a build that runs here, to write the shell completions.
linux-package: $(NFPM) $(NOTICES)
	set -e; completions=$$(mktemp -d); trap 'rm -rf "$$completions"' EXIT; \
	for shell in bash zsh fish; do "$(or $(NATIVE),$(BINARY))" completion $$shell >"$$completions/$$shell"; done; \
	VERSION=$(VERSION) ARCH=$(ARCH) BINARY="$(BINARY)" COMPLETIONS="$$completions" \
		$(NFPM) package --config installer/packaging/nfpm.yaml --packager $(FORMAT) --target "$(DIST)/"

test-setup: $(NFPM)
test-apps: $(NOTICES)

$(NOTICES): installer/packaging/notices.sh go.sum $(VIEWER_ZIP)
	@.ci/need go micromamba unzip
	mkdir -p $(@D) && $< $(VIEWER_ZIP) >$@.new && mv $@.new $@

$(NFPM):
	@.ci/need go
	GOBIN="$(CURDIR)/$(@D)" go install github.com/goreleaser/nfpm/v2/cmd/nfpm@$(NFPM_VERSION)
