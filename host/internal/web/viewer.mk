# Playwright's trace viewer, which the binary embeds and git does not hold.

VIEWER := host/internal/web/viewer

.PHONY: viewer
viewer: $(VIEWER)/files/viewer.zip

$(VIEWER)/files/viewer.zip: $(wildcard $(VIEWER)/fetch/*)
	@.ci/need go node npm
	GOOS= GOARCH= go run ./$(VIEWER)/fetch $@
