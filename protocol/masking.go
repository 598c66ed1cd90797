package protocol

import "strings"

// Hidden stands where a secret was.
const Hidden = "(hidden)"

// MaskPolicy says what is a secret, for the service and the extension alike. Its patterns keep to what
// Go and JavaScript read in the same way, and testdata/masking.json holds the cases that both must pass.
type MaskPolicy struct {
	// SecretName matches a name in snake_case, unless Harmless matches "name=value".
	SecretName string `json:"secret_name"`
	Harmless   string `json:"harmless"`
	// Values find the value after a secret name and its "=" or ":".
	Values []MaskRule `json:"values"`
	// Shapes hold a secret in their last group. With two groups, the first must be a secret name.
	Shapes []string `json:"shapes"`
	// Escapes are those of URLs, JSON and HTML. They are undone in every order, up to Depth times.
	Escapes []string `json:"escapes"`
	Depth   int      `json:"depth"`
	// A password shorter than MinSearched would blank ordinary words, so it counts only between ValueStart and ValueEnd.
	MinSearched int    `json:"min_searched"`
	ValueStart  string `json:"value_start"`
	ValueEnd    string `json:"value_end"`
	// MinClipped is how much of a password's start gives it away before an ellipsis.
	MinClipped int `json:"min_clipped"`
	// A password that is a PlainWord, such as "admin", stays in a page's text, a selector and an address's path.
	PlainWord string `json:"plain_word"`
	// Address matches up to the query. Its group is a user and password with no scheme before them.
	Address       string `json:"address"`
	MostPasswords int    `json:"most_passwords"`
	MostRunes     int    `json:"most_runes"`
}

// MaskRule finds a value, as the group of Value, where Before matches the text up to it.
type MaskRule struct {
	Before string `json:"before"`
	Value  string `json:"value"`
	// Only keeps a rule to one kind of text, since prose has "Promo code: TEA" in it.
	Only string `json:"only,omitempty" enum:"data,address"`
	// Quote marks a bare value in JSON, whose stand-in needs quotes.
	Quote bool `json:"quote,omitempty"`
}

const (
	afterKey   = `[^\\]["']\s*:\s*$`
	afterName  = `[\w\]]=$`
	afterLabel = `(?:(?:^|[^\w./-])[\w$-]+ ?[:=]|\w ?[:=] ) *$`
	// A quote belongs to a bare value unless it seems to close a string around it, and a backslash unless it is an escape.
	innerQuote = `["']+[^\s"'\\&,;:)}\]>]|\\[^"'\\/bfnrtu]`
	restOfPair = `[^&\r\n"'\\](?:[^&\r\n"'\\]|` + innerQuote + `)*`
	word       = `[^\s"'\\&,;}<>=](?:[^\s"'\\&,;}<]|` + innerQuote + `)*`
	inQuotes   = `"((?:[^"\\\n]|\\.)+)|'((?:[^'\\\n]|\\.)+)`
	ownQuotes  = `"((?:[^"\\\n,}\]>]|\\.)(?:[^"\\\n]|\\.)*)|'([^'\n,}\]>][^'\n]*)`
	// An opening bracket stands for all up to the one that closes it.
	bracket = `([\[{])`
)

// Masking is the one masking policy.
var Masking = MaskPolicy{
	SecretName: `passw|passphrase|pwd|secret|token|credential|signature|authorization|cookie|[cx]srf|sess(ion)?_?id|code_verifier|` +
		`(^|_)(pass|pw|pin|[ht]?otp|auth|sig|jwt|sid|cv[cv])($|_|\d)|session$|(^|_|api|access|private|auth)_?key$|(api|access|private)_?key|` +
		`(^|(pass|pin|otp|auth|verification|verify|confirmation|security|sms|[m2]fa|reset|recovery|backup|access|device|login)_?)code$`,
	Harmless: `^\w*=(true|false|null|undefined)$|^(code|key)=(-\d+|\w{1,3}|E[A-Z]+|[A-Z]+(_[A-Z]+)+)$|^access_control_|` +
		`^\w*((sort|public|primary|foreign|cache|row|project|issue)_key|_(type|count|length|method|policy))=`,
	Values: []MaskRule{
		{Before: afterKey, Value: inQuotes},
		{Before: afterKey, Value: `(-?\d[\d.]*|[\[{])`, Quote: true},
		{Before: afterName, Value: ownQuotes + `|` + bracket + `|(` + strings.ReplaceAll(word, "&", "&#") + `)`},
		// In an address, a space ends a value unless another parameter follows.
		{Before: `[?&#][^\s=&]+=$`, Value: `(` + restOfPair + `)&[\w%.-]+=|((?:[^\s&#"'\\<>]|` + innerQuote + `)+)`},
		{Before: `[?&#][^=&]+=$`, Value: `([^&#"\\]+)`, Only: "address"},
		// A form, which a script may have put together with no escapes.
		{Before: `(?:(?:^|["'\n])|(?:^|[\s"'])[^\s?#"']*&)[\w.%$\[\]-]+=$`, Value: `(` + restOfPair + `)`},
		{Before: afterLabel, Value: ownQuotes + `|` + bracket + `|(?:Bearer |Basic )?(` + word + `)`, Only: "data"},
		{Before: `(?:authorization|cookie): *$`, Value: `((?:[^\r\n"'\\]|` + innerQuote + `)+)`, Only: "data"},
	},
	Shapes: []string{
		`//([^/?#\s"<>]+)@`,
		`Bearer ([\w.~+/=-]{8,})`,
		`Basic ([A-Za-z\d+/]{2,}[A-Z\d][A-Za-z\d+/]{3,}=*)`,
		`(eyJ[\w-]{8,}\.[\w-]+\.[\w-]*)`,
		`; name="([^"]*)"\r\n(?:[^\r\n]+\r\n)*\r\n([\s\S]*?)\r\n--`,
		` name="([^"]*)"[^<>]*? (?:value|content)="([^"]*)`,
		`"name": ?"([^"]*)",\s*"value": ?"((?:[^"\\]|\\.)*)`,
	},
	Escapes: []string{
		`\+|%(?:[c-fC-F][\da-fA-F](?:%[89abAB][\da-fA-F])+|[\da-fA-F]{2})`,
		`\\(?:u[dD][89abAB][\da-fA-F]{2}\\u[\da-fA-F]{4}|u[\da-fA-F]{4}|["'\\/bfnrt])`,
		`&(?:#\d{1,6}|#[xX][\da-fA-F]{1,5}|amp|lt|gt|quot|apos|nbsp);`,
	},
	Depth:       5,
	MinSearched: 4, ValueStart: `(?:^|[="\n]|": ?)$`, ValueEnd: `^(?:$|[&#"\r,}])`,
	MinClipped:    8,
	PlainWord:     `^(?:[A-Za-z][a-z]{3,7}|\d{4}|.{1,3})$`,
	Address:       `^(?:mailto:|([^/?#\s:@]+:[^/?#\s]*)@)?[^?#]*`,
	MostPasswords: 200, MostRunes: 256,
}
