// Command bundle wraps one binary as an .mcpb, which desktop MCP clients install in one step.
// A bundle cannot choose by processor, so each holds one build.
package main

import (
	"archive/zip"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"

	"tabwire/extension"
)

func main() {
	if len(os.Args) != 4 {
		fmt.Fprintln(os.Stderr, "usage: bundle GOOS BINARY FILE")
		os.Exit(2)
	}
	if err := write(os.Args[1], os.Args[2], os.Args[3]); err != nil {
		fmt.Fprintln(os.Stderr, "bundle:", err)
		os.Exit(1)
	}
}

func manifest(platform, program string) ([]byte, error) {
	type object = map[string]any
	return json.MarshalIndent(object{
		"manifest_version": "0.3",
		"name":             "tabwire",
		"display_name":     "Tabwire",
		"version":          extension.Version,
		"description":      "Lets the agent see and drive a browser.",
		"long_description": "Headless sessions work at once. To drive your own browser, also run `tabwire install`.",
		"author":           object{"name": "The Tabwire project"},
		"tools_generated":  true,
		"compatibility":    object{"platforms": []string{platform}},
		"server": object{
			"type": "binary", "entry_point": program,
			"mcp_config": object{"command": "${__dirname}/" + program, "args": []string{"mcp"}},
		},
	}, "", "  ")
}

func write(system, binary, path string) error {
	platform, program := system, "server/tabwire"
	if system == "windows" {
		platform, program = "win32", program+".exe"
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	archive := zip.NewWriter(file)
	for _, entry := range []struct {
		name string
		mode fs.FileMode
		read func() ([]byte, error)
	}{
		{"manifest.json", 0o644, func() ([]byte, error) { return manifest(platform, program) }},
		{"LICENSE", 0o644, func() ([]byte, error) { return os.ReadFile("LICENSE") }},
		{"NOTICES.txt", 0o644, func() ([]byte, error) { return os.ReadFile(".cache/NOTICES.txt") }},
		{program, 0o755, func() ([]byte, error) { return os.ReadFile(binary) }},
	} {
		data, err := entry.read()
		if err != nil {
			return err
		}
		header := &zip.FileHeader{Name: entry.name, Method: zip.Deflate}
		header.SetMode(entry.mode)
		content, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		if _, err := content.Write(data); err != nil {
			return err
		}
	}
	return archive.Close()
}
