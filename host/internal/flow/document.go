package flow

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"strconv"

	"go.yaml.in/yaml/v3"
)

var (
	yamlError    = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)`)
	unknownAlias = regexp.MustCompile(`^unknown anchor '(.*)' referenced$`)
)

// document returns the file's one document, with its aliases resolved.
func (c *checker) document(data []byte) *yaml.Node {
	var root *yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var document yaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			c.unreadable(err)
			return nil
		}
		if isNull(document.Content[0]) {
			continue
		} else if root != nil {
			c.fail(document.Line, "a second document starts here; a file holds one flow")
			return nil
		}
		root = document.Content[0]
	}
	if root == nil {
		c.fail(1, "the file is empty; a flow starts with steps:")
		return nil
	}
	if c.checkMarks(root); len(c.mistakes) > 0 {
		return nil
	}
	if budget := maxValues; !resolveAliases(root, &budget) {
		c.fail(1, "the file holds over %d values once its aliases are written out; split the flow", maxValues)
		return nil
	}
	return root
}

func resolveAliases(node *yaml.Node, budget *int) bool {
	for i, child := range node.Content {
		if child.Kind == yaml.AliasNode {
			node.Content[i] = child.Alias
		}
		if *budget--; *budget < 0 || !resolveAliases(node.Content[i], budget) {
			return false
		}
	}
	return true
}

func (c *checker) unreadable(err error) {
	parts := yamlError.FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(parts[1])
	if alias := unknownAlias.FindStringSubmatch(parts[2]); alias != nil {
		c.fail(c.written.lineOfAlias(alias[1]), "YAML reads *%.60s as an alias, and nothing is anchored by that name; "+quoteCure, alias[1])
		return
	}
	c.fail(line, "this is not YAML: %s; save it as UTF-8, indent with spaces, "+
		"and put a value in single quotes if it starts with a sign or holds a colon or a backslash", parts[2])
}
