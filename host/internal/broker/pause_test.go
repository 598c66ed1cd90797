package broker

import (
	"testing"
	"time"

	"tabwire/host/internal/must"
	"tabwire/protocol"
)

func TestAPauseCutsOffACallThatTheBrowserDoesNotStop(t *testing.T) {
	r := newRig(t, Timing{Reconnect: 100 * time.Millisecond}, nil)
	f := r.browser("p", 1)
	eventually(t, "the browser", func() bool { return r.count(func() int { return len(r.connected()) }) == 1 })
	done := r.agent(hello{}).later(t.Context(), observe, args{"find": "stall"})
	receive(t, f.calls)
	must.Pass(t, r.Pause())
	if err := receive(t, done); !protocol.IsKind(err, protocol.KindPaused) {
		t.Errorf("got %v", err)
	}
	for receive(t, f.notices).Method != protocol.LinkCancel {
		continue
	}
}

func TestTimeInAPauseIsNotIdle(t *testing.T) {
	r := newRig(t, Timing{}, nil)
	must.Pass(t, r.Pause())
	r.agent(hello{Run: "lasting"}).refused(protocol.KindPaused, "only they can resume", observe, nil)
	later := time.Now().Add(2 * protocol.RunIdle)
	if idle := r.currentPause().over(later); idle != 0 {
		t.Errorf("%v count as idle", idle)
	}
	before := time.Now()
	must.Pass(t, r.options.Config.Paths.UnmarkPaused())
	if r.Paused() || r.Unpaused() > time.Since(before) {
		t.Errorf("without its marker the pause is %+v", r.currentPause())
	}
}
