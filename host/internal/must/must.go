// Package must ends a test whose set-up has failed. Only tests import it.
package must

import "testing"

// Pass ends the test on an error.
func Pass(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Get returns a call's value. It panics on an error, since Go allows no t beside a call with two results.
func Get[T any](value T, err error) T {
	Do(err)
	return value
}

// Do panics on an error, and so works in any goroutine.
func Do(err error) {
	if err != nil {
		panic(err)
	}
}
