package profiles

import (
	"bytes"
	"testing"
	"time"

	"tabwire/host/internal/must"
)

// FuzzImport holds that what was imported can be exported, and that importing this changes nothing.
func FuzzImport(f *testing.F) {
	f.Add([]byte(`{"cookies":[{"name":"a","value":"b","url":"https://Shop.test/a/b","sameSite":"lax","expires":9e9}]}`))
	f.Add([]byte("\uFEFF" + `{"origins":[{"origin":"http://shop.test:80/a","localStorage":[{"name":"a","value":"\ud800"}],` +
		`"indexedDB":[{"name":"d","version":1,"stores":[]}]}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		now := time.Unix(1e9, 0)
		state, _, err := Import(data, now)
		if err != nil {
			return
		}
		exported := must.Get(Export(state))
		again, notes, err := Import(exported, now)
		if err != nil || len(notes) > 0 || !bytes.Equal(must.Get(Export(again)), exported) {
			t.Fatalf("%s became %s, %q, %v", exported, must.Get(Export(again)), notes, err)
		}
	})
}
