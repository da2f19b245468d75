package steps

import (
	"slices"
	"strings"
	"time"

	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/internal/read/script"
	"github.com/pacesim/pacesim/internal/read/xmldoc"
)

func (p *Plan) cibadmin(in *invocation) error {
	if in.has("erase patch") || in.get("scope") == "status" {
		return p.Errorf(in.At, "this use of cibadmin is not supported")
	}
	path, valid := parsePath(in.get("xpath"))
	if !valid {
		return p.Errorf(in.At, "an XPath can only be made of steps such as //primitive[@id='web']")
	}
	var given *element
	if !in.has("delete delete-all") || path == nil {
		var err error
		given, err = p.givenXML(in)
		if err != nil {
			return err
		}
	}
	p.Add(in.Command, "", p.editXML(func(t *script.Text, configuration *element, _ time.Time) error {
		root := xmldoc.New("").Add(xmldoc.New("cib").Add(configuration))
		if fault := in.administer(root, path, given); fault != "" {
			return t.Errorf(in.At, "cibadmin would refuse this: %s", fault)
		}
		return nil
	}))
	return nil
}

func (p *Plan) givenXML(in *invocation) (*element, error) {
	text, file := in.get("xml-text"), in.call.Files[in.get("xml-file")]
	if in.has("xml-pipe") {
		file = in.call.Input
	}
	if file != nil {
		text = strings.Join(file.Lines, "\n")
	}
	if text == "" {
		return nil, p.Errorf(in.At, "the text does not show the XML that cibadmin is given")
	}
	given, err := xmldoc.Parse(text)
	if err != nil {
		return nil, p.Errorf(in.At, "in the XML: %w", err)
	}
	given.Walk(func(e *element) {
		e.Offset = int(in.At)
		e.Remove(func(child *element) bool { return !child.IsMarkup() })
	})
	return given, nil
}

// administer carries out the command, and returns why it fails, if it does.
func (in *invocation) administer(root *element, path []pathStep, given *element) (fault string) {
	configuration := root.Child("cib").Child("configuration")
	scope := configuration
	if name := in.get("scope"); name != "" && name != scope.Name {
		scope = ensure(configuration, name, "")
	}
	var targets []*element
	if path != nil {
		targets = follow(root, path)
	} else {
		scope.Walk(func(e *element) {
			if e.Name == given.Name && e.ID() == given.ID() && (!in.has("delete") || hasAttrs(e, given.Attrs)) {
				targets = append(targets, e)
			}
		})
	}
	if !in.has("delete-all") {
		targets = targets[:min(len(targets), 1)]
	}
	switch {
	case in.has("delete delete-all"):
		configuration.Walk(func(e *element) { e.Remove(func(child *element) bool { return slices.Contains(targets, child) }) })
	case in.has("create") && path != nil && len(targets) > 0:
		return create(targets[0], given)
	case path == nil && (in.has("create") || in.has("allow-create") && len(targets) == 0):
		if scope == configuration {
			return "it needs --scope"
		}
		return create(scope, given)
	case len(targets) == 0:
		return "there is no such element"
	case in.has("replace"):
		*targets[0] = *given.Clone()
	default:
		merge(targets[0], given)
	}
	return ""
}

func create(parent, given *element) (fault string) {
	pieces := []*element{given}
	if given.Name == parent.Name {
		pieces = given.Children
	}
	for _, piece := range pieces {
		if childLike(parent, piece) != nil {
			return "the ID " + piece.ID() + " is already used"
		}
		parent.Add(piece.Clone())
	}
	return ""
}

func childLike(parent, e *element) *element {
	for child := range parent.Named(e.Name) {
		if child.ID() == e.ID() {
			return child
		}
	}
	return nil
}

func merge(target, given *element) {
	target.Offset = given.Offset
	for _, a := range given.Attrs {
		target.Set(a.Name, a.Value)
	}
	for _, child := range given.Children {
		if known := childLike(target, child); known != nil {
			merge(known, child)
		} else {
			target.Add(child.Clone())
		}
	}
}

func hasAttrs(e *element, attrs []xmldoc.Attr) bool {
	return !slices.ContainsFunc(attrs, func(a xmldoc.Attr) bool { return e.Get(a.Name) != a.Value })
}

// pathStep is a step of the simple XPaths that people give to cibadmin.
type pathStep struct {
	anyDepth bool
	name     string
	attrs    []xmldoc.Attr
}

const pathTest = `@([\w-]+) ?= ?(?:'([^']*)'|"([^"]*)")`

var (
	stepPattern = pasted.NewPattern(`^(//?)([\w-]+|\*)((?:\[` + pathTest + `(?: and ` + pathTest + `)*\])*)`)
	testPattern = pasted.NewPattern(pathTest)
)

func parsePath(text string) (path []pathStep, valid bool) {
	for text != "" {
		match := stepPattern.Find(text)
		if match == nil {
			return nil, false
		}
		step := pathStep{anyDepth: match[1] == "//", name: match[2]}
		for _, test := range testPattern.FindAll(match[3]) {
			step.attrs = append(step.attrs, xmldoc.Attr{Name: test[1], Value: test[2] + test[3]})
		}
		path, text = append(path, step), text[len(match[0]):]
	}
	return path, true
}

func follow(root *element, path []pathStep) []*element {
	found := []*element{root}
	for _, step := range path {
		var next []*element
		seen := map[*element]bool{}
		visit := func(parent *element) {
			for _, e := range parent.Children {
				if (step.name == "*" || e.Name == step.name) && hasAttrs(e, step.attrs) && !seen[e] {
					next, seen[e] = append(next, e), true
				}
			}
		}
		for _, e := range found {
			if step.anyDepth {
				e.Walk(visit)
			} else {
				visit(e)
			}
		}
		found = next
	}
	return found
}
