package protocol

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// Projection makes a session tool of a tab tool or an op. It takes their arguments, and their code does its work.
type Projection struct {
	Tool, Op string
	// Omits are arguments that have no meaning in this tool.
	Omits []string
	// Renames gives the tool's names for those of the op's arguments that it calls otherwise.
	Renames map[string]string
}

// project completes the rows of session tools, each with a params type that is put together from its parts.
func project(rows []Method) []Method {
	rows = slices.Clone(rows)
	for i, row := range rows {
		var fields []reflect.StructField
		taken := slices.Clone(row.Omits)
		for _, arg := range slices.Concat(row.Args(), row.projected(), ArgsOf(reflect.TypeFor[InSession]())) {
			if !slices.Contains(taken, arg.Name) {
				taken = append(taken, arg.Name)
				fields = append(fields, reflect.StructField{Name: arg.field.Name, Type: arg.field.Type, Tag: arg.field.Tag})
			}
		}
		rows[i].Family, rows[i].Params = FamilySessions, reflect.Zero(reflect.StructOf(fields)).Interface()
	}
	return rows
}

func (p Projection) projected() []Arg {
	rule, isOp := LookupOp(p.Op)
	if !isOp {
		return tabTool(p.Tool).Args()
	}
	var args []Arg
	for _, name := range slices.Concat(rule.Args(), OpCommonArgs) {
		arg, _ := first(ArgsOf(reflect.TypeFor[Op]()), func(arg Arg) bool { return arg.Name == name })
		arg.Name = cmp.Or(p.Renames[name], name)
		declared := arg.field.Tag.Get("json")
		tag := strings.Replace(declared, name, arg.Name, 1)
		if slices.ContainsFunc(rule.Needs, func(choices []string) bool { return slices.Equal(choices, []string{name}) }) {
			tag = arg.Name
		} else if name == "text" && !rule.Is(EntersText) {
			arg.field.Type = arg.Type // A client that fills in every argument means none by "".
		}
		arg.field.Tag = reflect.StructTag(strings.Replace(string(arg.field.Tag), fmt.Sprintf("%q", declared), fmt.Sprintf("%q", tag), 1))
		args = append(args, arg)
	}
	return append(args, ArgsOf(reflect.TypeFor[Budget]())...)
}

func tabTool(name string) Method {
	tool, _ := first(tabTools, func(m Method) bool { return m.Name == name })
	return tool
}

// SessionToolFor names the session tool that stands for a tab tool. Any other name stays as it is.
func SessionToolFor(tool string) string {
	row, _ := first(sessionTools, func(m Method) bool { return m.Tool == tool && m.Name != MethodSessionOpen })
	return cmp.Or(row.Name, tool)
}

// AsTabCall gives the call of a tab tool that a session tool's call stands for. Any other call stays as it is.
func AsTabCall(method string, params any) (string, any) {
	switch m, _ := Lookup(method); {
	case m.Op != "":
		op := As[Op](params)
		op.Op = m.Op
		return MethodAct, &ActParams{Ops: []Op{*op}, Budget: *As[Budget](params)}
	case m.Tool != "":
		return m.Tool, fill(reflect.New(reflect.TypeOf(tabTool(m.Tool).Params)).Interface(), params)
	}
	return method, params
}

// As gives those of a call's arguments that Part has a field for. Params is a pointer, as from Decode.
func As[Part any](params any) *Part { return fill(new(Part), params).(*Part) }

// fill copies the fields that two structs share by their Go names, which a projection keeps.
func fill(to, from any) any {
	source, target := reflect.ValueOf(from).Elem(), reflect.ValueOf(to).Elem()
	for _, arg := range ArgsOf(source.Type()) {
		value, field := source.FieldByIndex(arg.field.Index), target.FieldByName(arg.field.Name)
		if !field.IsValid() || value.IsZero() {
			continue
		}
		if field.Type() == reflect.PointerTo(value.Type()) {
			value = value.Addr()
		} else if value.Type() == reflect.PointerTo(field.Type()) {
			value = value.Elem()
		}
		field.Set(value)
	}
	return to
}

// checkProjected holds a session tool's call to the rules of what it stands for.
func checkProjected(m Method, params any) error {
	if m.Family != FamilySessions {
		return nil
	}
	_, args := AsTabCall(m.Name, params)
	if m.Op != "" {
		return args.(*ActParams).Ops[0].check()
	}
	return cmp.Or(checkRules(args), As[Element](params).check())
}
