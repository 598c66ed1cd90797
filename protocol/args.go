package protocol

import (
	"cmp"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// maxListItems bounds every list that declares no limit of its own.
const maxListItems = 1_000

// namedLimits are the values of the limit tag.
var namedLimits = map[string]int64{"chars": MaxChars, "ops": MaxOps, "wait": MaxTimeoutMS}

// Arg is one field of a params or result struct, as its tags declare it:
//
//	json      its name; without omitempty or omitzero it is required
//	doc       what a model is told of it
//	help      what only people are told, in the reference and the CLI, where its name is enough for a model
//	enum      the values of a string, or of each string in a list; "ops" stands for the names of the ops
//	words     another way to write true and false
//	holds     "json" for a string that may be written as the JSON in it
//	min, max  the bounds of an integer; max also bounds a list's length
//	limit     a bound from limits.go: chars, ops or wait
type Arg struct {
	Name string
	// Type is the field's type, less any pointer. A Path is declared as a string.
	Type      reflect.Type
	Required  bool
	Doc, Help string
	Enum      []string
	Min, Max  int64
	// KeepsEmpty marks a *string, such as text to type. For any other argument "" means absent.
	KeepsEmpty bool

	field reflect.StructField
}

var argsByType sync.Map

// ArgsOf lists a struct type's fields in order, with those of embedded structs in their place.
func ArgsOf(t reflect.Type) []Arg {
	if args, ok := argsByType.Load(t); ok {
		return args.([]Arg)
	}
	var args []Arg
	for _, field := range reflect.VisibleFields(t) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "-" {
			args = append(args, argOf(name, field))
		}
	}
	args = slices.Clip(args)
	argsByType.Store(t, args)
	return args
}

// Args lists the method's arguments.
func (m Method) Args() []Arg {
	if m.Params == nil {
		return nil
	}
	return ArgsOf(reflect.TypeOf(m.Params))
}

func argOf(name string, field reflect.StructField) Arg {
	arg := Arg{
		Name:       name,
		Type:       field.Type,
		Required:   !strings.Contains(field.Tag.Get("json"), ",omit"),
		Doc:        field.Tag.Get("doc"),
		Help:       cmp.Or(field.Tag.Get("doc"), field.Tag.Get("help")),
		Enum:       EnumOf(field.Tag),
		Min:        math.MinInt64,
		Max:        math.MaxInt64,
		KeepsEmpty: field.Type == reflect.TypeFor[*string](),
		field:      field,
	}
	if arg.Type.Kind() == reflect.Pointer {
		arg.Type = arg.Type.Elem()
	}
	if arg.Type == reflect.TypeFor[Path]() {
		arg.Type = reflect.TypeFor[string]()
	}
	if arg.Type.Kind() == reflect.Slice {
		arg.Max = maxListItems
	}
	if limit, ok := namedLimits[field.Tag.Get("limit")]; ok {
		arg.Min, arg.Max = 0, limit
	}
	if n, err := strconv.ParseInt(field.Tag.Get("min"), 10, 64); err == nil {
		arg.Min = n
	}
	if n, err := strconv.ParseInt(field.Tag.Get("max"), 10, 64); err == nil {
		arg.Max = n
	}
	return arg
}

// EnumOf lists the values that a field's tag allows, if it limits them.
func EnumOf(tag reflect.StructTag) (values []string) {
	if enum := tag.Get("enum"); enum != "ops" {
		return slices.Collect(strings.FieldsFuncSeq(enum, isComma))
	}
	for _, rule := range OpRules {
		values = append(values, rule.Name)
	}
	return values
}

func isComma(r rune) bool { return r == ',' }

// ArgNames lists the names of args.
func ArgNames(args []Arg) []string {
	names := make([]string, len(args))
	for i, arg := range args {
		names[i] = arg.Name
	}
	return names
}
