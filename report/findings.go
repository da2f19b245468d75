package report

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/lint"
	"github.com/pacesim/pacesim/model"
)

type finding struct {
	Rule                            lint.Rule
	Severity                        lint.Severity
	Mark                            mark
	Position, Element, Message, Fix string
}

// findingsOf hides the parameters that a cluster has at first, and at last.
func findingsOf(findings []lint.Finding, first, last *model.Cluster) (shown []finding) {
	params := parameters(first)
	for id, sets := range parameters(last) {
		params[id] = append(params[id], sets...)
	}
	for _, f := range findings {
		f.File = withoutFolders(f.File)
		redact(&f, params, first.Nodes)
		shown = append(shown, finding{f.Rule, f.Severity, either(f.Severity == lint.Note, note, warning), f.Position.String(), f.Element, f.Message, f.Fix})
	}
	return shown
}

// parameters returns all that is passed to an agent, by the ID of its resource.
func parameters(cluster *model.Cluster) map[string]model.Sets {
	params := map[string]model.Sets{}
	primitive := func(p *model.Primitive) {
		params[p.ID] = append(params[p.ID], p.Params...)
		for _, op := range p.Operations {
			params[p.ID] = append(params[p.ID], op.Params...)
		}
	}
	for i := range cluster.Templates {
		primitive(&cluster.Templates[i])
	}
	for resource := range cluster.AllResources() {
		switch r := resource.(type) {
		case *model.Primitive:
			primitive(r)
		case *model.Group:
			params[r.ID] = r.Params
		case *model.Clone:
			params[r.ID] = r.Params
		case *model.Bundle:
			params[r.ID] = r.Params
		}
	}
	return params
}

// redact blanks the parameters that a finding quotes, as it does one that looks
// like a misplaced meta-attribute, or a mistyped host of a fence device.
func redact(f *lint.Finding, params map[string]model.Sets, nodes []model.Node) {
	isSeparator := func(r rune) bool { return strings.ContainsRune(" \t,;:()\"", r) }
	isNode := func(name string) bool {
		return slices.ContainsFunc(nodes, func(n model.Node) bool { return n.Name == name })
	}
	var pairs []string
	for _, id := range append(strings.FieldsFunc(f.Message, isSeparator), f.Element) {
		for _, set := range params[id] {
			for _, a := range set.Attrs {
				if a.Value == "" || !strings.Contains(f.Message+f.Fix, a.Name) {
					continue
				}
				pairs = append(pairs, a.Name+"="+a.Value, a.Name+"=…", strconv.Quote(a.Value), `"…"`)
				for _, item := range slices.DeleteFunc(strings.FieldsFunc(a.Value, isSeparator), isNode) {
					pairs = append(pairs, " "+item+" ", " … ", " "+item+",", " …,", strconv.Quote(item), `"…"`)
				}
			}
		}
	}
	hide := strings.NewReplacer(pairs...)
	f.Message, f.Fix = strings.TrimSpace(hide.Replace(f.Message+" ")), strings.TrimSpace(hide.Replace(f.Fix+" "))
}
