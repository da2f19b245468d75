package whatif

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/pacesim/pacesim/internal/live"
	"github.com/pacesim/pacesim/internal/live/services"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/whatif/internal/lineage"
)

var errUndecided = fmt.Errorf("%w: there are too many sets of nodes to prove that it takes so many", pengine.ErrTooLarge)

// hunt is the search for the weakest points. It goes in rounds, and every failure that it
// tries counts for all services, so the number of workers has no effect on the result.
type hunt struct {
	*sweeper
	graph *lineage.Graph
	// nodes are those that can fail, and brink the fewest of them that cost quorum.
	nodes, brink []string
	quarries     []*quarry
	byID         map[string]*quarry

	// outcomes has the failures so far, by [keyOf], but for those that were tried only for proof.
	outcomes map[string]lineage.Outcome
	// exhausted is the size up to which every set has been tried.
	exhausted int
	// tried counts the failures, and spare is how many more may be spent on a guess.
	tried, spare int
	assumptions  []model.Assumption
}

// quarry is a service that is hunted.
type quarry struct {
	id string
	// smallest is the best set so far that loses it, or nil. The next three are about that failure.
	smallest []string
	kind     EffectKind
	quorum   bool
	command  string
	// floor is what the constraints prove.
	floor int
	// trail are the failures that it has survived, and that are yet to be followed.
	trail [][]string
}

// isBeatenBy reports whether a set of some size would be news.
func (q *quarry) isBeatenBy(size int) bool { return q.smallest == nil || size < len(q.smallest) }

// catchIn notes the best scenario so far that loses the service.
func (q *quarry) catchIn(scenario *Scenario) {
	i := slices.IndexFunc(scenario.Effects, func(e Effect) bool { return e.Resource == q.id })
	q.smallest, q.kind, q.quorum, q.command = scenario.FailedNodes, scenario.Effects[i].Kind, scenario.Quorum, scenario.Command
	if len(q.smallest) < q.floor {
		q.floor = 1 // what the cluster does outranks any argument
	}
}

func keyOf(nodes []string) string { return strings.Join(nodes, "\x00") }

func newHunt(ctx context.Context, s *sweeper) *hunt {
	base := s.base.cluster()
	h := &hunt{
		sweeper: s.explaining(nothing), graph: lineage.Of(ctx, base), nodes: services.Sorted(s.failingNodes()),
		byID: map[string]*quarry{}, outcomes: map[string]lineage.Outcome{},
	}
	h.brink = h.graph.Brink(nil)
	for _, service := range base.Services().Services {
		q := &quarry{id: service.ID, floor: 1, trail: [][]string{nil}}
		switch {
		case s.given != nil && slices.Contains(s.given.Unmet, q.id):
			q.catchIn(s.given)
		case len(service.Nodes) == 0, !s.requires(Effect{Resource: q.id, FenceDevice: service.FenceDevice}):
			continue
		case len(s.traps) == 0:
			q.floor = h.graph.Floor(q.id)
		}
		h.quarries, h.byID[q.id] = append(h.quarries, q), q
	}
	return h
}

// floorOf returns how many nodes are proven to be needed to lose a service.
func (h *hunt) floorOf(q *quarry) int {
	floor := max(q.floor, h.exhausted+1)
	if q.smallest == nil {
		return floor
	}
	return min(floor, len(q.smallest))
}

// isOpen reports whether a smaller set may yet lose a service.
func (h *hunt) isOpen(q *quarry) bool { return q.isBeatenBy(h.floorOf(q)) }

// A tactic names the sets that it would like tried next against a service.
type tactic func(q *quarry) [][]string

func (h *hunt) run(ctx context.Context, options WeakestOptions) error {
	if err := h.exhaust(ctx); err != nil {
		return err
	}
	evident := []tactic{
		func(*quarry) [][]string { return [][]string{h.brink} },
		func(q *quarry) [][]string { return slices.Concat(h.graph.Cuts(q.id), h.graph.Threats(q.id, nil, nil)) },
		h.strand,
		func(*quarry) [][]string { return [][]string{services.Sorted(h.base.cluster().Members()), h.nodes} },
	}
	for _, tactic := range evident {
		if _, err := h.round(ctx, tactic, maxScenarios); err != nil {
			return err
		}
	}
	h.spare = maxScenarios
	if err := h.pursue(ctx, h.squeeze(false)); err != nil {
		return err
	}

	// Each guess has its share of the tries, and leaves the rest to those that follow.
	tries := options.Tries
	if tries == 0 {
		tries = h.affordableTries()
	}
	guesses := []tactic{h.squeeze(true), h.follow, h.pare}
	h.spare = 0
	for _, tactic := range guesses {
		h.spare += tries / (len(guesses) + 1)
		if err := h.pursue(ctx, tactic); err != nil {
			return err
		}
	}
	h.spare += tries / (len(guesses) + 1)
	return h.prove(ctx, options.AtLeast)
}

// pursue plays rounds of a tactic until it has nothing new, or no try is left.
func (h *hunt) pursue(ctx context.Context, tactic tactic) error {
	for h.spare > 0 {
		wanted, err := h.round(ctx, tactic, h.spare)
		if err != nil || wanted == 0 {
			return err
		}
		h.spare -= min(wanted, h.spare)
	}
	return nil
}

// round tries up to so many of the new sets that a tactic names, the smaller first, and
// returns how many there were.
func (h *hunt) round(ctx context.Context, tactic tactic, most int) (int, error) {
	var sets [][]string
	named := map[string]bool{}
	for _, q := range h.quarries {
		if ctx.Err() != nil || !h.isOpen(q) {
			continue
		}
		for _, set := range tactic(q) {
			if key := keyOf(set); len(set) > h.exhausted && q.isBeatenBy(len(set)) && h.outcomes[key] == nil && !named[key] {
				named[key], sets = true, append(sets, set)
			}
		}
	}
	slices.SortStableFunc(sets, func(a, b []string) int { return len(a) - len(b) })
	return len(sets), h.tryAll(ctx, sets[:min(len(sets), most)], true)
}

// strand takes quorum away with a service's own nodes, if its loss alone was not enough.
func (h *hunt) strand(q *quarry) [][]string {
	if h.brink == nil || !q.isBeatenBy(len(h.brink)) {
		return nil
	}
	return h.graph.Strandings(q.id)
}

// squeeze bisects for the fewest of the largest nodes that leave a service without room.
func (h *hunt) squeeze(aimed bool) tactic {
	return func(q *quarry) (sets [][]string) {
		for _, order := range h.graph.Squeezes(q.id, aimed) {
			// Any first nodes that were tried, and are fewer than the best set, have spared it.
			high := len(order)
			if q.smallest != nil {
				high = min(high, len(q.smallest)-1)
			}
			low := high
			for low > h.exhausted && h.outcomes[keyOf(services.Sorted(order[:low]))] == nil {
				low--
			}
			switch {
			case low >= high:
			case low == h.exhausted: // if the most spare it, there is nothing to bisect
				sets = append(sets, services.Sorted(order[:high]))
			default:
				sets = append(sets, services.Sorted(order[:(low+high+1)/2]))
			}
		}
		return sets
	}
}

// follow goes on from each failure that a service has survived, by what it survived on.
func (h *hunt) follow(q *quarry) (sets [][]string) {
	seen := map[string]bool{}
	for len(q.trail) > 0 {
		failed := q.trail[0]
		q.trail = q.trail[1:]
		after, isKnown := h.outcomes[keyOf(failed)]
		if !isKnown && failed != nil {
			sets = append(sets, failed)
			continue
		}
		for _, threat := range h.graph.Threats(q.id, failed, after) {
			if key := keyOf(threat); q.isBeatenBy(len(threat)) && !seen[key] {
				seen[key], q.trail = true, append(q.trail, threat)
			}
		}
	}
	q.trail = slices.DeleteFunc(sets, func(set []string) bool { return !q.isBeatenBy(len(set)) })
	return q.trail
}

// pare leaves each node out of the best set in turn.
func (*hunt) pare(q *quarry) (sets [][]string) {
	for i := range q.smallest {
		sets = append(sets, slices.Concat(q.smallest[:i], q.smallest[i+1:]))
	}
	return sets
}

// prove tries every set of the next size, for as long as that can be afforded or is needed
// to tell whether it takes as many as are wanted.
func (h *hunt) prove(ctx context.Context, wanted int) error {
	for h.exhausted < len(h.nodes) && slices.ContainsFunc(h.quarries, h.isOpen) {
		isNeeded := slices.ContainsFunc(h.quarries, func(q *quarry) bool { return h.floorOf(q) < wanted }) &&
			!slices.ContainsFunc(h.quarries, func(q *quarry) bool { return !q.isBeatenBy(wanted - 1) })
		count := choices(len(h.nodes), h.exhausted+1)
		switch {
		case count <= min(h.spare, maxScenarios):
		case !isNeeded:
			return nil
		case choices(len(h.nodes), min(wanted-1, len(h.nodes)/2)) > maxScenarios:
			return errUndecided
		}
		h.spare -= count
		if err := h.exhaust(ctx); err != nil {
			return err
		}
	}
	return nil
}

// choices returns in how many ways k of n things can be chosen, or any number above
// maxScenarios if there are more.
func choices(n, k int) int {
	ways := 1
	for i := 0; i < min(k, n-k) && ways <= maxScenarios; i++ {
		ways = ways * (n - i) / (i + 1)
	}
	return ways
}

// exhaust tries every set of the next size.
func (h *hunt) exhaust(ctx context.Context) error {
	var sets [][]string
	if size := h.exhausted + 1; size <= len(h.nodes) {
		for generator := combin.NewCombinationGenerator(len(h.nodes), size); generator.Next(); {
			set := make([]string, size)
			for i, k := range generator.Combination(nil) {
				set[i] = h.nodes[k]
			}
			if h.outcomes[keyOf(set)] == nil {
				sets = append(sets, set)
			}
		}
	}
	if err := h.tryAll(ctx, sets, h.exhausted == 0); err != nil {
		return err
	}
	h.exhausted++
	return nil
}

// tryAll fails some sets of nodes, and notes what each loses. With keep, it also
// remembers where everything has gone.
func (h *hunt) tryAll(ctx context.Context, sets [][]string, keep bool) error {
	const batch = 1024 // bounds what is held in memory
	total := h.tried + len(sets)
	for sets := range slices.Chunk(sets, batch) {
		scenarios, assumptions := make([]Scenario, len(sets)), make([][]model.Assumption, len(sets))
		progress := func(done, _ int) { h.report(h.tried+done, total) }
		done, err := inParallel(ctx, len(sets), h.Workers, progress, func(ctx context.Context, i int) error {
			scenarios[i] = nodeFailure(sets[i])
			run, err := h.try(ctx, &scenarios[i])
			if err != nil {
				return fmt.Errorf("when %s: %w", scenarios[i].Name, err)
			}
			assumptions[i] = run.OwnAssumptions()
			return nil
		})
		for _, i := range done {
			h.note(&scenarios[i], keep)
		}
		h.assumptions = live.Merge(h.assumptions, slices.Concat(assumptions...))
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (h *hunt) note(scenario *Scenario, keep bool) {
	h.tried++
	for _, id := range scenario.Unmet {
		if q := h.byID[id]; q != nil && q.isBeatenBy(len(scenario.FailedNodes)) {
			q.catchIn(scenario)
		}
	}
	if keep {
		outcome := make(lineage.Outcome, len(scenario.Effects))
		for _, e := range scenario.Effects {
			outcome[e.Resource] = lineage.Places{Running: e.To, Promoted: e.PromotedTo}
		}
		h.outcomes[keyOf(scenario.FailedNodes)] = outcome
	}
}
