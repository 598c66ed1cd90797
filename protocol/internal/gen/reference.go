package main

import (
	"cmp"
	_ "embed"
	"fmt"
	"math"
	"reflect"
	"strings"
	"text/template"

	"tabwire/protocol"
)

//go:embed tools.md.tmpl
var referenceTemplate string

// toolReference renders docs/tools.md.
func toolReference() (string, error) {
	page, err := template.New("reference").Funcs(template.FuncMap{
		"family": protocol.MethodsOf, "fields": fields, "typeOf": typeOf, "code": code, "needs": needs,
	}).Parse(referenceTemplate)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	err = page.Execute(&out, map[string]any{
		"Ops":        protocol.OpRules,
		"OpArgs":     protocol.ArgsOf(reflect.TypeFor[protocol.Op]())[1:],
		"OpCommon":   protocol.OpCommonArgs,
		"Kinds":      protocol.Kinds,
		"RequestMiB": protocol.MaxRequestBytes >> 20, "UploadMB": protocol.MaxUploadBytes >> 20,
		"MaxOps": protocol.MaxOps, "DefaultChars": protocol.DefaultMaxChars, "MaxChars": protocol.MaxChars,
		"TabWait": protocol.TabWaitMS, "SessionWait": protocol.SessionWaitMS, "MaxWait": protocol.MaxTimeoutMS,
		"UploadFiles": protocol.MaxUploadFiles, "DownloadGB": protocol.MaxSessionDownloadBytes >> 30,
		"BatchSeconds": protocol.BatchBudgetMS / 1000,
		"ShotSide":     protocol.MaxScreenshotSide, "ShotKB": protocol.MaxScreenshotBytes / 1000,
	})
	return out.String(), err
}

func code(names []string) string {
	if len(names) == 0 {
		return ""
	}
	return "`" + strings.Join(names, "`, `") + "`"
}

func fields(result any) string {
	return code(protocol.ArgNames(protocol.ArgsOf(reflect.TypeOf(result))))
}

func typeOf(arg protocol.Arg) string {
	switch arg.Type.Kind() {
	case reflect.Bool:
		return "boolean"
	case reflect.Int, reflect.Int64:
		if arg.Max < math.MaxInt32 {
			return fmt.Sprintf("integer, at most %d", arg.Max)
		}
		return "integer"
	case reflect.Float64:
		return "number"
	case reflect.Slice:
		return strings.TrimSuffix("list of "+code(arg.Enum), " of ")
	case reflect.Struct:
		return "object of " + fields(reflect.Zero(arg.Type).Interface())
	case reflect.Map:
		return "object"
	}
	return cmp.Or(code(arg.Enum), "string")
}

func needs(rule protocol.OpRule) string {
	var groups []string
	for _, choices := range rule.Needs {
		groups = append(groups, strings.NewReplacer(", ", " or ", "/", "`/`").Replace(code(choices)))
	}
	return strings.Join(groups, "; ")
}
