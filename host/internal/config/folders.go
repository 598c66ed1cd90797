package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"tabwire/protocol/endpoint"
)

// pathStart is how a full path begins, on any system.
const pathStart = `["'“‘]?(?:~|[/\\]|[A-Za-z]:[/\\])`

var (
	// otherSeparator is a comma or semicolon that was written for the system's own.
	otherSeparator = regexp.MustCompile(`[,;]\s*(` + pathStart + `|$)`)
	spacedPath     = regexp.MustCompile(`\s` + pathStart)
	shellSyntax    = regexp.MustCompile(`[*$]|%\w+%|\\ `)
)

// parseFolders takes a folder that exists as it is written, whatever its name holds.
func (s *source) parseFolders(text string) ([]string, error) {
	var items []string
	for _, item := range filepath.SplitList(text) {
		if isMissing(s.fullPath(strings.TrimSpace(item))) {
			items = append(items, strings.Split(otherSeparator.ReplaceAllString(item, "\x00$1"), "\x00")...)
		} else {
			items = append(items, item)
		}
	}
	return parseList(items, s.parseFolder)
}

func (s *source) parseFolder(text string) (string, error) {
	folder := s.fullPath(text)
	if !filepath.IsAbs(folder) {
		return "", fmt.Errorf("%q is not an absolute path; write it in full, or start it with ~/", text)
	}
	if !isMissing(folder) {
		return folder, nil
	}
	separator := strings.LastIndexAny(text, ",;")
	if spacedPath.MatchString(text) || separator > 0 && !isMissing(s.fullPath(text[:separator])) {
		return "", fmt.Errorf("there is no folder %q; write each in full, with %q between them", text, os.PathListSeparator)
	}
	if syntax := shellSyntax.FindString(text); syntax != "" {
		return "", fmt.Errorf("there is no folder %q, since %q is taken as it stands; write the folder's plain path", text, syntax)
	}
	// It may be on a drive that comes later.
	s.warn("there is no folder %q; correct it, or create it", folder)
	return folder, nil
}

func (s *source) fullPath(text string) string {
	if text = endpoint.ExpandHome(text, s.home); filepath.IsAbs(text) {
		return filepath.Clean(text)
	}
	return filepath.Join(s.base, text)
}

func isMissing(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}
