//go:build !linux

package daemon

func releaseProgramPages() {}
