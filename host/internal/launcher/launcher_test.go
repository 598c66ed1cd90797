//go:build unix

package launcher

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
)

func write(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("want an error with %q, got %v", part, err)
		}
	}
}

func TestFindPassesOverASnapAndSaysWhatToInstall(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	if err := os.Symlink(write(t, filepath.Join(dir, "snap"), ""), filepath.Join(dir, "chromium")); err != nil {
		t.Fatal(err)
	}
	_, err := firstUsable(candidates("linux"))
	wantError(t, err, "is a Snap", "install Chromium", "TABWIRE_CHROME")

	brave := write(t, filepath.Join(dir, "brave-browser"), "")
	if got, err := firstUsable(candidates("linux")); got != brave {
		t.Errorf("want %s, got %q, %v", brave, got, err)
	}
	if _, err := Find(filepath.Join(dir, "missing")); !errors.Is(err, ErrNoBrowser) {
		t.Errorf("a wrong TABWIRE_CHROME must not fall back to another browser, got %v", err)
	}
}

func TestArguments(t *testing.T) {
	args := Options{Throwaway: true, URL: "--evil", Flags: []string{"--disable-features=Mine"}}.arguments()
	line := strings.Join(args, " ")
	if strings.Count(line, "--disable-features=") != 1 || !strings.Contains(line, "Translate,") ||
		!strings.Contains(line, ",Mine") {
		t.Errorf("feature lists are not merged: %s", line)
	}
	if !strings.HasSuffix(line, " -- --evil") {
		t.Errorf("the URL can pass for a flag: %s", line)
	}
	if slices.Contains(args, "--no-sandbox") != (os.Geteuid() == 0) {
		t.Errorf("the sandbox must be off for root alone: %s", line)
	}
}

func TestAnEarlyExitIsExplainedWithTheBrowsersOutput(t *testing.T) {
	broken := write(t, filepath.Join(t.TempDir(), "broken"), "#!/bin/sh\necho missing libnss3 >&2\nexit 1\n")
	_, err := Start(t.Context(), Options{Executable: broken, ProfileDir: t.TempDir(), Headless: true})
	wantError(t, err, "exited while starting", "missing libnss3")
}

func TestABrowserThatSaysWhyItCannotServeIsNotWaitedFor(t *testing.T) {
	for script, want := range map[string]string{
		"echo DevTools remote debugging is disallowed by the system admin. >&2; sleep 600":   "RemoteDebuggingAllowed",
		"echo '[FATAL] No usable sandbox! If this is' >&2; yes frame | head -n 2000; exit 1": "user namespaces",
	} {
		stub := write(t, filepath.Join(t.TempDir(), "stub"), "#!/bin/sh\n"+script+"\n")
		_, err := Start(t.Context(), Options{Executable: stub, ProfileDir: t.TempDir(), Headless: true})
		wantError(t, err, want)
	}
}

func TestOnMacOSTheDefaultBrowserIsTheLastToRunHeadless(t *testing.T) {
	handlers := `({ LSHandlerRoleAll = "org.chromium.chromium";
		LSHandlerURLScheme = mailto; }, { LSHandlerPreferredVersions = { LSHandlerRoleAll = "-"; };
		LSHandlerRoleAll = "com.google.Chrome";
		LSHandlerURLScheme = https; })`
	for handlers, want := range map[string]string{
		handlers: "Google Chrome for Testing,Chromium,Microsoft Edge,Brave Browser,Google Chrome",
		"":       "Google Chrome for Testing,Chromium,Google Chrome,Microsoft Edge,Brave Browser",
	} {
		var names []string
		for _, path := range strangersFirst(candidates("darwin"), handlers) {
			names = append(names, filepath.Base(path))
		}
		if got := strings.Join(slices.Compact(names), ","); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestARealBrowserLoadsExtensionsAndStopsCleanly(t *testing.T) {
	options := Options{
		Executable: os.Getenv("TABWIRE_CHROME"), ProfileDir: filepath.Join(t.TempDir(), "prö file"),
		Headless: true, Throwaway: true, URL: "about:blank", Env: []string{"HOME=" + t.TempDir()},
		Flags: []string{"--host-resolver-rules=MAP * ~NOTFOUND"},
	}
	browser, err := Start(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	defer browser.Kill()

	dir := t.TempDir()
	wantError(t, browser.LoadExtension(t.Context(), dir), "did not load the extension")
	write(t, filepath.Join(dir, "manifest.json"), `{"manifest_version":3,"name":"Empty","version":"1"}`)
	if err := browser.LoadExtension(t.Context(), dir); err != nil {
		t.Error(err)
	}

	_, err = Start(t.Context(), options)
	wantError(t, err, "another browser is using")

	browser.Stop()
	if err := browser.Wait(); err != nil {
		t.Errorf("closing the pipe did not end the browser cleanly: %v", err)
	}
	if err := syscall.Kill(browser.PID(), 0); !errors.Is(err, syscall.ESRCH) {
		t.Errorf("the browser is still there: %v", err)
	}
}
