package installer

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// withSystemd puts a systemctl on the PATH that serves home, keeps a log, and enables units as the real one does.
func withSystemd(t *testing.T, a account, home string) (log string) {
	t.Helper()
	log = filepath.Join(a.Root, "systemctl.log")
	put(t, filepath.Join(a.Root, "stub", "systemctl"), `#!/bin/sh
echo "$*" >>"$STUB_LOG"
units="$HOME/.config/systemd/user"
case "$*" in
"$STUB_FAIL"*) echo "Failed" >&2; exit 1 ;;
*show-environment) echo "HOME=\$'$STUB_HOME'" ;;
enable*)
  wants="$units/$(sed -n 's/^WantedBy=//p' "$units/$3").wants"
  mkdir -p "$wants" && ln -sf "$units/$3" "$wants/" ;;
esac
`)
	t.Setenv("PATH", filepath.Join(a.Root, "stub")+":"+os.Getenv("PATH"))
	t.Setenv("HOME", a.Home)
	t.Setenv("STUB_HOME", home)
	t.Setenv("STUB_LOG", log)
	t.Setenv("STUB_FAIL", "nothing")
	a.Manager = a.runningManager
	return log
}

// asUser runs one of systemd's offline checks on the account's units.
func asUser(t *testing.T, a account, program string, args ...string) string {
	t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Env = []string{"HOME=" + a.Home, "XDG_RUNTIME_DIR=" + t.TempDir(), "LANG=C.UTF-8"}
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, output)
	}
	return string(output)
}

func TestTheUnitIsValidAndWantedByTheDefaultTarget(t *testing.T) {
	a := newAccount(t, linux)
	log := withSystemd(t, a, a.Home)
	a.binary = put(t, filepath.Join(a.Home, "{{Name}} $bin %h", "tabwire"), "#!/bin/sh\n")
	a.install(t, Options{})
	wantText(t, a.install(t, Options{}).String(), a.Unit())
	wantText(t, read(t, log), "enable --user tabwire.service", "daemon-reload --user")

	// It exits with 0 after a warning, so any output is a failure. It also checks that the program exists.
	if output := asUser(t, a, "systemd-analyze", "--user", "verify", a.Unit()); output != "" {
		t.Errorf("systemd-analyze says:\n%s", output)
	}
	wantText(t, read(t, a.Unit()), "\nWantedBy=default.target\n", "\nKillMode=mixed\n", "\nOOMPolicy=continue\n")
	wantText(t, read(t, filepath.Join(filepath.Dir(a.Unit()), "default.target.wants/tabwire.service")), "Restart=on-failure")

	t.Setenv("STUB_FAIL", "disable")
	a.uninstall(t, false)
	wantText(t, read(t, log), "stop --user tabwire.service", "disable --user tabwire.service")
	if left := tree(t, filepath.Dir(a.Unit())); len(left) > 1 {
		t.Errorf("left %q", left)
	}
}

func TestWithoutAUsableManagerTheServiceStartsOnDemand(t *testing.T) {
	for name, prepare := range map[string]func(*testing.T, *account){
		"no user manager":        func(t *testing.T, _ *account) { t.Setenv("STUB_FAIL", "--user") },
		"another home's manager": func(t *testing.T, _ *account) { t.Setenv("STUB_HOME", t.TempDir()) },
		"a path with a quote":    func(t *testing.T, a *account) { a.binary = put(t, filepath.Join(a.Home, "it's"), "") },
	} {
		t.Run(name, func(t *testing.T) {
			a := newAccount(t, linux)
			withSystemd(t, a, a.Home)
			prepare(t, &a)
			wantText(t, a.install(t, Options{}).String(), "starts when a browser or an agent needs it")
			if exists(a.Unit()) {
				t.Error("a unit was written")
			}
		})
	}
}

func TestNoUnitIsLeftWhenDeclinedOrRefused(t *testing.T) {
	a := newAccount(t, linux)
	withSystemd(t, a, a.Home)
	if a.install(t, Options{NoService: true}); exists(a.Unit()) {
		t.Fatal("--no-service wrote a unit")
	}
	t.Setenv("STUB_FAIL", "enable")
	_, err := a.Install(Options{Binary: a.binary})
	if err == nil || !strings.Contains(err.Error(), "--no-service") || exists(a.Unit()) {
		t.Errorf("got %v, and the unit exists: %v", err, exists(a.Unit()))
	}
}
