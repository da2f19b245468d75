package load

import (
	"encoding/json"
	"errors"
	"strings"
	"sync"

	"github.com/pacesim/pacesim/model"
)

func parseJSON(name, text string) (*model.Cluster, error) {
	if strings.TrimSpace(text) == "null" {
		return nil, inFile(name, errors.New("not a cluster: the document is null"))
	}
	cluster, err := model.ParseJSON(text)
	if err != nil {
		located := inFile(name, err)
		n := 0
		for line := range strings.Lines(text) {
			n++
			if n == located.Line {
				located.Excerpt = strings.TrimRight(line, "\r\n")
				break
			}
		}
		return nil, located
	}
	cluster.Source = jsonSource{name, sync.OnceValue(func() map[string]int { return linesOfIDs(text) })}
	return cluster, nil
}

// jsonSource is the [model.Source] of a cluster that was read from JSON.
type jsonSource struct {
	file  string
	lines func() map[string]int
}

func (s jsonSource) Locate(id string) model.Position {
	return model.Position{File: s.file, Line: s.lines()[id]}
}

func (jsonSource) Warnings() []model.Warning { return nil }

func (jsonSource) Assumptions() []model.Assumption { return nil }

// linesOfIDs finds the line on which each ID, and each node's name, first stands
// in the configuration.
func linesOfIDs(text string) map[string]int {
	lines := map[string]int{}
	line, counted, depth := 1, 0, 0
	var previous, section json.Token
	for tokens := json.NewDecoder(strings.NewReader(text)); ; {
		token, err := tokens.Token()
		if err != nil {
			return lines
		}
		switch token {
		case json.Delim('{'), json.Delim('['):
			depth++
			if depth == 2 {
				section = previous
			}
		case json.Delim('}'), json.Delim(']'):
			depth--
		}
		isID := previous == "id" && section != "status" || previous == "name" && section == "nodes" && depth == 3
		if id, ok := token.(string); ok && isID && lines[id] == 0 {
			offset := int(tokens.InputOffset())
			line, counted = line+strings.Count(text[counted:offset], "\n"), offset
			lines[id] = line
		}
		previous = token
	}
}
