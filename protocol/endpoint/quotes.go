package endpoint

import (
	"strings"
	"unicode/utf8"
)

// closers gives what may close each opening quote. Editors and chat programs put curly ones in place of those typed.
var closers = map[rune]string{
	'"': `"`, '\'': `'`,
	'“': `”“"`, '”': `”"`, '„': `“”"`, '‘': `’‘'`, '’': `’'`, '‚': `‘’'`,
}

// OpensQuote reports whether text starts with a quote, straight or curly.
func OpensQuote(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return closers[first] != ""
}

// CutQuoted cuts the quoted text off the start of a setting's value. A backslash escapes nothing.
func CutQuoted(text string) (inside, rest string, found bool) {
	opener, start := utf8.DecodeRuneInString(text)
	length := strings.IndexAny(text[start:], closers[opener])
	if length < 0 {
		return "", text, false
	}
	_, size := utf8.DecodeRuneInString(text[start+length:])
	return text[start : start+length], text[start+length+size:], true
}
