//go:build linux

package install_test

import (
	"bytes"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/must"
)

func installed(t *testing.T) *account {
	t.Helper()
	a := newAccount(t)
	a.putBinary(t, read(t, harness.Binary(t)))
	a.want(t, 0, "install --browser chromium", "starts when a browser or an agent needs it")
	return a
}

func TestServiceCommandsWorkWithoutAManager(t *testing.T) {
	a := installed(t)
	a.want(t, 3, "service status", "not running", "unit:    none")
	a.want(t, 0, "service start", "running (process")
	first := a.ServicePID()
	a.want(t, 0, "service start")
	a.want(t, 0, "install")
	envFile := harness.WriteFile(t, a.paths.EnvFile, "TABWIRE_MAX_SESSIONS=many")
	// The account may be another user's than the test's.
	for path := envFile; path != a.paths.Home; path = filepath.Dir(path) {
		must.Pass(t, os.Chmod(path, 0o755))
	}
	a.want(t, 1, "service restart", "left as it is", "TABWIRE_MAX_SESSIONS")
	must.Pass(t, os.Remove(envFile))
	if a.ServicePID() != first {
		t.Error("a current service was replaced")
	}
	a.want(t, 0, "service restart", "running (process")
	if pid := a.ServicePID(); pid == first || pid == 0 {
		t.Errorf("process %d follows %d", pid, first)
	}
	for range 2 {
		a.want(t, 0, "service stop", "stopped")
	}
	a.want(t, 3, "service status --json", `"running":false`, `"stopped":true`)
	a.want(t, 1, "doctor", "BROKEN  service", "tabwire service start")
	a.want(t, 0, "install", "Started the service")
	a.want(t, 2, "install --browser safari", "unknown browser")
}

func TestRestartReplacesAServiceThatHangs(t *testing.T) {
	t.Parallel()
	a := installed(t)
	a.want(t, 0, "service start")
	hung := a.ServicePID()
	must.Pass(t, syscall.Kill(hung, syscall.SIGSTOP))
	a.want(t, 0, "service restart", "running (process")
	if a.ServicePID() == hung {
		t.Error("it still listens")
	}
}

func TestDoctorFollowsTheLiveLinks(t *testing.T) {
	t.Parallel()
	a := installed(t)
	a.want(t, 1, "doctor", "ok      relay", "BROKEN  extension", "none of these is running: Chromium")

	a.KillService()
	a.want(t, 1, "doctor", "BROKEN  socket", "is stale", "tabwire service start")
	a.want(t, 0, "service start")

	// The old service's own file stays, so only install can tell that it is out of date.
	old := a.ServicePID()
	newer := anotherBuild(t, read(t, a.binary))
	oldBinary := a.binary
	a.binary = filepath.Join(a.Work, "elsewhere/tabwire")
	a.putBinary(t, newer)
	a.want(t, 1, "doctor", "BROKEN  binary", "another build")
	a.want(t, 0, "service status", "running another build")
	a.want(t, 0, "install", "Replaced the running service")
	if a.ServicePID() == old {
		t.Error("the old service still runs")
	}

	must.Pass(t, os.Rename(a.binary, oldBinary))
	a.binary = oldBinary
	a.want(t, 1, "doctor --json", `"ok":false`, `"link":"binary"`, "has been moved or deleted")
	a.want(t, 0, "install")

	a.want(t, 0, "service restart")
	a.KillService()
	must.Pass(t, os.Remove(a.Socket))
	must.Pass(t, os.MkdirAll(filepath.Dir(a.paths.EnvFile), 0o755))
	must.Pass(t, os.WriteFile(a.paths.EnvFile, []byte("TABWIRE_MAX_SESSIONS=many\n"), 0o644))
	a.want(t, 1, "doctor", "BROKEN  service", "TABWIRE_MAX_SESSIONS")
}

func TestTheUnitMakesWayForARunningService(t *testing.T) {
	a := installed(t)
	a.want(t, 0, "service start")
	a.want(t, 1, "serve", "already running")
	asSystemd := a.command(t, "sh", "-c", `SYSTEMD_EXEC_PID=$$ exec "$0" serve --env-file "$1"`, a.binary, a.paths.EnvFile)
	if output, err := asSystemd.CombinedOutput(); err != nil {
		t.Errorf("%v: %s", err, output)
	}
}

func TestAnUpgradeWaitsForAClientThatWouldLoseItsRun(t *testing.T) {
	t.Parallel()
	a := installed(t)
	a.want(t, 0, "service start")
	pid := a.ServicePID()
	conn, err := a.paths.Dial(t.Context())
	must.Pass(t, err)
	_, err = conn.Write([]byte(`{"jsonrpc":"2.0","id":1,"method":"browser_status"}` + "\n"))
	must.Pass(t, err)
	_, err = conn.Read(make([]byte, 1))
	must.Pass(t, err)

	a.putBinary(t, anotherBuild(t, read(t, a.binary)))
	harness.Eventually(t, "the service to notice", func() bool {
		return bytes.Contains(read(t, a.paths.Log()), []byte("the binary was replaced"))
	})
	a.want(t, 1, "doctor", "BROKEN  service", "an old service", "tabwire service restart")
	must.Pass(t, conn.Close())
	a.await(t, "service status", "running (process")
	if a.ServicePID() != pid {
		t.Error("a service manager would have lost sight of the process")
	}
	a.want(t, 1, "doctor", "none of these is running") // Its check of the extension's files has passed.
}
