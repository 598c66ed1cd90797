package pdftext

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"os"
	"runtime"
	"time"

	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"tabwire/protocol"
)

const (
	// memoryPages of 64 KiB make 512 MiB.
	memoryPages = 8192
	// Past any of these, the pages so far are the answer.
	maxTextBytes = 4 << 20
	maxPages     = 10_000
	pagesTime    = timeLimit * 2 / 3
)

// Child reads a PDF in base64, and writes a protocol.LinkPDFResult.
func Child(cacheDir string, in io.Reader, out io.Writer) error {
	pdf, err := io.ReadAll(io.LimitReader(base64.NewDecoder(base64.StdEncoding, in), protocol.MaxPDFBytes))
	if err != nil {
		return err
	}
	result, err := extract(pdf, cacheDir)
	if err != nil {
		return err
	}
	return json.NewEncoder(out).Encode(result)
}

func sandbox(cacheDir string) webassembly.Config {
	config := wazero.NewRuntimeConfig().WithMemoryLimitPages(memoryPages).
		WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling)
	// Without the cache it is only slower.
	if cache, err := wazero.NewCompilationCacheWithDir(cacheDir); err == nil {
		config = config.WithCompilationCache(cache)
	}
	return webassembly.Config{
		Context:  experimental.WithCompilationWorkers(context.Background(), runtime.GOMAXPROCS(0)),
		MaxTotal: 1, RuntimeConfig: config, FSConfig: wazero.NewFSConfig(), Stdout: io.Discard, Stderr: io.Discard,
	}
}

// extract closes nothing, since the process ends with it.
func extract(pdf []byte, cacheDir string) (protocol.LinkPDFResult, error) {
	var result protocol.LinkPDFResult
	pool, err := webassembly.Init(sandbox(cacheDir))
	if err != nil {
		return result, err
	}
	// A service that was killed cannot end it.
	time.AfterFunc(2*timeLimit, func() { os.Exit(1) })
	until := time.Now().Add(pagesTime)
	pdfium, err := pool.GetInstance(timeLimit)
	if err != nil {
		return result, err
	}
	opened, err := pdfium.OpenDocument(&requests.OpenDocument{File: &pdf})
	if err != nil {
		if result.Fault = "damaged"; errors.Is(err, pdferrors.ErrPassword) || errors.Is(err, pdferrors.ErrSecurity) {
			result.Fault = "encrypted"
		}
		return result, nil
	}
	count, err := pdfium.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: opened.Document})
	if err != nil {
		return result, err
	}
	result.Total = count.PageCount
	for index, size := 0, 0; index < min(result.Total, maxPages) && time.Now().Before(until); index++ {
		page, err := pdfium.GetPageText(&requests.GetPageText{
			Page: requests.Page{ByIndex: &requests.PageByIndex{Document: opened.Document, Index: index}},
		})
		if err != nil {
			break
		}
		if size += len(page.Text); size > maxTextBytes {
			break
		}
		result.Pages = append(result.Pages, page.Text)
	}
	if len(result.Pages) == 0 {
		result.Fault = "damaged"
	}
	return result, nil
}
