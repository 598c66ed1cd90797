package profiles

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var errNoStorageState = errors.New(`it is no storageState, which is a JSON object with "cookies" and "origins"; ` +
	"Playwright writes one with context.storageState({path, indexedDB: true})")

type importedCookie struct {
	Cookie
	// Either may be empty, but not left out.
	Name  *string `json:"name"`
	Value *string `json:"value"`
	URL   string  `json:"url"`
}

// Import reads Playwright's storageState. The notes say what it left out. No error quotes a value.
func Import(data []byte, now time.Time) (state State, notes []string, err error) {
	var file struct {
		Cookies []importedCookie
		Origins []struct {
			Origin
			OPFS []struct{}
		}
		Credentials []struct{}
	}
	if data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data); err == nil {
		err = json.Unmarshal(data, &file)
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return State{}, nil, fmt.Errorf("line %d is not JSON; export the file again", 1+bytes.Count(data[:syntax.Offset], []byte("\n")))
	} else if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return State{}, nil, fmt.Errorf("%s has the wrong type; export the file again", strings.Replace(wrong.Field, ".Cookie.", ".", 1))
	} else if err != nil || file.Cookies == nil && file.Origins == nil {
		return State{}, nil, errNoStorageState
	}
	for i, imported := range file.Cookies {
		cookie, err := imported.cookie()
		if err != nil {
			return State{}, nil, fmt.Errorf("cookie %d %w", i+1, err)
		}
		if !cookie.Expired(now) {
			state.Cookies = append(state.Cookies, cookie)
		}
	}
	if expired := len(file.Cookies) - len(state.Cookies); expired > 0 {
		notes = append(notes, fmt.Sprintf("Left out for having expired: %d of its %d cookies.", expired, len(file.Cookies)))
	}
	for i, imported := range file.Origins {
		origin, err := importOrigin(imported.Origin)
		if err != nil {
			return State{}, nil, fmt.Errorf("origin %d (%.100q) %w", i+1, imported.Origin.Origin, err)
		}
		state.update(origin)
		if len(imported.OPFS) > 0 {
			notes = append(notes, "Left out: the private files (opfs) of "+origin.Origin+".")
		}
	}
	if len(file.Credentials) > 0 {
		notes = append(notes, "Left out: its passkeys.")
	}
	return state, notes, nil
}

// Expired reports whether a browser would have dropped the cookie.
func (c Cookie) Expired(now time.Time) bool {
	return c.Expires != NoExpiry && c.Expires <= float64(now.Unix())
}

func (c importedCookie) cookie() (Cookie, error) {
	cookie := c.Cookie
	if c.Name == nil || c.Value == nil {
		return cookie, errors.New(`needs a "name" and a "value"`)
	}
	cookie.Name, cookie.Value = *c.Name, *c.Value
	if address, ok := webAddress(c.URL); ok && cookie.Domain == "" {
		cookie.Domain, cookie.Secure = address.Hostname(), address.Scheme == "https"
		cookie.Path, _ = path.Split(address.Path)
	}
	cookie.Domain, cookie.Path = strings.ToLower(strings.TrimSpace(cookie.Domain)), cmp.Or(cookie.Path, "/")
	if cookie.Expires <= 0 {
		cookie.Expires = NoExpiry
	}
	policies := []string{"", "Strict", "Lax", "None"}
	at := slices.IndexFunc(policies, func(policy string) bool { return strings.EqualFold(policy, strings.TrimSpace(c.SameSite)) })
	switch {
	case cookie.Domain == "" || strings.ContainsAny(cookie.Domain, "/ "):
		return cookie, errors.New(`needs a "domain" such as "example.com", or a "url"`)
	case at < 0:
		return cookie, errors.New(`needs a "sameSite" of Strict, Lax or None`)
	}
	cookie.SameSite = policies[at]
	return cookie, nil
}

func importOrigin(o Origin) (Origin, error) {
	var ok bool
	if o.Origin, ok = OriginOf(o.Origin); !ok {
		return o, errors.New(`is no address such as "https://example.com"`)
	}
	type item struct{ Name, Value *string }
	type database struct {
		Name    *string
		Version uint64
		Stores  []struct{ Records, Indexes []struct{} }
	}
	if o.LocalStorage, ok = compactList(o.LocalStorage, func(i item) bool { return i.Name != nil && i.Value != nil }); !ok {
		return o, errors.New(`needs a "localStorage" that lists a "name" and a "value", both text`)
	}
	if o.IndexedDB, ok = compactList(o.IndexedDB, func(d database) bool { return d.Name != nil && d.Version > 0 && d.Stores != nil }); !ok {
		return o, errors.New(`needs an "indexedDB" that lists a "name", a "version" and "stores"`)
	}
	return o, nil
}

func compactList[T any](list json.RawMessage, valid func(T) bool) (json.RawMessage, bool) {
	var items []T
	if list != nil && json.Unmarshal(list, &items) != nil || slices.ContainsFunc(items, func(item T) bool { return !valid(item) }) {
		return nil, false
	}
	if len(items) == 0 {
		return nil, true
	}
	var compact bytes.Buffer
	err := json.Compact(&compact, list)
	return compact.Bytes(), err == nil
}

func webAddress(text string) (*url.URL, bool) {
	address, err := url.Parse(strings.TrimSpace(text))
	return address, err == nil && (address.Scheme == "http" || address.Scheme == "https") && address.Hostname() != ""
}

// OriginOf spells the origin of an http or https address as browsers do. It reads nothing past the host.
func OriginOf(text string) (string, bool) {
	parts := strings.SplitN(text, "/", 4)
	address, ok := webAddress(strings.Join(parts[:min(3, len(parts))], "/"))
	if !ok {
		return "", false
	}
	usualPort := map[string]string{"http": ":80", "https": ":443"}[address.Scheme]
	return address.Scheme + "://" + strings.TrimSuffix(strings.ToLower(address.Host), usualPort), true
}

// Export writes Playwright's storageState.
func Export(state State) ([]byte, error) {
	state = State{append([]Cookie{}, state.Cookies...), append([]Origin{}, state.Origins...)}
	for i := range state.Cookies {
		state.Cookies[i].SameSite = cmp.Or(state.Cookies[i].SameSite, "Lax")
	}
	data, err := json.MarshalIndent(state, "", "  ")
	return append(data, '\n'), err
}
