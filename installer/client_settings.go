package installer

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/tailscale/hujson"
)

// settingsFile is a client's JSON, comments allowed. Writing it back changes no byte that was not edited.
type settingsFile struct {
	path string
	// lead is what the parser does not take: a byte-order mark.
	lead  []byte
	root  hujson.Value
	fresh bool
}

func entryJSON(binary string) string {
	return fmt.Sprintf(`{"command": %s, "args": ["mcp"]}`, []byte(hujson.String(binary)))
}

func leftAlone(path string, fault error) error {
	return fmt.Errorf("%s is left as it is: %w; correct it and try again", path, fault)
}

func readSettings(path string) (*settingsFile, error) {
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	text := bytes.TrimPrefix(data, []byte("\uFEFF"))
	f := &settingsFile{path: path, lead: data[:len(data)-len(text)], fresh: err != nil}
	if len(bytes.TrimSpace(text)) == 0 {
		text = []byte("{}\n")
	}
	if f.root, err = hujson.Parse(text); err == nil && f.root.Value.Kind() != '{' {
		err = errors.New("it holds no object")
	}
	if err != nil {
		return nil, leftAlone(path, err)
	}
	return f, nil
}

func (f *settingsFile) save() error { return writeFile(f.path, slices.Concat(f.lead, f.root.Pack())) }

func (f *settingsFile) entry(list string) *serverEntry {
	found := f.root.Find("/" + list + "/" + serverName)
	if found == nil {
		return nil
	}
	plain, entry := found.Clone(), &serverEntry{}
	plain.Standardize()
	// An entry of another shape is someone else's.
	if found.Find("/command") == nil || json.Unmarshal(plain.Pack(), entry) != nil {
		return &serverEntry{}
	}
	return entry
}

// point makes an entry run binary, and keeps whatever else the user gave it.
func (f *settingsFile) point(list, binary string) {
	f.root.Find("/" + list + "/" + serverName + "/command").Value = hujson.String(binary)
}

// insert reports whether it had to make the list too.
func (f *settingsFile) insert(list, binary string) (madeList bool, err error) {
	parent, name, text := f.root.Find("/"+list), serverName, entryJSON(binary)
	if madeList = parent == nil; madeList {
		parent, name, text = &f.root, list, fmt.Sprintf("{%q: %s}", serverName, text)
	}
	object, ok := parent.Value.(*hujson.Object)
	if !ok {
		return false, leftAlone(f.path, fmt.Errorf("its %q is no object", list))
	}
	value, err := hujson.Parse([]byte(" " + text))
	member := hujson.ObjectMember{Name: hujson.Value{Value: hujson.String(name)}, Value: value}
	if len(object.Members) > 0 {
		member.Name.BeforeExtra = indentOf(object.Members[0].Name.BeforeExtra)
	}
	// In front, so that no comma or comment of the user's has to move.
	object.Members = slices.Insert(object.Members, 0, member)
	return madeList, err
}

// indentOf is the last line break before a member, with the indentation after it.
func indentOf(before hujson.Extra) hujson.Extra {
	start := bytes.LastIndexByte(before, '\n')
	if start < 0 || len(bytes.TrimSpace(before[start:])) > 0 {
		return nil
	}
	return slices.Clone(before[len(bytes.TrimSuffix(before[:start], []byte("\r"))):])
}

// drop takes the entry out, and a list that was made for it if that is then empty.
func (f *settingsFile) drop(list string, madeList bool) {
	if dropMember(f.root.Find("/"+list), serverName) == 0 && madeList {
		dropMember(&f.root, list)
	}
}

func dropMember(from *hujson.Value, name string) (left int) {
	object := from.Value.(*hujson.Object)
	i := slices.IndexFunc(object.Members, func(m hujson.ObjectMember) bool { return m.Name.Value.(hujson.Literal).String() == name })
	// A comment before it may be about its neighbour.
	if before := object.Members[i].Name.BeforeExtra; len(bytes.TrimSpace(before)) > 0 {
		next := &object.AfterExtra
		if i+1 < len(object.Members) {
			next = &object.Members[i+1].Name.BeforeExtra
		}
		*next = slices.Concat(before, *next)
	}
	// The library writes a comma after a last value that has anything behind it, and most clients refuse that comma.
	if i > 0 && i == len(object.Members)-1 && object.Members[i].Value.AfterExtra == nil {
		last := &object.Members[i-1].Value
		object.AfterExtra, last.AfterExtra = slices.Concat(last.AfterExtra, object.AfterExtra), nil
	}
	object.Members = slices.Delete(object.Members, i, i+1)
	return len(object.Members)
}
