package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"
)

// source is package protocol as written. Unlike reflection it has the comments and the constants,
// and a type in a new file needs no registering.
type source struct {
	decls []*ast.GenDecl
	scope *types.Scope
}

// serviceOnly are the files whose methods never reach the extension, which so needs none of their types.
var serviceOnly = []string{"control.go", "sessions.go"}

func parseSource(dir string) (*source, error) {
	paths, err := filepath.Glob(filepath.Join(dir, "*.go"))
	if err != nil {
		return nil, err
	}
	var src source
	var files []*ast.File
	fset := token.NewFileSet()
	for _, path := range paths {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(fset, path, nil, parser.ParseComments)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
		for _, decl := range file.Decls {
			if decl, ok := decl.(*ast.GenDecl); ok && !slices.Contains(serviceOnly, filepath.Base(path)) {
				src.decls = append(src.decls, decl)
			}
		}
	}
	// The checker is here only to evaluate constants, so imports go unresolved and its complaints unheard.
	config := types.Config{IgnoreFuncBodies: true, Error: func(error) {}}
	pkg, _ := config.Check("protocol", fset, files, nil)
	src.scope = pkg.Scope()
	return &src, nil
}
