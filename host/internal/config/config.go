// Package config reads the settings: environment variables, and the same names in the env file.
package config

import (
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"time"

	"tabwire/host/internal/egress"
	"tabwire/protocol"
	"tabwire/protocol/endpoint"
)

// Config is every setting, checked and with its default filled in.
type Config struct {
	Paths endpoint.Paths
	// Run holds the run settings as the service has them. A client may narrow them.
	Run         RunSettings
	Chrome      string
	Firefox     string
	Proxy       egress.Proxy
	MaxSessions int
	SessionIdle time.Duration
	SessionMax  time.Duration
	// SessionSpare is how long a browser started in advance waits for a session. Zero starts none.
	SessionSpare  time.Duration
	TraceMaxBytes int64
	Retention     time.Duration
	// HTTPAddr is empty when nothing is to listen until a page is asked for.
	HTTPAddr     string
	AgentCommand string
	// RunName is the run that the CLI joins, or empty for its own.
	RunName  string
	LogLevel slog.Level
	// Ignored are the names in the env file that belong to other programs.
	Ignored []string
	// Warnings are about values that count, but may not be what was meant.
	Warnings []string
}

// Load reads the environment and the env file. An empty envFile means the usual one.
func Load(envFile string) (Config, error) {
	paths, err := endpoint.WithEnvFile(envFile)
	if err != nil {
		return Config{}, err
	}
	// A unit names the usual file, which need not exist. Any other that is missing is a slip, with every rule off.
	usual := strings.HasSuffix(filepath.ToSlash(paths.EnvFile), "/tabwire/env")
	if _, err := os.Stat(paths.EnvFile); !usual && errors.Is(err, fs.ErrNotExist) {
		return Config{}, fmt.Errorf("there is no env file %s; correct its path, or create it", paths.EnvFile)
	}
	return Read(paths, os.Getenv)
}

// Read is Load for the given paths and environment.
func Read(paths endpoint.Paths, getenv func(string) string) (Config, error) {
	file, err := endpoint.ReadAssignments(paths.EnvFile, paths.Home)
	if err != nil {
		return Config{}, err
	}
	s := &source{real: getenv, file: file, fileName: paths.EnvFile, home: paths.Home}
	c := Config{
		Paths:         paths,
		Run:           s.runSettings(),
		Chrome:        endpoint.ExpandHome(setting(s, "", parseText, "TABWIRE_CHROME"), paths.Home),
		Firefox:       endpoint.ExpandHome(setting(s, "", parseText, "TABWIRE_FIREFOX"), paths.Home),
		Proxy:         s.proxy(),
		MaxSessions:   setting(s, 2, parseCount, "TABWIRE_MAX_SESSIONS"),
		SessionIdle:   setting(s, 10*time.Minute, parseDuration, "TABWIRE_SESSION_IDLE"),
		SessionMax:    setting(s, 30*time.Minute, parseDuration, "TABWIRE_SESSION_MAX"),
		SessionSpare:  setting(s, 5*time.Minute, parseDurationOrOff, "TABWIRE_SESSION_SPARE"),
		TraceMaxBytes: int64(setting(s, 100, parseCount, "TABWIRE_TRACE_MAX_MB")) << 20,
		Retention:     setting(s, 30*day, s.parseRetention, "TABWIRE_RETENTION"),
		HTTPAddr:      setting(s, "", parseListenAddr, "TABWIRE_HTTP_ADDR"),
		AgentCommand:  setting(s, "", parseCommand, commandVariable),
		RunName:       setting(s, "", parseText, "TABWIRE_RUN"),
		LogLevel:      setting(s, slog.LevelInfo, parseLevel, "TABWIRE_LOG_LEVEL"),
	}
	s.known = append(s.known, endpoint.SocketVariable, "TABWIRE_ENV_VERSION")
	if version := s.assigned("TABWIRE_ENV_VERSION").Value; version != "" && version != "1" {
		return Config{}, fmt.Errorf("%s has TABWIRE_ENV_VERSION=%s and this Tabwire reads version 1; upgrade Tabwire",
			paths.EnvFile, version)
	}
	c.Ignored, c.Warnings = s.sortOutUnknown(), s.warnings
	return c, errors.Join(s.errs...)
}

// ClientHello introduces this process: its working directory, its run settings and the run that TABWIRE_RUN names.
// Run settings come from the real environment alone, since the service reads the env file itself.
func ClientHello() protocol.HelloParams {
	hello := protocol.HelloParams{Run: strings.TrimSpace(os.Getenv("TABWIRE_RUN"))}
	hello.Cwd, _ = os.Getwd()
	hello.Settings = map[string]string{}
	for _, variable := range endpoint.RunVariables {
		if value := os.Getenv(variable); value != "" {
			hello.Settings[variable] = value
		}
	}
	// A misspelt one goes along too, for the service to refuse, since its rule would be off.
	for _, entry := range os.Environ() {
		if name, value, _ := strings.Cut(entry, "="); value != "" && isMisspeltRunVariable(name) {
			hello.Settings[name] = value
		}
	}
	if hello.Run == "" {
		// Should the file be broken, the service says so.
		c, _ := Load("")
		hello.Run = c.RunName
	}
	return hello
}
