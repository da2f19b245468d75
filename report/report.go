// Package report writes the course of a cluster, one transition, or a sweep of failures
// as one HTML page.
//
//	settlement, err := whatif.Settle(ctx, cluster, events, pengine.WithGraphDetail())
//	err = report.WriteSettlement(ctx, file, settlement, report.Options{Title: "cluster.xml"})
//
// A page holds all that it needs, so it opens offline and can be attached to a
// ticket. Its verdict and tables can be read and printed without scripts. It shows names
// and descriptions as text, whatever is in them, and never the values of resources'
// parameters, which may be secret.
//
// The same input gives the same bytes. The pages are for people: their markup and
// wording may change between releases.
package report

import (
	"context"
	"io"

	"github.com/pacesim/pacesim/internal/show/diagram"
	"github.com/pacesim/pacesim/lint"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/render"
	"github.com/pacesim/pacesim/whatif"
)

// Options add to a page what its result does not hold.
type Options struct {
	// Title names the cluster, or its file.
	Title string
	// Notes are sentences that are shown under the answer.
	Notes []string
	// Findings, such as those of [lint.Check], are shown beside the answer, except on the
	// page of a sweep.
	Findings []lint.Finding
	// Evidence ends the page, with pacesim's version and the cluster's clock.
	Evidence render.Evidence
}

// WriteSettlement writes the page of a cluster's course until it rests: its verdict, the
// outages, where each resource runs before and after and why, the constraints, and the
// actions of each transition. With [pengine.WithGraphDetail], those show their timeouts.
func WriteSettlement(ctx context.Context, w io.Writer, settlement *whatif.Settlement, opts Options) error {
	s, err := storyOfSettlement(ctx, settlement)
	if err != nil {
		return err
	}
	return s.write(ctx, w, opts)
}

// Write writes such a page for one transition, as crm_simulate gives it: with no outages,
// and with quorum and fencing taken for granted. The simulation needs
// [pengine.WithTrace] and [pengine.WithGraphDetail], and all its stages.
func Write(w io.Writer, result *pengine.Result, opts Options) error {
	s, err := storyOfResult(result)
	if err != nil {
		return err
	}
	return s.write(context.Background(), w, opts)
}

// storyData is what the scripts show of a story.
type storyData struct {
	Nodes     []*node          `json:"nodes"`
	Resources []*resource      `json:"resources"`
	Diagram   *diagram.Diagram `json:"diagram"`
	Plans     []plan           `json:"plans"`
	// Untold counts the transitions that are left out of Plans.
	Untold  int      `json:"untold,omitempty"`
	Phrases []string `json:"phrases"`
}

func (s *story) write(ctx context.Context, w io.Writer, opts Options) error {
	resources := s.resources()
	data := &storyData{Nodes: s.nodes(), Resources: resources.list, Diagram: diagram.New(s.trace).Stacked()}
	data.Plans, data.Untold = s.plans(resources)
	if err := data.narrate(ctx, s.why); err != nil {
		return err
	}
	s.mark(data.Resources)

	d := documentOf(opts, s.Last.Time, s.Assumptions, s.Warnings)
	d.Heading = s.heading(data.Resources)
	d.Findings = findingsOf(opts.Findings, s.given, s.Last.Input)
	d.Outcome = s.outcome(data)
	return writeDocument(w, d, data, storyPage)
}
