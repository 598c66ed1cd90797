// Package protocol is the contract between Tabwire's parts: the method table,
// its params and results, error codes and limits. Validation, MCP tools, CLI
// verbs, TypeScript types and the tool reference all derive from it.
package protocol

import (
	"slices"
	"strings"
)

// Family groups methods by who may call them and where they are offered.
type Family string

// The families. Tabs and Sessions are tools; Control is offered on the socket only.
const (
	FamilyTabs     Family = "tabs"
	FamilySessions Family = "sessions"
	FamilyControl  Family = "control"
)

// Method is one row of the method table.
type Method struct {
	Name        string
	Family      Family
	Description string
	// Params and Result are zero values of the method's struct types.
	Params, Result any
	ReadOnly       bool
	Destructive    bool
	Projection
}

var table = slices.Concat(controlMethods, project(sessionTools), tabTools)

// Methods returns the method table.
func Methods() []Method { return slices.Clone(table) }

// MethodsOf returns one family's rows.
func MethodsOf(family Family) []Method {
	return slices.DeleteFunc(Methods(), func(m Method) bool { return m.Family != family })
}

// MethodNames lists the names of methods.
func MethodNames(methods []Method) []string {
	names := make([]string, len(methods))
	for i, m := range methods {
		names[i] = m.Name
	}
	return names
}

// ToolName is a method's name over MCP, where clients allow no dots.
func ToolName(method string) string { return strings.ReplaceAll(method, ".", "__") }

// SocketName undoes ToolName, and leaves a socket name as it is.
func SocketName(tool string) string { return strings.ReplaceAll(tool, "__", ".") }

// Lookup finds a method by its socket name.
func Lookup(name string) (Method, bool) {
	return first(table, func(m Method) bool { return m.Name == name })
}

func first[Row any](rows []Row, matches func(Row) bool) (row Row, found bool) {
	if i := slices.IndexFunc(rows, matches); i >= 0 {
		return rows[i], true
	}
	return row, false
}
