package ui

import (
	"crypto/hmac"
	"crypto/rand"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	cookieName   = "tabwire"
	ticketInLink = "ticket"
)

// door lets browsers in to the pages, for as long as this service runs.
//
// Cookies ignore ports, so a plain one would go to every other server on this machine. Ours is bound to a path
// that they cannot guess. The path alone, as the address bar and the history show it, opens nothing either.
type door struct {
	home, cookie string

	mu      sync.Mutex
	tickets map[string]ticket
}

type ticket struct {
	expires time.Time
	once    bool
}

func newDoor() *door {
	return &door{home: "/ui/" + strings.ToLower(rand.Text()[:16]) + "/", cookie: rand.Text(), tickets: map[string]ticket{}}
}

// invite returns the path and query of a link that signs in.
func (d *door) invite(once bool, life time.Duration) string {
	now := time.Now()
	d.mu.Lock()
	defer d.mu.Unlock()
	maps.DeleteFunc(d.tickets, func(_ string, t ticket) bool { return now.After(t.expires) })
	code := strings.ToLower(rand.Text())
	d.tickets[code] = ticket{expires: now.Add(life), once: once}
	return d.home + "?" + ticketInLink + "=" + code
}

func (d *door) redeem(code string) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	t := d.tickets[code]
	if t.once {
		delete(d.tickets, code)
	}
	return time.Now().Before(t.expires)
}

func (d *door) guard(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		signedIn := slices.ContainsFunc(r.CookiesNamed(cookieName), func(c *http.Cookie) bool {
			return hmac.Equal([]byte(c.Value), []byte(d.cookie))
		})
		code := r.URL.Query().Get(ticketInLink)
		switch {
		case onViewerHost(r):
			askToSignIn(w, r)
		case code != "" && (d.redeem(code) || signedIn):
			// Lax, because a Strict cookie would miss this redirect when the link is clicked in a web page.
			http.SetCookie(w, &http.Cookie{
				Name: cookieName, Value: d.cookie, Path: d.home, HttpOnly: true, SameSite: http.SameSiteLaxMode,
			})
			http.Redirect(w, r, d.home, http.StatusSeeOther)
		case signedIn:
			next(w, r)
		default:
			askToSignIn(w, r)
		}
	}
}

func askToSignIn(w http.ResponseWriter, _ *http.Request) {
	showMessage(w, http.StatusUnauthorized, message{
		Heading: "This page needs a fresh link",
		Text:    "A link lasts 15 minutes, and a browser stays signed in until the service restarts. For a new one, run:",
		Command: "tabwire ui",
	})
}
