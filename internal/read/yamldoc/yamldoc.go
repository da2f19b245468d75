// Package yamldoc reads a YAML file within stated limits. As in Ansible, aliases
// and merge keys are followed, keys keep their order, and the last of a repeated
// key wins. Every value knows its file and line.
package yamldoc

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"sort"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/pacesim/pacesim/model"
)

const (
	// MaxSize is the length in bytes of the largest document.
	MaxSize = 16 << 20
	// MaxAliased is how many values the aliases of one document may stand for.
	MaxAliased = 1_000_000
)

// Parse reads the one document in text. An empty text gives a null value.
func Parse(file, text string) (Value, error) {
	empty := Value{file: file}
	if len(text) > MaxSize {
		return empty, empty.Errorf("the file is larger than the limit of %d MiB", MaxSize>>20)
	}
	documents, err := decode(text)
	if err != nil {
		return empty, syntaxError(file, text, err)
	}
	if len(documents) == 0 {
		return empty, nil
	}
	if len(documents) > 1 {
		return empty, empty.at(documents[1]).Errorf(`a second YAML document starts here; only one is read, so remove the "---" above`)
	}
	meter := aliasMeter{file: file, sizes: map[*yaml.Node]int{}}
	if _, err := meter.measure(documents[0]); err != nil {
		return empty, err
	}
	return empty.at(documents[0]), nil
}

// decode returns the documents that are not empty.
func decode(text string) ([]*yaml.Node, error) {
	var documents []*yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return documents, nil
		case err != nil:
			return nil, err
		}
		if root := document.Content[0]; !(Value{node: root}).IsNull() {
			documents = append(documents, root)
		}
	}
}

// syntaxError gives a parser's error its place. The parser often names the line
// where the enclosing list or mapping starts, or no line at all, so in a file of
// ordinary size we look for the shortest beginning that fails in the same way.
func syntaxError(file, text string, err error) error {
	problem := &model.ReadError{Position: model.Position{File: file}}
	cause := strings.TrimPrefix(err.Error(), "yaml: ")
	if rest, ok := strings.CutPrefix(cause, "line "); ok {
		var number string
		number, cause, _ = strings.Cut(rest, ": ")
		problem.Line, _ = strconv.Atoi(number)
	}
	if len(text) <= 1<<20 {
		lines := strings.SplitAfter(text, "\n")
		failure := func(count int) string {
			// The blank line keeps the parser from mistaking the first for "unknown".
			_, err := decode("\n" + strings.Join(lines[:count], ""))
			return fmt.Sprint(err)
		}
		whole := failure(len(lines))
		index := sort.Search(len(lines)-1, func(i int) bool { return failure(i+1) == whole })
		problem.Line, problem.Excerpt = index+1, strings.TrimRight(lines[index], "\r\n")
		cause = cmp.Or(pastingSlip(lines[max(index-1, 0):index+1]), cause)
	}
	problem.Err = errors.New("invalid YAML: " + cause)
	return problem
}

// pastingSlip names a cause that is hard to see in the lines up to an error.
func pastingSlip(lines []string) string {
	last := strings.TrimLeft(lines[len(lines)-1], " ")
	switch {
	case strings.HasPrefix(last, "\t"):
		return "the line is indented with a tab; use spaces"
	case strings.HasPrefix(last, "```"):
		return "the line is a Markdown fence; remove it"
	case strings.ContainsRune(strings.Join(lines, ""), '\u00a0'):
		return "this line or the one before has a no-break space (U+00A0); use a plain space"
	}
	return ""
}

// aliasMeter counts what aliases stand for without expanding them.
type aliasMeter struct {
	file    string
	sizes   map[*yaml.Node]int // of the anchored values read to their end
	aliased int
}

func (m *aliasMeter) measure(node *yaml.Node) (int, error) {
	if node.Kind == yaml.AliasNode {
		here := Value{file: m.file, node: node}
		size, complete := m.sizes[node.Alias]
		if !complete {
			return 0, here.Errorf("alias *%s is inside the value it stands for", node.Value)
		}
		m.aliased += size
		if m.aliased > MaxAliased {
			return 0, here.Errorf("aliases stand for more than the limit of %d values", MaxAliased)
		}
		return size, nil
	}
	total := 1
	for _, child := range node.Content {
		size, err := m.measure(child)
		if err != nil {
			return 0, err
		}
		total += size
	}
	if node.Anchor != "" {
		m.sizes[node] = total
	}
	return total, nil
}
