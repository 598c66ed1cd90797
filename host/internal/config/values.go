package config

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/idna"

	"tabwire/protocol/endpoint"
)

const day = 24 * time.Hour

// parseText takes off quotes that no shell or env file has, as those round one item of a list.
func parseText(text string) (string, error) {
	if !endpoint.OpensQuote(text) {
		return text, nil
	}
	inside, rest, closed := endpoint.CutQuoted(text)
	if !closed || rest != "" {
		return "", fmt.Errorf("%q is only partly in quotes; quote all of it, or none", text)
	}
	return strings.TrimSpace(inside), nil
}

// parseCommand leaves the quotes in, since they group its words.
func parseCommand(text string) (string, error) { return text, nil }

func parseCount(text string) (int, error) {
	count, err := strconv.ParseInt(text, 10, 32)
	if err != nil || count < 1 {
		return 0, fmt.Errorf("%q is not a whole number above zero", text)
	}
	return int(count), nil
}

var leadingDays = regexp.MustCompile(`^([0-9.]+)d`)

func parseDuration(text string) (time.Duration, error) {
	spelt := strings.ToLower(strings.Join(strings.Fields(text), ""))
	if match := leadingDays.FindStringSubmatch(spelt); match != nil {
		if days, err := strconv.ParseFloat(match[1], 64); err == nil {
			spelt = strconv.FormatFloat(days*24, 'f', -1, 64) + "h" + spelt[len(match[0]):]
		}
	}
	duration, err := time.ParseDuration(spelt)
	if err != nil || duration <= 0 {
		return 0, fmt.Errorf("%q is not a length of time such as 90s, 10m, 2h or 30d", text)
	}
	return duration, nil
}

func parseDurationOrOff(text string) (time.Duration, error) {
	if on, err := parseSwitch(text); err == nil && !*on {
		return 0, nil
	}
	duration, err := parseDuration(text)
	if err != nil {
		return 0, fmt.Errorf("%w, or off", err)
	}
	return duration, nil
}

var minutesOrMonths = regexp.MustCompile(`(?i)^([0-9.]+)\s*m$`)

// parseRetention is wary of months, since reading them as minutes deletes every recording.
func (s *source) parseRetention(text string) (time.Duration, error) {
	duration, err := parseDuration(text)
	if match := minutesOrMonths.FindStringSubmatch(text); err == nil && match != nil {
		cure := fmt.Sprintf("write %.0fd for months, or 0h%sm for minutes", 30*duration.Minutes(), match[1])
		if strings.HasSuffix(text, "M") {
			return 0, fmt.Errorf("%q may be months or minutes; %s", text, cure)
		}
		s.warn("%q deletes recordings after %s minutes; %s", text, match[1], cure)
	}
	return duration, err
}

func parseSwitch(text string) (*bool, error) {
	switch strings.ToLower(text) {
	case "1", "true", "yes", "on":
		return new(true), nil
	case "0", "false", "no", "off":
		return new(false), nil
	}
	return nil, fmt.Errorf("%q is neither true nor false", text)
}

func parseLevel(text string) (slog.Level, error) {
	var level slog.Level
	if level.UnmarshalText([]byte(text)) != nil {
		return level, fmt.Errorf("%q is not one of debug, info, warn and error", text)
	}
	return level, nil
}

// parseListenAddr reads a missing host as loopback, so that every interface has to be asked for by name.
func parseListenAddr(text string) (string, error) {
	host, port, err := net.SplitHostPort(text)
	if _, portErr := strconv.ParseUint(port, 10, 16); err != nil || portErr != nil {
		return "", fmt.Errorf("%q is not an address such as 127.0.0.1:7331", text)
	}
	return net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port), nil
}

// parseList reads items that were cut apart, and leaves out the empty ones.
func parseList[T any](items []string, parse func(string) (T, error)) ([]T, error) {
	var list []T
	for _, item := range items {
		if item = strings.TrimSpace(item); item == "" {
			continue
		}
		item, err := parseText(item)
		if err != nil {
			return nil, err
		}
		value, err := parse(item)
		if err != nil {
			return nil, err
		}
		list = append(list, value)
	}
	if len(list) == 0 {
		return nil, errors.New("the list is empty; name something or unset it")
	}
	return list, nil
}

var (
	hostNames = idna.New(idna.MapForLookup(), idna.StrictDomainName(false))
	plainHost = regexp.MustCompile(`^[a-z0-9_-]+(\.[a-z0-9_-]+)*$`)
	// endsInNumber matches what a browser reads as an IPv4 address, and so never shows as written.
	endsInNumber = regexp.MustCompile(`(^|\.)\d+$`)
)

// parseHost spells a host as a browser does in a URL: lower case, punycode, IPv6 in brackets, no final dot.
func parseHost(text string) (string, bool) {
	if addr, err := netip.ParseAddr(strings.Trim(text, "[]")); err == nil && addr.Zone() == "" {
		if addr.Is6() {
			return "[" + addr.String() + "]", true
		}
		return addr.String(), true
	}
	host, err := hostNames.ToASCII(text)
	host = strings.TrimSuffix(host, ".")
	// Punycode would take in a curly quote or a long dash, and give a host that no site has.
	shown, _ := hostNames.ToUnicode(host)
	return host, err == nil && utf8.ValidString(text) && plainHost.MatchString(host) && !strings.ContainsFunc(shown, isStrayMark)
}

// isStrayMark leaves out the punctuation that IDNA allows: the dots of Catalan and Japanese, and the marks of Hebrew and Greek.
func isStrayMark(r rune) bool {
	return r > unicode.MaxASCII && unicode.In(r, unicode.P, unicode.Sm, unicode.Sk) && !strings.ContainsRune("·・׳״͵", r)
}

func parseSites(text string) ([]string, error) {
	return parseList(strings.Split(text, ","), func(site string) (string, error) {
		if site == "*" {
			return site, nil
		}
		name, wildcard := strings.CutPrefix(site, "*.")
		host, ok := parseHost(name)
		if !ok || wildcard && host[0] == '[' {
			return "", fmt.Errorf("%q is not a host such as example.com or *.example.com; "+
				"leave out any scheme, port or path, and put commas between hosts", site)
		}
		if _, err := netip.ParseAddr(host); err != nil && !wildcard && endsInNumber.MatchString(host) {
			return "", fmt.Errorf("%q is not a whole address; write all four numbers, with no leading zeros", site)
		}
		if wildcard {
			host = "*." + host
		}
		return host, nil
	})
}
