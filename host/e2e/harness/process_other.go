//go:build !linux

package harness

import "os/exec"

func dieWithParent(*exec.Cmd) {}

// AsOrdinaryUser changes nothing here: only on Linux are the tests expected to run as root.
func AsOrdinaryUser(*exec.Cmd, ...string) error { return nil }
