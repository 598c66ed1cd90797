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
	"strings"
	"time"

	"tabwire/protocol"
)

// ChildArg as the binary's first argument makes it run Child.
const ChildArg = "internal-pdf-text"

// timeLimit leaves a call time to fetch the file and to answer.
const timeLimit = 30 * time.Second

// Reader reads one PDF at a time.
type Reader struct {
	cacheDir string
	turn     chan struct{}
}

// NewReader keeps PDFium's machine code in cacheDir, from the first use on.
func NewReader(cacheDir string) *Reader {
	return &Reader{cacheDir: cacheDir, turn: make(chan struct{}, 1)}
}

// Read gives a PDF's text by page.
func (r *Reader) Read(ctx context.Context, pdf protocol.LinkPDFParams) (protocol.LinkPDFResult, error) {
	var result protocol.LinkPDFResult
	ctx, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	select {
	case r.turn <- struct{}{}:
		defer func() { <-r.turn }()
	case <-ctx.Done():
		return result, protocol.Errorf(protocol.KindBusy, "other PDFs are being read; try again")
	}
	self, err := os.Executable()
	if err != nil {
		return result, err
	}
	var complaint strings.Builder
	child := exec.CommandContext(ctx, self, ChildArg, r.cacheDir)
	child.Stdin, child.Stderr = strings.NewReader(pdf.Data), &complaint
	output, err := child.Output()
	switch {
	case ctx.Err() != nil:
		return result, protocol.Errorf(protocol.KindTimeout, "reading the PDF took more than %v; take a screenshot instead", timeLimit)
	case err != nil:
		return result, fmt.Errorf("the PDF reader failed (%.200q); take a screenshot instead", cmp.Or(complaint.String(), err.Error()))
	}
	err = json.Unmarshal(output, &result)
	return result, err
}
