// Package report writes a simulation, or a sweep of failures, as one HTML page.
//
//	engine, err := pengine.New(cluster, pengine.WithTrace(), pengine.WithGraphDetail())
//	result, err := engine.Simulate(ctx, model.NodeFail{Node: "node1"})
//	err = report.Write(file, result, report.Options{Title: "cluster.xml"})
//
// A page holds all that it needs, so it opens offline and can be attached to a
// ticket. It shows names and descriptions as text, whatever is in them, and never
// the values of resources' parameters, which may be secret.
//
// The same input gives the same bytes. The pages are for people: their markup and
// wording may change between releases.
package report

import (
	"errors"
	"io"
	"slices"

	"github.com/pacesim/pacesim/explain"
	"github.com/pacesim/pacesim/internal/show/diagram"
	"github.com/pacesim/pacesim/lint"
	"github.com/pacesim/pacesim/pengine"
)

// Options add to a page what its result does not hold.
type Options struct {
	// Title names the cluster, or its file.
	Title string
	// Notes are shown under the answer. They are the place for what was assumed.
	Notes []string
	// Findings, such as those of [lint.Check], are shown beside the answer by [Write].
	Findings []lint.Finding
}

// page is what the scripts show of a simulation.
type page struct {
	Heading   heading          `json:"heading"`
	Findings  []finding        `json:"findings,omitempty"`
	Nodes     []*node          `json:"nodes"`
	Resources []*resource      `json:"resources"`
	Diagram   *diagram.Diagram `json:"diagram"`
	Plan      plan             `json:"plan"`
	Phrases   []string         `json:"phrases"`
}

var errIncomplete = errors.New("a report needs a result that was executed with pengine.WithTrace and pengine.WithGraphDetail")

// Write writes the page of one transition: what happens, where each resource runs
// before and after and why, the constraints, and the actions. The simulation
// needs [pengine.WithTrace] and [pengine.WithGraphDetail], and all its stages.
func Write(w io.Writer, result *pengine.Result, opts Options) error {
	lacksDetail := func(a pengine.Action) bool { return a.Detail == nil }
	if result == nil || result.Trace == nil || result.After == nil || slices.ContainsFunc(result.Transition.Actions, lacksDetail) {
		return errIncomplete
	}
	explainer, err := explain.New(result)
	if err != nil {
		return err
	}
	nodes := nodesOf(result)
	p := &page{
		Findings: findingsOf(opts.Findings, result.Input), Nodes: nodes, Resources: resourcesOf(result, nodes),
		Diagram: diagram.New(result.Trace).Stacked(), Plan: planOf(result),
	}
	if err := p.explain(explainer); err != nil {
		return err
	}
	p.Heading = p.answer(result, explainer.Overview(), opts)

	style := bundle("page.css", "report.css")
	script := "/* dagre\n\n" + bundle("dagre/LICENSE") + "*/\n" + bundle("dagre/dagre.min.js",
		"page.js", "cluster.js", "placement.js", "dependencies.js", "constraints.js", "transition.js", "why.js", "report.js")
	return writeDocument(w, p.Heading, p, style, script)
}
