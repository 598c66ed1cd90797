package cli

import (
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"tabwire/protocol"
)

// shortForm is the command that runs one op. Every argument of the op is also a flag.
type shortForm struct{ protocol.OpRule }

var (
	refPattern    = regexp.MustCompile(`^` + protocol.RefPattern + `$`)
	numberPattern = regexp.MustCompile(`^[-+]?\.?\d`)
	// elementLike is what is left of `type ELEMENT $TEXT` when the variable is empty.
	elementLike = regexp.MustCompile(`^(` + protocol.RefPattern + `|#[A-Za-z][\w-]*|(text|label|role|placeholder|css|xpath)=.+)$`)
)

func (f shortForm) command() *cobra.Command {
	cmd := &cobra.Command{
		Use:     strings.TrimSpace(kebab(f.Name) + " " + f.Words),
		Short:   f.Short,
		Long:    f.Doc,
		GroupID: groupOps,
	}
	flagNames := slices.Concat(f.Args(), protocol.OpCommonArgs)
	opArgs := slices.DeleteFunc(slices.Clone(protocol.ArgsOf(reflect.TypeFor[protocol.Op]())),
		func(arg protocol.Arg) bool { return !slices.Contains(flagNames, arg.Name) })
	for i, arg := range opArgs {
		for _, s := range f.slots() {
			if slices.Contains(s.args(), arg.Name) && !s.isNumber() {
				opArgs[i].Help = "In place of the word " + s.word
			}
		}
	}
	collectOp := addFlags(cmd, opArgs)
	collectCall := addBatchFlags(cmd)
	cmd.Args = func(_ *cobra.Command, words []string) error { return f.fill(collectOp(), words) }
	cmd.RunE = func(cmd *cobra.Command, words []string) error {
		op, call := collectOp(), collectCall()
		if err := f.fill(op, words); err != nil {
			return err
		}
		call["ops"] = []arguments{op}
		return callAndPrint(cmd, protocol.MethodAct, call)
	}
	return cmd
}

// addBatchFlags adds the arguments of browser_act itself. Its text is --page-text, since ops have a text of their own.
func addBatchFlags(cmd *cobra.Command) func() arguments {
	const pageText = "page_text"
	args := without(protocol.ArgsOf(reflect.TypeFor[protocol.ActParams]()), "ops")
	args[slices.IndexFunc(args, func(arg protocol.Arg) bool { return arg.Name == "text" })].Name = pageText
	collect := addFlags(cmd, args)
	return func() arguments {
		call := collect()
		if value, given := call[pageText]; given {
			call["text"] = value
			delete(call, pageText)
		}
		return call
	}
}

// slot is one word of a short form.
type slot struct {
	word               string
	optional, repeated bool
}

func (f shortForm) slots() []slot {
	var slots []slot
	for word := range strings.FieldsSeq(f.Words) {
		slots = append(slots, slot{strings.Trim(word, "[]."), word[0] == '[', strings.Contains(word, "...")})
	}
	return slots
}

// args are the op's arguments that the word can stand for.
func (s slot) args() []string {
	switch s.word {
	case "ELEMENT":
		return []string{"ref", "selector"}
	case "VALUES":
		return []string{"values", "value"}
	case "accept|dismiss":
		return []string{"accept"}
	}
	return []string{strings.ToLower(s.word)}
}

func (s slot) isNumber() bool { return s.word == "DY" }

func (s slot) givenIn(op arguments) bool {
	atPoint := s.word == "ELEMENT" && (op["x"] != nil || op["y"] != nil)
	return atPoint || slices.ContainsFunc(s.args(), func(name string) bool { return op[name] != nil })
}

// fill gives the words to the arguments that no flag has given. An optional one takes a word only if one is to spare.
func (f shortForm) fill(op arguments, words []string) error {
	slots, flagged := f.slots(), maps.Clone(op)
	op["op"] = f.Name
	spare := len(words)
	for _, s := range slots {
		if !s.optional && !s.givenIn(flagged) {
			spare--
		}
	}
	if strings.HasPrefix(f.Words, "[ELEMENT] TEXT") && len(words) == 1 && !slots[0].givenIn(flagged) && !slots[1].givenIn(flagged) &&
		elementLike.MatchString(words[0]) {
		return usageErrorf("%q looks like an element, and TEXT is missing; to type these very characters, give --text", words[0])
	}
	for _, s := range slots {
		switch {
		case s.isNumber():
			// A number is never an element, nor the reverse.
			if len(words) == 0 || !numberPattern.MatchString(words[0]) {
				continue
			}
		case s.givenIn(flagged), s.optional && spare <= 0:
			continue
		case len(words) == 0:
			return usageErrorf("%s is missing", s.word)
		}
		count := 1
		if s.repeated {
			count = len(words)
		} else if s.optional {
			spare--
		}
		if err := s.set(op, words[:count]); err != nil {
			return err
		}
		words = words[count:]
	}
	if len(words) == 0 {
		return nil
	}
	if i := slices.IndexFunc(slots, func(s slot) bool { return s.givenIn(flagged) }); i >= 0 {
		return usageErrorf("%q is a word too many, since a flag gives %s", words[0], slots[i].word)
	}
	return usageErrorf("%q is a word too many; quote a text that has spaces", words[0])
}

func (s slot) set(op arguments, words []string) error {
	name, word := s.args()[0], words[0]
	switch {
	case name == "ref" && !refPattern.MatchString(word):
		return op.set("selector", word)
	case name == "values" && len(words) == 1:
		return op.set("value", word)
	case s.repeated:
		return op.set(name, words)
	case name == "accept" && word != "accept" && word != "dismiss":
		return usageErrorf("answer with accept or dismiss, not %q", word)
	case name == "accept":
		return op.set(name, word == "accept")
	}
	return op.set(name, word)
}
