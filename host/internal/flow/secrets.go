package flow

import (
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"tabwire/host/internal/mask"
	"tabwire/protocol"
)

// newSecrets hides in what a flow prints the values from its environment, and those of its vars that are named as
// secrets, by showing the template in their place.
func newSecrets(env map[string]string, vars Vars) (secrets mask.Masker) {
	hide := func(name, value string) {
		if value = strings.Join(strings.Fields(value), " "); utf8.RuneCountInString(value) >= protocol.Masking.MinSearched {
			secrets.LearnAs(value, asTemplate(name))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(env)) {
		hide("env."+name, env[name])
	}
	for _, name := range slices.Sorted(maps.Keys(vars)) {
		if mask.IsSecret(name, vars[name]) {
			hide("vars."+name, vars[name])
		}
	}
	return secrets
}

func (r *runner) withoutSecrets(result map[string]any) map[string]any {
	return mask.Walk("", mask.Convert[any](result), func(name string, value any) any {
		// A screenshot's base64 holds short values by chance.
		if text, ok := value.(string); ok && name != "data" {
			return r.secrets.Search(text)
		}
		return value
	}).(map[string]any)
}
