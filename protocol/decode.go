package protocol

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// checker is a params type with rules that span its arguments.
type checker interface{ check() error }

// Decode validates a method's params and returns a pointer to its params struct. Values are coerced to their
// declared types, since clients send "3", "false", lists inside strings, and null for absent. Errors are *Error.
func Decode(method string, raw json.RawMessage) (any, error) {
	m, ok := Lookup(method)
	if !ok {
		return nil, UnknownMethod(method)
	}
	params := reflect.New(reflect.TypeOf(m.Params))
	raw = bytes.TrimSpace(raw)
	if len(raw) > 0 && !json.Valid(raw) {
		return nil, Errorf(KindInvalidParams, "%s: the arguments are not valid JSON", method)
	}
	if len(raw) == 0 || string(raw) == "null" || string(raw) == "[]" {
		raw = []byte("{}")
	}
	err := decodeStruct(params.Elem(), raw, "")
	if err == nil {
		err = checkProjected(m, params.Interface())
	}
	if err != nil {
		return nil, Errorf(KindInvalidParams, "%s: %v", method, err)
	}
	return params.Interface(), nil
}

// decodeStruct reads members one by one, so that a huge object is refused at its first mistake.
// Like all the functions below it, it is given valid JSON.
func decodeStruct(dst reflect.Value, raw []byte, path string) error {
	raw = unwrap(raw, "{")
	args := ArgsOf(dst.Type())
	if raw[0] != '{' {
		return mismatch(path, objectOf(args), raw)
	}
	given := make([]bool, len(args))
	members := json.NewDecoder(bytes.NewReader(raw))
	if _, err := members.Token(); err != nil {
		return err
	}
	for members.More() {
		token, err := members.Token()
		if err != nil {
			return err
		}
		var value json.RawMessage
		if err := members.Decode(&value); err != nil {
			return err
		}
		name, _ := token.(string)
		i := slices.IndexFunc(args, func(arg Arg) bool { return arg.Name == name })
		if i < 0 {
			isGiven := func(other string) bool { return memberOf(raw, other) != nil }
			return within(path, fmt.Errorf("unknown argument %.*q; %s", maxQuoted, name,
				SuggestArg(name, scalarText(value), fitting(dst.Type(), args, raw), isGiven)))
		}
		if string(value) == "null" || string(value) == `""` && !args[i].KeepsEmpty {
			continue
		}
		if given[i] {
			return fmt.Errorf("%s is given twice", join(path, name))
		}
		given[i] = true
		if err := decodeValue(dst.FieldByIndex(args[i].field.Index), value, args[i], join(path, name)); err != nil {
			return err
		}
	}
	for i, arg := range args {
		if arg.Required && !given[i] {
			return fmt.Errorf("%s is required", join(path, arg.Name))
		}
	}
	return within(path, checkRules(dst.Addr().Interface()))
}

// objectOf names the members of a small object, which a schema or a flag's help may have left out.
func objectOf(args []Arg) string {
	if len(args) == 0 || len(args) > 3 {
		return "an object"
	}
	return "a JSON object of " + strings.Join(ArgNames(args), ", ")
}

// fitting narrows the arguments of all ops to those of the one that the object names.
func fitting(of reflect.Type, args []Arg, object []byte) []Arg {
	name := memberOf(object, "op")
	if of != reflect.TypeFor[Op]() || name == nil {
		return args
	}
	rule, known := LookupOp(scalarText(name))
	if !known {
		return args
	}
	takes := slices.Concat([]string{"op"}, rule.Args(), OpCommonArgs)
	return slices.DeleteFunc(slices.Clone(args), func(arg Arg) bool { return !slices.Contains(takes, arg.Name) })
}

func memberOf(object []byte, name string) json.RawMessage {
	members := json.NewDecoder(bytes.NewReader(object))
	for _, err := members.Token(); err == nil && members.More(); {
		token, _ := members.Token()
		var value json.RawMessage
		if err = members.Decode(&value); token == name {
			return value
		}
	}
	return nil
}

func checkRules(params any) error {
	if params, ok := params.(checker); ok {
		return params.check()
	}
	return nil
}

func decodeValue(dst reflect.Value, raw []byte, arg Arg, path string) error {
	switch dst.Kind() {
	case reflect.Pointer:
		dst.Set(reflect.New(dst.Type().Elem()))
		return decodeValue(dst.Elem(), raw, arg, path)
	case reflect.String:
		return decodeString(dst, raw, arg, path)
	case reflect.Bool:
		text := strings.ToLower(strings.TrimSpace(scalarText(raw)))
		i := slices.Index(append([]string{"true", "false"}, strings.FieldsFunc(arg.field.Tag.Get("words"), isComma)...), text)
		if i < 0 {
			return mismatch(path, "true or false", raw)
		}
		dst.SetBool(i%2 == 0)
		return nil
	case reflect.Int, reflect.Int64, reflect.Float64:
		return decodeNumber(dst, raw, arg, path)
	case reflect.Slice:
		return decodeList(dst, raw, arg, path)
	case reflect.Struct:
		if either, isPath := dst.Addr().Interface().(*Path); isPath {
			return decodePath(either, raw, path)
		}
		return decodeStruct(dst, raw, path)
	case reflect.Map:
		return decodeMap(dst, raw, path)
	}
	return decodeAsIs(dst, raw, path)
}

func decodeMap(dst reflect.Value, raw []byte, path string) error {
	if raw = unwrap(raw, "{"); raw[0] != '{' {
		return mismatch(path, `a JSON object such as {"name": "value"}`, raw)
	}
	if hasMoreTokens(raw, maxFreeTokens) {
		return fmt.Errorf("%s holds more than the limit of %d names, values and brackets", path, maxFreeTokens)
	}
	if dst.Type() != reflect.TypeFor[map[string]string]() {
		return decodeAsIs(dst, raw, path)
	}
	var members map[string]json.RawMessage
	if err := json.Unmarshal(raw, &members); err != nil {
		return err
	}
	texts := map[string]string{}
	for name, value := range members {
		switch value[0] {
		case '{', '[':
			return mismatch(fmt.Sprintf("%s[%.*q]", path, maxQuoted, name), "a string", value)
		case 'n':
		default:
			texts[name] = scalarText(value)
		}
	}
	dst.Set(reflect.ValueOf(texts))
	return nil
}

// maxFreeTokens bounds an object of no declared shape, whose small values take forty times their size once decoded.
const maxFreeTokens = 10_000

func hasMoreTokens(raw []byte, limit int) bool {
	tokens := json.NewDecoder(bytes.NewReader(raw))
	tokens.UseNumber()
	for range limit + 1 {
		if _, err := tokens.Token(); err != nil {
			return false
		}
	}
	return true
}

func decodeAsIs(dst reflect.Value, raw []byte, path string) error {
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	return within(path, decoder.Decode(dst.Addr().Interface()))
}

func decodeString(dst reflect.Value, raw []byte, arg Arg, path string) error {
	if (raw[0] == '{' || raw[0] == '[' || raw[0] == 'n') && arg.field.Tag.Get("holds") != "json" {
		return mismatch(path, "a string", raw)
	}
	text := scalarText(raw)
	if arg.Enum != nil {
		i := slices.IndexFunc(arg.Enum, func(v string) bool { return strings.EqualFold(v, strings.TrimSpace(text)) })
		if i < 0 {
			return fmt.Errorf("%s cannot be %.*q; %s", path, maxQuoted, text, Suggest(text, arg.Enum))
		}
		text = arg.Enum[i]
	}
	dst.SetString(text)
	return nil
}

// maxExactInteger is the largest that JavaScript, at the link's other end, holds exactly.
const maxExactInteger = 1<<53 - 1

func decodeNumber(dst reflect.Value, raw []byte, arg Arg, path string) error {
	n, err := strconv.ParseFloat(strings.TrimSpace(scalarText(raw)), 64)
	if err != nil || math.IsNaN(n) || math.IsInf(n, 0) {
		return mismatch(path, "a number", raw)
	}
	low, high := max(arg.Min, -maxExactInteger), min(arg.Max, maxExactInteger)
	switch {
	case n < float64(low):
		return fmt.Errorf("%s must be at least %d", path, low)
	case n > float64(high):
		return fmt.Errorf("%s must be at most %d", path, high)
	case dst.CanFloat():
		dst.SetFloat(n)
	case n != math.Trunc(n):
		return fmt.Errorf("%s must be a whole number", path)
	default:
		dst.SetInt(int64(n))
	}
	return nil
}

// decodeList also takes a lone item for a list of one.
func decodeList(dst reflect.Value, raw []byte, arg Arg, path string) error {
	if raw = unwrap(raw, "["); raw[0] != '[' {
		raw = slices.Concat([]byte("["), raw, []byte("]"))
	}
	items := json.NewDecoder(bytes.NewReader(raw))
	if _, err := items.Token(); err != nil {
		return err
	}
	dst.Set(reflect.MakeSlice(dst.Type(), 0, 0))
	itemArg := Arg{Enum: arg.Enum, Min: math.MinInt64, Max: math.MaxInt64}
	for i := 0; items.More(); i++ {
		if int64(i) == arg.Max {
			return fmt.Errorf("%s holds more than the limit of %d; split the call", path, arg.Max)
		}
		var item json.RawMessage
		if err := items.Decode(&item); err != nil {
			return err
		}
		dst.Set(reflect.Append(dst, reflect.Zero(dst.Type().Elem())))
		if err := decodeValue(dst.Index(i), item, itemArg, fmt.Sprintf("%s[%d]", path, i)); err != nil {
			return err
		}
	}
	if arg.Required && dst.Len() == 0 {
		return fmt.Errorf("%s is empty; give at least one", path)
	}
	return nil
}

// scalarText is a string's content, or any other value as it was written.
func scalarText(raw []byte) string {
	var text string
	if raw[0] == '"' && json.Unmarshal(raw, &text) == nil {
		return text
	}
	return string(raw)
}

// unwrap returns the JSON inside a string if it starts with opener, and any other value unchanged.
func unwrap(raw []byte, opener string) []byte {
	if raw[0] != '"' {
		return raw
	}
	if inner := strings.TrimSpace(scalarText(raw)); strings.HasPrefix(inner, opener) && json.Valid([]byte(inner)) {
		return []byte(inner)
	}
	return raw
}

// mismatch names the type that came and not its value, which may be a password.
func mismatch(path, wanted string, raw []byte) error {
	if path == "" {
		path = "the arguments"
	}
	got := "a number"
	switch raw[0] {
	case '"':
		got = "that string"
	case '{':
		got = "an object"
	case '[':
		got = "a list"
	case 't', 'f', 'n':
		got = string(raw)
	}
	return fmt.Errorf("%s must be %s, not %s", path, wanted, got)
}

func join(path, name string) string {
	if path == "" {
		return name
	}
	return path + "." + name
}

func within(path string, err error) error {
	if err == nil || path == "" {
		return err
	}
	return fmt.Errorf("%s: %w", path, err)
}
