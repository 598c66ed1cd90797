package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"tabwire/host/internal/egress"
	"tabwire/protocol"
	"tabwire/protocol/endpoint"
)

// RunSettings are the settings that each client may have its own of.
type RunSettings struct {
	// UploadRoots is nil for the default roots. Empty means none.
	UploadRoots []string
	Browser     string
	// A site must match each list of AllowSites, and nothing in DenySites.
	AllowSites [][]string
	DenySites  []string
	// Eval is nil where nobody has set it.
	Eval *bool
	// SessionAllow lists the gateway's exceptions.
	SessionAllow []egress.Rule
}

// AllowEval reports whether scripts may run in the user's browser.
func (r RunSettings) AllowEval() bool { return r.Eval != nil && *r.Eval }

func (s *source) runSettings() RunSettings {
	r := RunSettings{
		UploadRoots:  setting(s, nil, s.parseFolders, "TABWIRE_UPLOAD_ROOTS", "PAWBROWSE_UPLOAD_ROOTS"),
		Browser:      setting(s, "", parseText, "TABWIRE_BROWSER"),
		DenySites:    setting(s, nil, parseSites, "TABWIRE_DENY_SITES"),
		Eval:         setting(s, nil, parseSwitch, "TABWIRE_ALLOW_EVAL"),
		SessionAllow: setting(s, nil, parseExceptions, "TABWIRE_SESSION_ALLOW"),
	}
	if sites := setting(s, nil, parseSites, "TABWIRE_ALLOW_SITES"); sites != nil {
		r.AllowSites = [][]string{sites}
	}
	return r
}

// Narrow applies a client's variables. They count in full where r has none, and can only narrow where it has.
func (r RunSettings) Narrow(variables map[string]string, home, cwd string) (RunSettings, error) {
	s := &source{real: func(name string) string { return variables[name] }, home: home, base: cwd}
	client := s.runSettings()
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		if !slices.Contains(endpoint.RunVariables, name) {
			s.errs = append(s.errs, fmt.Errorf("%.60q is not a setting that a client can give; %s",
				name, protocol.Suggest(name, endpoint.RunVariables)))
			break
		}
	}
	if r.Browser != "" && client.Browser != "" && !strings.EqualFold(r.Browser, client.Browser) {
		s.errs = append(s.errs, fmt.Errorf("TABWIRE_BROWSER: the service is held to %q, so a client cannot choose %q",
			r.Browser, client.Browser))
	}
	if len(s.errs) > 0 {
		return RunSettings{}, errors.Join(s.errs...)
	}
	if r.Eval == nil || *r.Eval && client.Eval != nil {
		r.Eval = client.Eval
	}
	r.Browser = cmp.Or(r.Browser, client.Browser)
	r.AllowSites = slices.Concat(r.AllowSites, client.AllowSites)
	r.DenySites = slices.Concat(r.DenySites, client.DenySites)
	r.UploadRoots = intersect(r.UploadRoots, client.UploadRoots, innerFolder)
	r.SessionAllow = intersect(r.SessionAllow, client.SessionAllow, egress.Common)
	return r, nil
}

// intersect keeps what both lists allow. A nil list is unset, and leaves the other as it is.
// inner gives the zero value for two items with nothing in common.
func intersect[T comparable](service, client []T, inner func(a, b T) T) []T {
	if service == nil {
		return client
	}
	if client == nil {
		return service
	}
	var none T
	both := []T{}
	for _, a := range service {
		for _, b := range client {
			if common := inner(a, b); common != none && !slices.Contains(both, common) {
				both = append(both, common)
			}
		}
	}
	return both
}

// innerFolder follows links first, or a client could name a link that leads out of the service's root.
func innerFolder(a, b string) string {
	a, errA := filepath.EvalSymlinks(a)
	b, errB := filepath.EvalSymlinks(b)
	switch {
	case errA != nil || errB != nil:
		return ""
	case Within(a, b):
		return b
	case Within(b, a):
		return a
	}
	return ""
}

// Within reports whether path is folder or lies under it, by whole segments. It follows no links.
func Within(folder, path string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}
