package main

import (
	"errors"
	"fmt"
	"log"
	"slices"
	"sync"
	"testing"
)

// scope stands in for a test, so that a program can use the end-to-end harness.
// It has the methods that the harness calls, and every failure ends it.
type scope struct {
	testing.TB
	verbose bool

	mu       sync.Mutex
	cleanups []func()
	failed   bool
	ended    bool
	ending   sync.Once
}

type failure struct{ error }

// child is a scope that ends no later than this one.
func (s *scope) child() *scope {
	inner := &scope{verbose: s.verbose}
	s.Cleanup(inner.end)
	return inner
}

// try returns the failure that ended the work, if one did.
func (*scope) try(work func()) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case failure:
			err = cause.error
		default:
			panic(cause)
		}
	}()
	work()
	return nil
}

// within runs work in a scope of its own.
func (s *scope) within(work func(t *scope)) error {
	inner := s.child()
	defer inner.end()
	return inner.try(func() { work(inner) })
}

// end may come from an interrupt while work goes on. Every caller waits for the cleanups.
func (s *scope) end() {
	s.ending.Do(func() {
		s.mu.Lock()
		s.ended = true
		s.mu.Unlock()
		for _, cleanup := range slices.Backward(s.cleanups) {
			cleanup()
		}
	})
}

func (s *scope) Cleanup(cleanup func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ended {
		cleanup()
		panic(failure{errors.New("interrupted")})
	}
	s.cleanups = append(s.cleanups, cleanup)
}

func (s *scope) Fatalf(format string, args ...any) {
	s.failed = true
	panic(failure{fmt.Errorf(format, args...)})
}

func (s *scope) Logf(format string, args ...any) {
	if s.verbose || s.failed {
		log.Printf(format, args...)
	}
}

func (s *scope) Errorf(format string, args ...any) { s.Fatalf(format, args...) }
func (s *scope) Fatal(args ...any)                 { s.Fatalf("%s", fmt.Sprint(args...)) }
func (s *scope) Failed() bool                      { return s.failed }
func (*scope) Name() string                        { return "bench" }
func (*scope) Helper()                             {}
