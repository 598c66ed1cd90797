package ui

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"io/fs"
	"sync"

	"tabwire/extension"
)

//go:embed script/*.ts styles/*.css
var assetFiles embed.FS

// assets go inline in every page.
type assets struct {
	Style  template.CSS
	Script template.JS
	// policy names them by hash. A nonce would refuse the style of each fresh copy that a page parses.
	policy string
}

var loadAssets = sync.OnceValues(func() (assets, error) {
	script, err := extension.Bundle(assetFiles, "script/main.ts")
	if err != nil {
		return assets{}, err
	}
	var style []byte
	sheets, _ := fs.Glob(assetFiles, "styles/*.css") // In order of name, and so base.css first.
	for _, name := range sheets {
		sheet, err := assetFiles.ReadFile(name)
		if err != nil {
			return assets{}, err
		}
		style = append(style, sheet...)
	}
	return assets{
		Style: template.CSS(style), Script: template.JS(script),
		policy: "default-src 'none'; script-src " + hashSource(script) + "; style-src " + hashSource(style) +
			"; img-src data:; media-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
	}, nil
})

func hashSource(content []byte) string {
	sum := sha256.Sum256(content)
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
