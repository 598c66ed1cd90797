package ui

import (
	"net/url"
	"strings"
	"unicode"

	"tabwire/host/internal/records"
)

// place is a page that an agent was on.
type place records.Page

// Name is the title, or a stand-in for one that would show as nothing.
func (p place) Name() string {
	if title := strings.TrimSpace(p.Title); title != p.URL && strings.ContainsFunc(title, leavesInk) {
		return title
	}
	if parsed, err := url.Parse(p.URL); err == nil && parsed.Host != "" {
		return parsed.Host + strings.TrimSuffix(parsed.Path, "/")
	}
	if p.URL == "" || p.URL == "about:blank" {
		return "Blank page"
	}
	return "Untitled page"
}

func leavesInk(r rune) bool {
	const brailleBlank = '\u2800'
	return unicode.In(r, unicode.L, unicode.N, unicode.P, unicode.S) &&
		!unicode.Is(unicode.Other_Default_Ignorable_Code_Point, r) && r != brailleBlank
}

// Site is the host, unless the name says it already.
func (p place) Site() string {
	if parsed, err := url.Parse(p.URL); err == nil && !strings.HasPrefix(p.Name(), parsed.Host) {
		return parsed.Host
	}
	return ""
}

func (p place) countWords(search string) (count int) {
	for word := range strings.FieldsSeq(search) {
		if strings.Contains(strings.ToLower(p.Title+"\n"+p.URL), strings.ToLower(word)) {
			count++
		}
	}
	return count
}
