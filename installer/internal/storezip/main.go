// Command storezip writes the extension as the zip that a browser's store accepts. For a name that ends in .xpi, that is Firefox's.
package main

import (
	"fmt"
	"os"
	"path/filepath"

	"tabwire/extension"
	"tabwire/installer"
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: storezip FILE")
		os.Exit(2)
	}
	if err := write(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, "storezip:", err)
		os.Exit(1)
	}
}

func write(path string) error {
	pack := chromiumZip
	if filepath.Ext(path) == ".xpi" {
		pack = extension.XPI
	}
	archive, err := pack()
	if err != nil {
		return err
	}
	return os.WriteFile(path, archive, 0o644)
}

func chromiumZip() ([]byte, error) {
	dir, err := os.MkdirTemp("", "tabwire-extension")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	if err := extension.Write(dir); err != nil {
		return nil, err
	}
	return installer.StoreZip(os.DirFS(dir))
}
