package corosync

import (
	"errors"
	"fmt"
	"strings"

	"github.com/pacesim/pacesim/model"
)

// entry is a key with its value, or the opening of a section.
type entry struct {
	// path is the full name, such as "quorum.device.votes".
	path, value string
	opens       bool
	line        int
}

// maxDepth is far beyond the three levels that Corosync uses.
const maxDepth = 32

// entries reads the lines of a file as Corosync does.
func entries(name, text string) ([]entry, error) {
	var all, open []entry
	number := 0
	for raw := range strings.Lines(text) {
		number++
		line := strings.TrimSpace(raw)
		prefix := ""
		if len(open) > 0 {
			prefix = open[len(open)-1].path + "."
		}
		fail := func(cause string) error {
			return &model.ReadError{Position: model.Position{File: name, Line: number}, Err: errors.New(cause)}
		}

		section, rest, opens := strings.Cut(line, "{")
		key, value, assigns := strings.Cut(line, ":")
		switch {
		case line == "" || line[0] == '#':
		case opens && section == "":
			return nil, fail("a section's name must be on the same line as its {")
		case opens && rest != "":
			return nil, fail("Corosync allows nothing after a {; put each key on a line of its own")
		case opens && len(open) == maxDepth:
			return nil, fail(fmt.Sprintf("sections are nested more than %d deep", maxDepth))
		case opens:
			opened := entry{path: prefix + strings.TrimSpace(section), opens: true, line: number}
			open = append(open, opened)
			all = append(all, opened)
		case assigns:
			all = append(all, entry{path: prefix + strings.TrimSpace(key), value: strings.TrimSpace(value), line: number})
		case line != "}":
			return nil, fail(`not a line of corosync.conf: expected "key: value", "section {" or "}"`)
		case len(open) == 0:
			return nil, fail("this } closes no section")
		default:
			open = open[:len(open)-1]
		}
	}
	if len(open) > 0 {
		last := open[len(open)-1]
		return nil, last.fault(name, fmt.Errorf("the section %.60s is never closed", last.path))
	}
	return all, nil
}

func (e entry) fault(file string, err error) error {
	return &model.ReadError{Position: model.Position{File: file, Line: e.line}, Err: err}
}
