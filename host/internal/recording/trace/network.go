package trace

import (
	"cmp"
	"encoding/base64"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"tabwire/host/internal/mask"
	"tabwire/protocol"
)

var query, whole = regexp.MustCompile(`\?.*`), regexp.MustCompile(`(?s).+`)

func (w *Writer) request(tab int, at float64, r protocol.RecordedRequest) error {
	if (r.Type == "fetch" || r.Type == "xhr" || r.Type == "ping") && w.duringPassword(at) {
		r.URL, r.PostData, r.Body = query.ReplaceAllString(r.URL, "?"+mask.Hidden), whole.ReplaceAllString(r.PostData, mask.Hidden), ""
	}
	body := []byte(r.Body)
	if r.BodyIsBase64 {
		var err error
		if body, err = base64.StdEncoding.DecodeString(r.Body); err != nil {
			return err
		}
	}
	links := w.linkerAt(r.URL)
	switch {
	case r.Type == "stylesheet":
		body = []byte(links.css(string(body)))
	case r.MimeType == "image/svg+xml":
		body = []byte(w.masker.Search(string(body)))
	case !isAsset(r):
		body = []byte(w.masker.Body(string(body)))
	}
	if isAsset(r) {
		location := ""
		if r.Status/100 == 3 {
			location = header(r.ResponseHeaders, "location")
			links.url(location)
		}
		if location != "" || len(body) > 0 && r.Status == 200 {
			kept := asset{url: r.URL, kind: r.Type, mimeType: r.MimeType, location: location, uses: links.found}
			if err := w.assets.keep(kept, body); err != nil {
				return err
			}
		} else if r.Status == 200 {
			// The browser had let go of this copy. The viewer takes the latest, which must not be empty.
			body = w.assets.body(r.URL)
		}
	}
	if r.Earlier {
		return nil
	}
	return w.entry(tab, at, r, body)
}

func isAsset(r protocol.RecordedRequest) bool {
	return r.Method == http.MethodGet && (r.Type == "stylesheet" || r.Type == "image" || r.Type == "font")
}

// carry gives the segment those of a page's assets that were loaded before it began.
func (w *Writer) carry(tab int, addresses []string) error {
	seen := map[string]bool{}
	for len(addresses) > 0 {
		address := addresses[0]
		addresses = addresses[1:]
		kept, ok := w.assets.use(address)
		if !ok || seen[address] {
			continue
		}
		seen[address] = true
		addresses = append(addresses, kept.uses...)
		if w.segment.served[digestOf([]byte(w.assetMask.url(address)))] {
			continue
		}
		r := protocol.RecordedRequest{Method: http.MethodGet, URL: address, Type: kept.kind, Status: 200, StatusText: "OK (loaded earlier)", MimeType: kept.mimeType}
		if kept.location != "" {
			r.Status, r.StatusText, r.ResponseHeaders = 302, "Found (loaded earlier)", map[string]string{"location": kept.location}
		}
		if err := w.entry(tab, 0, r, w.assets.body(address)); err != nil {
			return err
		}
	}
	return nil
}

// entry writes a HAR entry. The body is masked already.
func (w *Writer) entry(tab int, at float64, r protocol.RecordedRequest, body []byte) (err error) {
	// The viewer serves a snapshot only what began strictly before it.
	at = max(at, w.segment.started) - 1
	maskURL := w.masker.URL
	if isAsset(r) {
		maskURL = w.assetMask.url
	}
	address := maskURL(r.URL)
	request := object{
		"method": r.Method, "url": address, "httpVersion": "", "headers": w.headers(r.Headers, maskURL),
		"queryString": queryOf(address), "cookies": []any{}, "headersSize": -1, "bodySize": len(r.PostData),
	}
	if r.PostData != "" {
		file, err := w.segment.blob([]byte(w.masker.Body(r.PostData)), "")
		if err != nil {
			return err
		}
		request["postData"] = object{"mimeType": w.masker.Text(header(r.Headers, "content-type")), "text": "", "params": []any{}, "_file": file}
	}
	content := object{"size": len(body), "mimeType": r.MimeType}
	if len(body) > 0 {
		if content["_file"], err = w.segment.blob(body, ""); err != nil {
			return err
		}
	}
	response := object{
		"status": cmp.Or(r.Status, -1), "statusText": w.masker.Text(r.StatusText), "httpVersion": "", "headers": w.headers(r.ResponseHeaders, maskURL),
		"cookies": []any{}, "content": content, "headersSize": -1, "bodySize": len(body), "_transferSize": r.Size, "redirectURL": "",
	}
	if r.Failure != "" {
		response["_failureText"] = r.Failure
	} else if isAsset(r) {
		if len(w.segment.served) >= 2*maxAssets {
			clear(w.segment.served)
		}
		w.segment.served[digestOf([]byte(address))] = true
	}
	return w.segment.write(networkFile, object{"type": "resource-snapshot", "snapshot": object{
		"pageref": pageID(tab), "_monotonicTime": at, "_resourceType": r.Type,
		"startedDateTime": time.UnixMilli(int64(at)).UTC().Format("2006-01-02T15:04:05.000Z"),
		"time":            r.DurationMS, "timings": object{"send": 0, "wait": r.DurationMS, "receive": 0}, "cache": object{},
		"request": request, "response": response,
	}})
}

func (w *Writer) headers(headers map[string]string, maskURL func(string) string) []object {
	list := []object{}
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		// DevTools joins a repeated header with line breaks, which the viewer could not serve.
		for value := range strings.SplitSeq(headers[name], "\n") {
			masked := w.masker.Header(name, value)
			if strings.EqualFold(name, "location") {
				masked = maskURL(value) // The viewer follows it.
			}
			list = append(list, object{"name": name, "value": masked})
		}
	}
	return list
}

func header(headers map[string]string, name string) string {
	for key, value := range headers {
		if strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}

func queryOf(address string) []object {
	list := []object{}
	query := parseURL(address).Query()
	for _, name := range slices.Sorted(maps.Keys(query)) {
		for _, value := range query[name] {
			list = append(list, object{"name": name, "value": value})
		}
	}
	return list
}

// parseURL gives an empty URL for a bad one.
func parseURL(address string) *url.URL {
	parsed, err := url.Parse(address)
	if err != nil {
		return &url.URL{}
	}
	return parsed
}
