package protocol

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func pathFor(rule OpRule, written any) (path Path, err error) {
	raw, _ := json.Marshal(written)
	if err := decodePath(&path, raw, "path"); err != nil {
		return path, err
	}
	err = path.settle(rule)
	return path, err
}

func TestPointsReadAlikeInEveryFormAndSurviveStorage(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var points []Point
		var short []string
		for _, n := range rapid.SliceOfN(rapid.IntRange(-9000, 9000), 1, 20).Draw(t, "points") {
			points = append(points, Point{float64(n) / 4, float64(n % 97)})
			short = append(short, fmt.Sprintf("%v%s%v", float64(n)/4, rapid.SampledFrom([]string{",", ", "}).Draw(t, "comma"), n%97))
		}
		list, _ := json.Marshal(points)
		for _, written := range []any{points, string(list), strings.Join(short, " "), strings.Join(short, "; ") + "\n"} {
			path, err := pathFor(OpRule{}, written)
			stored, _ := json.Marshal(path)
			var back Path
			if err != nil || json.Unmarshal(stored, &back) != nil || !reflect.DeepEqual(back, Path{Points: points}) {
				t.Fatalf("%v came back as %v (%v)", written, back, err)
			}
		}
	})
}

func TestAPathOfTheWrongKindIsRefused(t *testing.T) {
	for _, written := range []any{"a.png", "1,2 3", "1,2,3,4", "1..2,3", " ", []Point{}, []any{map[string]int{"x": 1}}, strings.Repeat("1,2 ", maxListItems+1)} {
		if path, err := pathFor(OpRule{}, written); err == nil {
			t.Errorf("%.40v was taken for the points %v", written, path)
		}
	}
	saving := OpRule{Saves: []string{".png"}}
	if _, err := pathFor(saving, []Point{{1, 2}}); err == nil {
		t.Error("points were taken for a file")
	}
	if path, err := pathFor(saving, "[1] 2,3.png"); err != nil || path.File != "[1] 2,3.png" {
		t.Errorf("got %v, %v", path, err)
	}
}
