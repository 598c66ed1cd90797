// Command tabwire is the service, the native-messaging relay and the command line in one binary.
package main

import (
	"context"
	"fmt"
	"os"
	"strings"

	"tabwire/extension"
	"tabwire/host/internal/cli"
	"tabwire/host/internal/pdftext"
	"tabwire/host/internal/relay"
	"tabwire/host/internal/stdio"
)

func main() {
	var err error
	switch args := os.Args[1:]; {
	// A host manifest cannot give arguments, but Chrome passes the calling extension's origin, and Firefox its id.
	case len(args) > 0 && strings.HasPrefix(args[0], "chrome-extension://"), len(args) == 2 && args[1] == extension.FirefoxID:
		in, out := stdio.ForMessages()
		err = relay.Run(context.Background(), in, out)
	case len(args) == 2 && args[0] == pdftext.ChildArg:
		err = pdftext.Child(args[1], os.Stdin, os.Stdout)
	default:
		os.Exit(cli.Main(args))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "tabwire:", err)
		os.Exit(1)
	}
}
