// Package daemon is the service: it owns the socket, starts its parts and stops them in order.
package daemon

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"os/signal"
	"strconv"
	"sync"
	"syscall"
	"time"

	"gopkg.in/natefinch/lumberjack.v2"

	"tabwire/host/internal/config"
	"tabwire/protocol"
	"tabwire/protocol/endpoint"
)

const (
	logMegabytes = 5
	logBackups   = 2
	// socketCheck is how often the service makes sure that its socket's file is still there.
	socketCheck = 3 * time.Second
	acceptPause = 100 * time.Millisecond
)

// Options set up the service.
type Options struct {
	// EnvFile replaces the usual env file.
	EnvFile string
	// Console also gets the log, for a person who watches the service in the foreground.
	Console io.Writer
}

// Serve runs the service until the context ends, a signal comes or a client asks it to stop; then it returns nil.
// It fails with endpoint.ErrRunning if there is one already.
func Serve(ctx context.Context, options Options) error {
	settings, err := config.Load(options.EnvFile)
	if err != nil && runByUnit() {
		// A failure would have the manager try again for ever. The next client starts one itself, and hears why.
		fmt.Fprintln(os.Stderr, "tabwire:", err)
		return nil
	} else if err != nil {
		return err
	}
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // nohup asks us to outlive the terminal.
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(ctx, signals...)
	defer stop()
	err = serve(ctx, settings, options.Console)
	if errors.Is(err, endpoint.ErrRunning) && runByUnit() {
		return nil // A failure would have the manager try again for ever.
	}
	return handOver(ctx, settings.Paths, err)
}

func serve(ctx context.Context, settings config.Config, console io.Writer) error {
	listener, err := settings.Paths.Listen(ctx)
	if err != nil {
		return err
	}
	defer listener.Unlock()
	stopListening := sync.OnceFunc(func() { _ = listener.Close() })
	defer stopListening()

	file := &lumberjack.Logger{Filename: settings.Paths.Log(), MaxSize: logMegabytes, MaxBackups: logBackups}
	defer func() { _ = file.Close() }()
	var output io.Writer = file
	if console != nil {
		output = io.MultiWriter(file, console)
	}
	log := slog.New(slog.NewTextHandler(output, &slog.HandlerOptions{Level: settings.LogLevel}))
	slog.SetDefault(log)
	if len(settings.Ignored) > 0 {
		log.Warn("the env file has names that are no settings", "names", settings.Ignored)
	}
	for _, warning := range settings.Warnings {
		log.Warn(warning)
	}

	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	s := &service{ctx: ctx, stop: stop, config: settings, log: log, ready: make(chan struct{})}
	if err := s.start(); err != nil {
		log.Error("cannot start", "error", err)
		s.stop(nil)
		s.stopParts()
		return err
	}
	close(s.ready)
	log.Info("started", "version", protocol.Version, "pid", os.Getpid(), "socket", settings.Paths.Socket)

	// Connections outlast ctx, so that a part can still reach its browsers while it stops.
	connections, disconnect := context.WithCancel(context.WithoutCancel(ctx))
	defer disconnect()
	var work sync.WaitGroup
	work.Go(func() { s.broker.Sweep(ctx) })
	work.Go(func() {
		s.watchSocket(listener)
		s.stop(nil)
		stopListening()
	})
	for conn := s.accept(listener); conn != nil; conn = s.accept(listener) {
		work.Go(func() { s.broker.Serve(connections, conn) })
	}
	s.broker.Stop()
	s.stopParts()
	disconnect()
	work.Wait()
	log.Info("stopped")
	if replaced, ok := errors.AsType[*replacedError](context.Cause(ctx)); ok {
		return replaced
	}
	return nil
}

func runByUnit() bool {
	return os.Getenv("SYSTEMD_EXEC_PID") == strconv.Itoa(os.Getpid()) || os.Getenv("XPC_SERVICE_NAME") == endpoint.LaunchdLabel
}

// accept returns nil once the listener is closed.
func (s *service) accept(listener net.Listener) net.Conn {
	for {
		conn, err := listener.Accept()
		if err == nil || errors.Is(err, net.ErrClosed) {
			return conn
		}
		s.log.Warn("cannot accept a connection", "error", err)
		time.Sleep(acceptPause)
	}
}

// watchSocket returns when the service stops, or when its socket is deleted: it would then hold the lock for no one.
func (s *service) watchSocket(listener *endpoint.Listener) {
	for listener.Reachable() {
		select {
		case <-s.ctx.Done():
			return
		case <-time.After(socketCheck):
		}
	}
	s.log.Warn("the socket was deleted; stopping, so that another service can start")
}
