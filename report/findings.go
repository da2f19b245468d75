package report

import (
	"path/filepath"
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/lint"
	"github.com/pacesim/pacesim/model"
)

type finding struct {
	Rule     lint.Rule     `json:"rule"`
	Severity lint.Severity `json:"severity"`
	Position string        `json:"position,omitempty"`
	Element  string        `json:"element,omitempty"`
	Message  string        `json:"message"`
	Fix      string        `json:"fix,omitempty"`
}

func findingsOf(findings []lint.Finding, cluster *model.Cluster) (shown []finding) {
	params := parameters(cluster)
	for _, f := range findings {
		if f.File != "" {
			f.File = filepath.Base(f.File) // the page leaves the machine; its folders need not
		}
		hide := hiding(params[f.Element])
		shown = append(shown, finding{f.Rule, f.Severity, f.Position.String(), f.Element, hide.Replace(f.Message), hide.Replace(f.Fix)})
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

// hiding blanks parameters where a finding quotes them, as it does one that looks
// like a misplaced meta-attribute.
func hiding(params model.Sets) *strings.Replacer {
	var pairs []string
	for _, set := range params {
		for _, a := range set.Attrs {
			if a.Value != "" {
				pairs = append(pairs, a.Name+"="+a.Value, a.Name+"=…", strconv.Quote(a.Value), `"…"`)
			}
		}
	}
	return strings.NewReplacer(pairs...)
}
