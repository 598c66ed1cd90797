package protocol

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"strconv"
)

// Point is a place in the last screenshot, or in the viewport if there is none.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Path is the file that an op saves, or the points that it moves through. In JSON it is a string or a list.
// Schemas call it a string, since MCP clients reject unions, so points may be written in one too.
type Path struct {
	File   string
	Points []Point
}

// MarshalJSON writes whichever it is.
func (p Path) MarshalJSON() ([]byte, error) {
	if p.Points != nil {
		return json.Marshal(p.Points)
	}
	return json.Marshal(p.File)
}

// UnmarshalJSON reads what MarshalJSON wrote.
func (p *Path) UnmarshalJSON(raw []byte) error {
	if raw[0] == '[' {
		return json.Unmarshal(raw, &p.Points)
	}
	return json.Unmarshal(raw, &p.File)
}

func decodePath(dst *Path, raw []byte, name string) error {
	if raw = unwrap(raw, "["); raw[0] == '[' {
		return decodeList(reflect.ValueOf(&dst.Points).Elem(), raw, Arg{Required: true, Max: maxListItems}, name)
	}
	return decodeString(reflect.ValueOf(&dst.File).Elem(), raw, Arg{}, name)
}

var writtenPoint = regexp.MustCompile(`^\s*(-?[\d.]+)\s*,\s*(-?[\d.]+)(?:[\s;]+|$)`)

// settlePath also starts an op that has no other start at the first of its points.
func (op *Op) settlePath(rule OpRule) error {
	if err := op.Path.settle(rule); err != nil || op.Path.Points == nil {
		return err
	}
	if points := op.Path.Points; len(points) > 0 && op.Ref+op.Selector == "" && op.X == nil && op.Y == nil {
		op.X, op.Y, op.Path.Points = &points[0].X, &points[0].Y, points[1:]
	}
	if len(op.Path.Points) == 0 {
		return fmt.Errorf("the path of %s needs a point to move to, besides its start", op.Op)
	}
	return nil
}

// settle makes the path the kind that its op takes.
func (p *Path) settle(rule OpRule) error {
	if len(rule.Saves) > 0 {
		if p.Points != nil {
			return fmt.Errorf("the path of %s is a file, such as \"page%s\"", rule.Name, rule.Saves[0])
		}
		return nil
	}
	for p.File != "" {
		match := writtenPoint.FindStringSubmatch(p.File)
		if match == nil || len(p.Points) == maxListItems {
			break
		}
		x, errX := strconv.ParseFloat(match[1], 64)
		y, errY := strconv.ParseFloat(match[2], 64)
		if errX != nil || errY != nil || max(math.Abs(x), math.Abs(y)) > maxExactInteger {
			break
		}
		p.Points, p.File = append(p.Points, Point{x, y}), p.File[len(match[0]):]
	}
	if p.File != "" {
		return fmt.Errorf(`the path of %s is at most %d points, as "10,20 30,40" or a list of {x, y}`, rule.Name, maxListItems)
	}
	return nil
}
