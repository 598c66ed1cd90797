package extension

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

// injected names the bundles that pages parse on every navigation, which are worth shrinking.
var injected = []string{"page", "hook", "liaison"}

// Files returns the whole extension, keyed by slash-separated path: everything in static/,
// and <name>.js for each src/<name>/main.ts.
func Files() (map[string][]byte, error) { return assemble(sources, Build(), "") }

// assemble takes NAME<twin>.ts for NAME.ts wherever there is one.
func assemble(tree fs.FS, build, twin string) (map[string][]byte, error) {
	static, err := fs.Sub(tree, "static")
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	if err := walkFiles(static, func(name string, data []byte) { files[name] = data }); err != nil {
		return nil, err
	}
	delete(files, firefoxManifest)
	entries, err := fs.Glob(tree, "src/*/main.ts")
	if err != nil {
		return nil, err
	}
	twins, err := fs.Glob(tree, "src/*/main"+twin+".ts")
	if err != nil {
		return nil, err
	}
	for _, entry := range slices.Concat(entries, twins) {
		name := path.Base(path.Dir(entry))
		if files[name+".js"] != nil {
			continue
		}
		if files[name+".js"], err = bundle(tree, entry, build, twin, slices.Contains(injected, name)); err != nil {
			return nil, err
		}
	}
	return files, nil
}

// Bundle makes one script of a TypeScript file and what it imports, for a page outside the extension.
func Bundle(tree fs.FS, entry string) ([]byte, error) { return bundle(tree, entry, "", "", false) }

func bundle(tree fs.FS, entry, build, twin string, minify bool) ([]byte, error) {
	options := api.BuildOptions{
		EntryPoints:       []string{entry},
		Bundle:            true,
		Format:            api.FormatIIFE,
		Target:            api.ES2023,
		MinifyWhitespace:  minify,
		MinifySyntax:      minify,
		MinifyIdentifiers: minify,
		Banner:            map[string]string{"js": `"use strict";`},
		Define:            map[string]string{"TABWIRE_BUILD": strconv.Quote(build), "TABWIRE_PROTOCOL": strconv.Quote(Protocol())},
		Plugins:           []api.Plugin{readFrom(tree, twin)},
	}
	if entry == "src/page/main.ts" && twin == "" {
		shield(&options, build)
		// V8 builds each \p{…} of a literal as it parses the script: a fifth of that time. This leaves them until they run.
		options.Supported = map[string]bool{"regexp-unicode-property-escapes": false}
	}
	result := api.Build(options)
	if len(result.Errors) > 0 {
		messages := api.FormatMessages(result.Errors, api.FormatMessagesOptions{Kind: api.ErrorMessage})
		return nil, fmt.Errorf("cannot bundle %s:\n%s", entry, strings.Join(messages, ""))
	}
	return result.OutputFiles[0].Contents, nil
}

// readFrom makes esbuild take every module from tree and none from the disk.
func readFrom(tree fs.FS, twin string) api.Plugin {
	const namespace = "tabwire"
	resolve := func(args api.OnResolveArgs) (api.OnResolveResult, error) {
		base := strings.TrimSuffix(path.Join(path.Dir(args.Importer), args.Path), ".ts")
		for _, name := range []string{base + twin + ".ts", base + ".ts", base + "/index.ts"} {
			if info, err := fs.Stat(tree, name); err == nil && !info.IsDir() {
				return api.OnResolveResult{Path: name, Namespace: namespace}, nil
			}
		}
		return api.OnResolveResult{}, fmt.Errorf("no module %q among the extension's sources", args.Path)
	}
	load := func(args api.OnLoadArgs) (api.OnLoadResult, error) {
		data, err := fs.ReadFile(tree, args.Path)
		return api.OnLoadResult{Contents: new(string(data)), Loader: api.LoaderTS}, err
	}
	return api.Plugin{Name: namespace, Setup: func(build api.PluginBuild) {
		build.OnResolve(api.OnResolveOptions{Filter: ".*"}, resolve)
		build.OnLoad(api.OnLoadOptions{Filter: ".*", Namespace: namespace}, load)
	}}
}
