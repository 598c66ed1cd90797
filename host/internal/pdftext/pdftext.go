// Package pdftext takes the text out of a PDF with PDFium, compiled to WebAssembly.
//
// The work is done in a child process, which can be killed and takes its memory with it. Within that, the PDF meets
// only a sandbox with no files.
package pdftext

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"tabwire/protocol"
)

// ChildArg as the binary's first argument makes it run Child.
const ChildArg = "internal-pdf-text"

// CacheName is the folder, in the state folder, that holds PDFium's machine code.
const CacheName = "pdf-reader"

const (
	// timeLimit leaves a call time to fetch the file and to answer.
	timeLimit = 30 * time.Second
	// compileWait is how long one call waits for PDFium to be compiled.
	compileWait = 20 * time.Second
)

// Reader reads one PDF at a time.
type Reader struct {
	cacheDir string
	turn     chan struct{}
	compile  sync.Once
	compiled chan struct{}
}

// NewReader keeps PDFium's machine code in stateDir, from the first use on.
func NewReader(stateDir string) *Reader {
	return &Reader{cacheDir: filepath.Join(stateDir, CacheName), turn: make(chan struct{}, 1), compiled: make(chan struct{})}
}

// awaitCompiled lets the compiling outlast the call, or a slow machine would begin it anew for ever.
func (r *Reader) awaitCompiled(ctx context.Context) error {
	r.compile.Do(func() {
		go func() {
			defer close(r.compiled)
			_, _ = r.run(context.Background(), "") // The read that follows tells of any fault.
		}()
	})
	select {
	case <-r.compiled:
		return nil
	case <-ctx.Done():
	case <-time.After(compileWait):
	}
	return protocol.Errorf(protocol.KindBusy, "the PDF reader is still being set up, which is done once; read again")
}

// Read gives a PDF's text by page.
func (r *Reader) Read(ctx context.Context, pdf protocol.LinkPDFParams) (protocol.LinkPDFResult, error) {
	var result protocol.LinkPDFResult
	if err := r.awaitCompiled(ctx); err != nil {
		return result, err
	}
	ctx, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	select {
	case r.turn <- struct{}{}:
		defer func() { <-r.turn }()
	case <-ctx.Done():
		return result, protocol.Errorf(protocol.KindBusy, "other PDFs are being read; try again")
	}
	output, err := r.run(ctx, pdf.Data)
	if err != nil {
		return result, err
	}
	err = json.Unmarshal(output, &result)
	return result, err
}

func (r *Reader) run(ctx context.Context, data string) ([]byte, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	var complaint strings.Builder
	child := exec.CommandContext(ctx, self, ChildArg, r.cacheDir)
	child.Stdin, child.Stderr = strings.NewReader(data), &complaint
	output, err := child.Output()
	switch {
	case ctx.Err() != nil:
		return nil, protocol.Errorf(protocol.KindTimeout, "reading the PDF took more than %v; take a screenshot instead", timeLimit)
	case err != nil:
		return nil, fmt.Errorf("the PDF reader failed (%.200q); take a screenshot instead", cmp.Or(complaint.String(), err.Error()))
	}
	return output, nil
}
