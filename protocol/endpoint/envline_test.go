//go:build unix

package endpoint

import (
	"strings"
	"testing"

	"github.com/joho/godotenv"
	"pgregory.net/rapid"
)

func textOf(pieces ...string) *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 5), func(parts []string) string { return strings.Join(parts, "") })
}

// Version 1 of the format was read by godotenv.
func TestALineKeepsItsMeaning(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := textOf("a", "é", " ", "=", ":", ",", "/", "a#", "a'", "~").Draw(t, "value")
		line := rapid.SampledFrom([]string{"N=", "export N=", " n = ", "N: "}).Draw(t, "name") + rapid.SampledFrom([]string{
			"a" + value, `"` + value + `"`, `"` + value + ` #1"`, `'a "` + strings.ReplaceAll(value, "'", "") + `"'`, `a "` + value + `"`, "a" + value + " #1",
		}).Draw(t, "quoted") + rapid.SampledFrom([]string{" # why", "\t# it's \"so\""}).Draw(t, "comment")
		want, err := godotenv.Unmarshal(line)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := parseLine(line); err != nil || len(got) != 1 || got[0].Value != strings.TrimSpace(want["N"]+want["n"]) {
			t.Fatalf("%s was read as %v, %v; want %q", line, got, err, want)
		}
	})
}

func TestACommentNeverChangesTheValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.SampledFrom([]string{"", "a", "a b", `"a # b"`, "“a”", `"a b" -p`, `a 'b #c'`, "o'brien"}).Draw(t, "value")
		line := "N=" + value + " # " + textOf("a", " ", "#", " # ", `"`, "'", "”", "B=1").Draw(t, "comment")
		if got, err := parseLine(line); err != nil || len(got) != 1 || got[0] != must(parseLine("N=" + value))[0] {
			t.Fatalf("%s was read as %v, %v", line, got, err)
		}
	})
}
