package flow

import (
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"tabwire/host/internal/mask"
	"tabwire/protocol"
)

// newSecrets hides the values of a flow's variables in what it prints, by showing the template in their place.
func newSecrets(env map[string]string) (secrets mask.Masker) {
	for _, name := range slices.Sorted(maps.Keys(env)) {
		if value := strings.Join(strings.Fields(env[name]), " "); utf8.RuneCountInString(value) >= protocol.Masking.MinSearched {
			secrets.LearnAs(value, asTemplate("env."+name))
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
