// Package extension carries the browser extension's sources and bundles them on demand,
// so that building the binary needs no Node and the bundle always matches the binary.
package extension

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io/fs"
	"regexp"
	"sync"
)

// Embed cannot leave files out, so these patterns match every name but NAME.test.ts, at each depth.
//
//go:embed static src/*.gen.ts
//go:embed src/*/*[^.]????.ts src/*/????.ts src/*/???.ts
//go:embed src/*/*/*[^.]????.ts src/*/*/????.ts src/*/*/???.ts
var sources embed.FS

//go:embed static/manifest.json
var manifestJSON []byte

var manifest = parseManifest()

// Version is the manifest's version, which is also the product's.
var Version = manifest.Version

type manifestFields struct {
	Version string `json:"version"`
	Key     []byte `json:"key"`
}

func parseManifest() manifestFields {
	var fields manifestFields
	if err := json.Unmarshal(manifestJSON, &fields); err != nil {
		panic("extension: the embedded manifest is invalid: " + err.Error())
	}
	return fields
}

// ID is the id that browsers give the extension when they load it unpacked.
func ID() string { return IDOfKey(manifest.Key) }

// IDOfKey is the id of an extension whose public key has this DER encoding.
func IDOfKey(publicKey []byte) string {
	sum := sha256.Sum256(publicKey)
	id := make([]byte, 0, 32)
	for _, b := range sum[:16] {
		id = append(id, 'a'+b>>4, 'a'+b&0xf)
	}
	return string(id)
}

// Build identifies the sources without bundling them. The bundles know it as TABWIRE_BUILD.
func Build() string { return build() }

var build = sync.OnceValue(func() string {
	hash := sha256.New()
	err := walkFiles(sources, func(name string, data []byte) {
		hash.Write(fmt.Appendf(nil, "%s\x00%d\x00", name, len(data)))
		hash.Write(data)
	})
	if err != nil {
		panic("extension: the embedded sources are unreadable: " + err.Error())
	}
	return hex.EncodeToString(hash.Sum(nil)[:8])
})

var comments = regexp.MustCompile(`(?m)(?s:/\*.*?\*/)|^\s*//.*`)

// Protocol is the link's version, which the bundles know as TABWIRE_PROTOCOL. It derives from the generated
// types, because an extension that passed over an argument it did not know would report a false success.
func Protocol() string { return protocolVersion() }

var protocolVersion = sync.OnceValue(func() string {
	types, _ := sources.ReadFile("src/protocol.gen.ts")
	sum := sha256.Sum256(bytes.Join(bytes.Fields(comments.ReplaceAll(types, nil)), nil))
	return hex.EncodeToString(sum[:8])
})

func walkFiles(tree fs.FS, visit func(name string, data []byte)) error {
	return fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(tree, name)
		if err == nil {
			visit(name, data)
		}
		return err
	})
}
