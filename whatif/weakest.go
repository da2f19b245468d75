package whatif

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"

	"github.com/pacesim/pacesim/explain"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/model"
)

// WeakestOptions adjust the search of [Live.Weakest].
type WeakestOptions struct {
	// AtLeast, unless it is zero, is how many failures it should take to lose any service.
	// Every smaller set that cannot be ruled out is then tried, whatever Tries says.
	AtLeast int
	// Tries is how many failures may be spent on finding smaller sets, and on proof, once the
	// evident ones have been tried. Zero means a number that takes seconds.
	Tries int

	// These are as in [SweepOptions]. The total that Progress is given grows as the search goes on.
	Given    []model.Event
	Require  []string
	Workers  int
	Progress func(done, total int)
}

// Weakness is a set of nodes whose failure loses a service.
type Weakness struct {
	Loss
	// FailedNodes is the smallest set that was found. It is empty if the given events lose
	// the service by themselves.
	FailedNodes []string `json:"failed_nodes"`
	// Proven says that no smaller set loses it. AtLeast is how many nodes are proven to be needed.
	Proven  bool `json:"proven"`
	AtLeast int  `json:"at_least"`
	// OnlyQuorum says that the set takes quorum away, and that no smaller one would.
	OnlyQuorum bool `json:"only_quorum,omitempty"`
	// Command is a command line that shows the failure in full.
	Command string `json:"command"`
}

// Weaknesses tell how many failures each service can take.
type Weaknesses struct {
	// Weakest has an item for each running service, with the smallest sets first.
	Weakest []Weakness `json:"weakest"`
	// Unbroken are the services that no failure which was tried has lost.
	Unbroken []string `json:"unbroken,omitempty"`
	// AtLeast is how many nodes are proven to be needed to lose any service, and Wanted
	// is [WeakestOptions.AtLeast].
	AtLeast int `json:"at_least"`
	Wanted  int `json:"wanted,omitempty"`
	// Tried counts the failures. Interrupted is set if the search was cancelled.
	Tried       int  `json:"tried"`
	Interrupted bool `json:"interrupted,omitempty"`
	Grounds
}

// Holds reports whether it is proven to take as many failures as were wanted.
func (w *Weaknesses) Holds() bool { return w.AtLeast >= w.Wanted }

// Verdict sums the result up in a few sentences.
func (w *Weaknesses) Verdict() (sentences []string) {
	if len(w.Weakest) > 0 {
		size := len(w.Weakest[0].FailedNodes)
		var weakest []string
		for _, weakness := range w.Weakest {
			if len(weakness.FailedNodes) == size {
				weakest = append(weakest, weakness.Resource)
			}
		}
		sentence := "The failure of " + prose.Count(size, "node") + " can lose " + prose.Some(weakest, sweepNames)
		switch {
		case size == 0:
			sentence = "The given events lose " + prose.Some(weakest, sweepNames) + ", before any failure"
		case size < w.Wanted:
			sentence += ", and it should take " + strconv.Itoa(w.Wanted)
		case size > 1 && size == w.AtLeast:
			sentence += ", and that of fewer loses nothing"
		}
		sentences = append(sentences, sentence+".")
	}
	if len(w.Weakest) == 0 || w.AtLeast < len(w.Weakest[0].FailedNodes) {
		sentences = append(sentences, "It is proven only that it takes at least "+strconv.Itoa(w.AtLeast)+" to lose a service.")
	}
	if w.Interrupted {
		sentences = append(sentences, "Interrupted, after "+prose.Count(w.Tried, "failure")+".")
	}
	return sentences
}

// Weakest finds, for each service, a smallest set of nodes whose failure at once loses it.
//
// It does not try every set, but works from why a service survives: it fails the nodes that
// may run it, those that it and all it needs have fled to, those that can fence them, those
// with the most capacity, and those that quorum rests on. A set is [Weakness.Proven] if
// the constraints rule out every smaller one, or all of those have been tried.
//
// If ctx is cancelled, it returns the sets that it has found, perhaps without their reasons,
// and ctx's error. The result also comes with an error, [pengine.ErrTooLarge], if
// [WeakestOptions.AtLeast] can be neither proven nor refuted.
func (l *Live) Weakest(ctx context.Context, options WeakestOptions) (*Weaknesses, error) {
	if options.AtLeast < 0 || options.Tries < 0 {
		return nil, errors.New("the numbers of failures and of tries cannot be negative")
	}
	s, err := l.sweeper(ctx, SweepOptions{Given: options.Given, Require: options.Require, Workers: options.Workers, Progress: options.Progress})
	if err != nil {
		return nil, err
	}
	s, err = s.forVerdicts(ctx)
	if err != nil {
		return nil, err
	}
	h := newHunt(ctx, s)
	err = h.run(ctx, options)
	w := h.weaknesses()
	if err == nil || errors.Is(err, errUndecided) {
		err = cmp.Or(h.explain(ctx, w.Weakest), err)
	}
	if err != nil && ctx.Err() == nil && !errors.Is(err, errUndecided) {
		return nil, err
	}
	w.Wanted, w.Interrupted = options.AtLeast, err != nil && ctx.Err() != nil
	w.Grounds = s.grounds(h.assumptions, l.asking("sweep", s.SweepOptions, slices.Concat(
		[]string{"--weakest"}, numberFlag("--at-least", options.AtLeast), numberFlag("--tries", options.Tries))...))
	return w, err
}

// weaknesses sums up what has been found, as yet without causes.
func (h *hunt) weaknesses() *Weaknesses {
	w := &Weaknesses{Weakest: []Weakness{}, Tried: h.tried, AtLeast: len(h.nodes) + 1}
	var caught []*quarry
	for _, q := range h.quarries {
		w.AtLeast = min(w.AtLeast, h.floorOf(q))
		if q.smallest == nil {
			w.Unbroken = append(w.Unbroken, q.id)
		} else {
			caught = append(caught, q)
		}
	}
	slices.SortStableFunc(caught, func(a, b *quarry) int { return len(a.smallest) - len(b.smallest) })

	members := len(h.base.cluster().Members())
	for _, q := range slices.Concat(groupedBy(caught, func(q *quarry) string { return keyOf(q.smallest) })...) {
		size := len(q.smallest)
		w.Weakest = append(w.Weakest, Weakness{
			Loss: Loss{Resource: q.id, Kind: q.kind, Causes: []explain.Cause{}}, FailedNodes: q.smallest, Command: q.command,
			AtLeast: h.floorOf(q), Proven: h.floorOf(q) == size, OnlyQuorum: !q.quorum && 0 < size && size == len(h.brink) && size < members,
		})
	}
	return w
}

// explain tries each of the smallest sets once more, for the causes of what it is smallest for.
func (h *hunt) explain(ctx context.Context, weaknesses []Weakness) error {
	places := map[string]*Weakness{}
	for i := range weaknesses {
		places[weaknesses[i].Resource] = &weaknesses[i]
	}
	groups := groupedBy(weaknesses, func(w Weakness) string { return keyOf(w.FailedNodes) })
	_, err := inParallel(ctx, len(groups), h.Workers, nil, func(ctx context.Context, i int) error {
		isOwn := func(id string) bool {
			return slices.ContainsFunc(groups[i], func(w Weakness) bool { return w.Resource == id })
		}
		scenario := h.given
		if nodes := groups[i][0].FailedNodes; len(nodes) > 0 {
			scenario = new(nodeFailure(nodes))
			if _, err := h.explaining(isOwn).try(ctx, scenario); err != nil {
				return err
			}
		}
		for _, loss := range scenario.Losses {
			if isOwn(loss.Resource) {
				places[loss.Resource].Loss = loss
			}
		}
		return nil
	})
	return err
}
