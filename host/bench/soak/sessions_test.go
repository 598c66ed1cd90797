package soak

import (
	"fmt"
	"net/http"
	"net/http/cookiejar"
	"os"
	"syscall"

	"tabwire/host/e2e/harness"
	"tabwire/host/internal/must"
	"tabwire/protocol"
	"tabwire/protocol/client"
)

// closeEvery is the mean number of batches after which a run closes its own session.
const closeEvery = 100

func (a *agent) openSession() *protocol.Error {
	open := func(page string) *protocol.Error {
		a.page.Store(&page)
		args := harness.Args{"url": a.site.URL("/#" + page), "viewport": protocol.Viewport{Width: 520, Height: 340}}
		// A lock that outlived its session would keep this run from its next.
		if !a.blind {
			args["profile"] = fmt.Sprint("run", a.number)
		}
		return a.look(protocol.MethodSessionOpen, args)
	}
	// After a failure that left the session alive, it would count against the limit.
	if id := *a.session.Load(); id != "" {
		_ = a.client.Call(a.ctx, protocol.MethodSessionClose, harness.Args{"session": id}, nil)
	}
	// A call whose session is lost would fall on an older one of the same run.
	if a.blind && !a.hasOlderSession() {
		if failure := open(fmt.Sprintf("run%d-session-older", a.number)); failure != nil {
			return failure
		}
		a.older = *a.session.Swap(new(""))
	}
	return open(fmt.Sprintf("run%d-session%d", a.number, a.opened))
}

func (a *agent) hasOlderSession() bool {
	return a.older != "" && !protocol.IsKind(
		a.client.Call(a.ctx, protocol.MethodSessionTabs, harness.Args{"session": a.older}, nil), protocol.KindSessionClosed)
}

func (a *agent) replaceSession() {
	if _, failure := a.call(protocol.MethodSessionClose, harness.Args{}); failure == nil {
		a.noteFault("session closed by its run", a.number)
	}
	a.open()
}

// closeSession closes it as its user would.
func (s *soak) closeSession(victim *agent) bool {
	user := s.connect(protocol.HelloParams{})
	defer user.Close()
	return user.Call(s.ctx, protocol.MethodSessionsClose, harness.Args{"session": *victim.session.Load()}, nil) == nil
}

// deleteSession presses Close and then Delete on the page of sessions.
func (s *soak) deleteSession(victim *agent) bool {
	user := s.connect(protocol.HelloParams{})
	defer user.Close()
	link, err := client.Do[protocol.UILinkResult](s.ctx, user, protocol.MethodUILink, harness.Args{"once": true})
	if err != nil {
		return false
	}
	jar, err := cookiejar.New(nil)
	must.Pass(s.t, err)
	browser := &http.Client{Jar: jar, Transport: &http.Transport{DisableKeepAlives: true}}
	list, err := browser.Get(link.URL)
	if err != nil {
		return false
	}
	_ = list.Body.Close()
	record := list.Request.URL.JoinPath("sessions", *victim.session.Load())
	for _, verb := range []string{"close", "delete"} {
		answer, err := browser.Post(record.JoinPath(verb).String(), "", nil)
		if err != nil || answer.Body.Close() != nil || answer.StatusCode != http.StatusOK {
			return false
		}
	}
	return true
}

// killOne kills one of this home's processes of a kind. It may be the spare browser's.
func (s *soak) killOne(kind processKind) bool {
	pids := processesOf(s.t, s.Home)[kind]
	if len(pids) == 0 {
		return false
	}
	process, err := os.FindProcess(pids[s.random.IntN(len(pids))])
	return err == nil && process.Signal(syscall.SIGKILL) == nil
}
