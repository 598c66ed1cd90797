package daemon

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"tabwire/extension"
	"tabwire/host/internal/config"
	"tabwire/host/internal/must"
	"tabwire/protocol"
	"tabwire/protocol/client"
	"tabwire/protocol/endpoint"
)

func newSettings(t *testing.T) config.Config {
	home := must.Get(os.MkdirTemp("", "d"))
	t.Cleanup(func() { _ = os.RemoveAll(home) })
	paths := must.Get(endpoint.For(runtime.GOOS, home).WithSocket(filepath.Join(home, "s")))
	settings := must.Get(config.Read(paths, func(string) string { return "" }))
	settings.LogLevel = slog.LevelDebug
	return settings
}

// startService returns once the client is connected. The service's end comes on the channel.
func startService(t *testing.T, settings config.Config, c *client.Client) <-chan error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	ended, gone := make(chan error, 1), make(chan struct{})
	go func() {
		defer close(gone)
		ended <- errors.Join(serve(ctx, settings, nil), ctx.Err())
	}()
	t.Cleanup(func() {
		cancel()
		<-gone
	})
	for _, err := c.Info(ctx); err != nil; _, err = c.Info(ctx) {
		select {
		case err := <-ended:
			t.Fatalf("the service ended: %v", err)
		case <-time.After(5 * time.Millisecond):
		}
	}
	return ended
}

func TestAClientOutlivesARestart(t *testing.T) {
	settings := newSettings(t)
	c := client.New(client.Options{Paths: settings.Paths, NoStart: true, Hello: protocol.HelloParams{Run: "mcp", Own: true}})
	defer c.Close()
	ended := startService(t, settings, c)
	info, run := must.Get(c.Info(t.Context())), c.RunID()
	if info.PID != os.Getpid() || info.Build != must.Get(endpoint.BuildOf(must.Get(os.Executable()))) || info.Version != extension.Version {
		t.Errorf("got %+v", info)
	}
	if err := serve(t.Context(), settings, nil); !errors.Is(err, endpoint.ErrRunning) {
		t.Errorf("a second service got %v", err)
	}
	_, err := c.Act(t.Context(), protocol.ActParams{Ops: []protocol.Op{{Op: "type", Ref: "e1", Text: new("hunter2")}}})
	if !protocol.IsKind(err, protocol.KindNoExtension) {
		t.Errorf("got %v", err)
	}

	must.Do(c.Shutdown(t.Context()))
	must.Do(<-ended)
	if log := string(must.Get(os.ReadFile(settings.Paths.Log()))); !strings.Contains(log, "browser_act") || strings.Contains(log, "hunter2") {
		t.Errorf("the log reads:\n%s", log)
	}
	if startService(t, settings, c); c.RunID() != run {
		t.Error("the run did not survive")
	}
}

func TestAFeaturesWarningReachesTheLog(t *testing.T) {
	settings := newSettings(t)
	record := filepath.Join(settings.Paths.Data, "records", "s-aaaaaaaaaa")
	must.Do(os.MkdirAll(record, 0o700))
	must.Do(os.WriteFile(filepath.Join(record, "record.json"), []byte(`{"version": 99}`), 0o600))
	c := client.New(client.Options{Paths: settings.Paths, NoStart: true})
	defer c.Close()
	startService(t, settings, c)
	if log := string(must.Get(os.ReadFile(settings.Paths.Log()))); !strings.Contains(log, "a newer Tabwire") {
		t.Errorf("the log reads:\n%s", log)
	}
}

func TestTheServiceStopsWhenItsSocketIsDeleted(t *testing.T) {
	settings := newSettings(t)
	c := client.New(client.Options{Paths: settings.Paths, NoStart: true})
	defer c.Close()
	ended := startService(t, settings, c)
	must.Do(os.Remove(settings.Paths.Socket))
	if err := <-ended; err != nil {
		t.Error(err)
	}
}
