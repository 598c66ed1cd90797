package pdftext

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"tabwire/host/internal/must"
	"tabwire/protocol"
)

func TestMain(m *testing.M) {
	if args := os.Args[1:]; len(args) == 2 && args[0] == ChildArg {
		must.Do(Child(args[1], os.Stdin, os.Stdout))
		return
	}
	m.Run()
}

func TestCompilingOutlastsTheCallThatBeganIt(t *testing.T) {
	state := t.TempDir()
	reader, pdf := NewReader(state), protocol.LinkPDFParams{Data: "JVBERi0="}
	ended, end := context.WithCancel(t.Context())
	end()
	if _, err := reader.Read(ended, pdf); !protocol.IsKind(err, protocol.KindBusy) {
		t.Fatalf("the first read failed with %v", err)
	}
	<-reader.compiled
	if kept := must.Get(filepath.Glob(filepath.Join(state, CacheName, "*", "*"))); len(kept) == 0 {
		t.Error("no machine code was kept")
	}
	if result, err := reader.Read(t.Context(), pdf); err != nil || result.Fault != "damaged" {
		t.Errorf("the second read gave %+v, %v", result, err)
	}
}
