package whatif

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/internal/text/suggest"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// MaxCopies is where [Live.Headroom] stops counting.
const MaxCopies = 2048

// HeadroomOptions say what is to fit into a cluster.
type HeadroomOptions struct {
	// Like is the resource to make copies of. One in a group or a clone stands for all of that.
	Like string
	// Size takes the place of those of its demands that it names.
	Size map[string]int
	// Survive is the most nodes that fail at once. With zero, the copies only have to start.
	Survive int
	// Add, unless it is zero, is how many copies are wanted.
	Add int

	// These are as in [SweepOptions]. The copies are added after the given events, and
	// are always required. The total that Progress is given grows as the search goes on.
	Given    []model.Event
	Require  []string
	Workers  int
	Progress func(done, total int)
}

// Headroom tells how many more copies of a resource a cluster can take.
type Headroom struct {
	// Like is the resource that was copied, and Demand what each copy asks for.
	Like    string         `json:"like"`
	Demand  map[string]int `json:"demand"`
	Survive int            `json:"survive"`
	// Fit copies have been placed, and have been through every failure. Wanted is [HeadroomOptions.Add].
	Fit    int `json:"fit"`
	Wanted int `json:"wanted,omitempty"`
	// Proven says that the same goes for each smaller number. Pacemaker places greedily, so
	// that does not follow.
	Proven bool `json:"proven"`
	// Placed counts the instances of the copies on each node, and Moved lists what their
	// coming moves or restarts.
	Placed map[string]int `json:"placed"`
	Moved  []string       `json:"moved"`
	// Limit is what keeps out one more. It is nil at [MaxCopies], and after an interruption.
	Limit       *Limit `json:"limit"`
	Interrupted bool   `json:"interrupted,omitempty"`
	Grounds
	// Cluster has the copies that fit, running.
	Cluster *Live `json:"-"`
}

// Limit is what goes wrong with a number of copies.
type Limit struct {
	// Copies is zero if the cluster does not survive even as it is.
	Copies int `json:"copies"`
	// Failure is like "node1 fails". It is empty if it takes none.
	Failure     string   `json:"failure,omitempty"`
	FailedNodes []string `json:"failed_nodes"`
	// Losses are the services that are evicted, are lost, or never start. If there are none,
	// the cluster has Unrest.
	Losses []Loss  `json:"losses"`
	Unrest *Unrest `json:"unrest,omitempty"`
	// Node is the one that comes nearest to having room, with only Free left of the capacity
	// Dimension. They are empty if it is not capacity that is lacking.
	Node      string `json:"node,omitempty"`
	Dimension string `json:"dimension,omitempty"`
	Free      int64  `json:"free"`
	// Command is a command line that fails for this reason.
	Command string `json:"command"`
}

// Holds reports whether as many copies fit as were wanted.
func (h *Headroom) Holds() bool { return h.Fit >= h.Wanted }

// Verdict sums the result up in a few sentences.
func (h *Headroom) Verdict() []string {
	count := strconv.Itoa(h.Fit) + " more like " + h.Like + prose.Agree(h.Fit, " fits", " fit")
	switch {
	case h.Limit == nil:
		count = "At least " + count
	case h.Fit == 0:
		count = "No more like " + h.Like + " fit"
	}
	if h.Survive > 0 {
		count += ", if any " + when(h.Survive > 1, strconv.Itoa(h.Survive)+" ") + prose.Plural(h.Survive, "node") + " may fail"
	}
	sentences := []string{count + when(h.Limit != nil && !h.Holds(), ", and "+strconv.Itoa(h.Wanted)+" should") + "."}
	switch {
	case h.Interrupted:
		return append(sentences, "Interrupted.")
	case h.Limit != nil && h.Limit.Copies == 0:
		return append(sentences, "The cluster does not survive that even as it is.")
	case !h.Proven:
		return append(sentences, "Not every smaller number was tried.")
	}
	return sentences
}

// Headroom counts how many copies of a resource, with its demands and constraints, fit into
// the running cluster: they all start, nothing that runs is evicted, and no failure of up to
// Survive nodes loses a service. The scheduler places them, so no room is promised that is
// spread over several nodes.
//
// If ctx is cancelled, it returns the most that it has confirmed, and ctx's error.
func (l *Live) Headroom(ctx context.Context, options HeadroomOptions) (*Headroom, error) {
	if options.Survive < 0 || options.Add < 0 || options.Add > MaxCopies {
		return nil, fmt.Errorf("the number of failures cannot be negative, and that of copies is from 0 to %d", MaxCopies)
	}
	s, err := l.anySweeper(ctx, SweepOptions{Given: options.Given, Require: options.Require, Workers: options.Workers, Progress: options.Progress})
	if err != nil {
		return nil, err
	}
	f := &fitting{sweeper: s.explaining(nothing)}
	h := &Headroom{Survive: options.Survive, Wanted: options.Add, Placed: map[string]int{}, Moved: []string{}, Cluster: s.base}
	if f.original, err = originalIn(s.base.cluster().Model(), options.Like); err != nil {
		return nil, err
	}
	if h.Demand, err = s.demandOf(ctx, f.original, options.Size); err != nil {
		return nil, err
	}
	var size []string
	for _, name := range slices.Sorted(maps.Keys(options.Size)) {
		f.size, size = append(f.size, model.Amount(name, options.Size[name])), append(size, name+"="+strconv.Itoa(options.Size[name]))
	}
	if f.failures, err = subsets(s.failingNodes(), options.Survive); err != nil {
		return nil, err
	}

	h.Like = f.original.ResourceID()
	err = f.run(ctx, h)
	if err != nil && ctx.Err() == nil {
		return nil, err
	}
	flags := []string{"--like", h.Like, "--survive", strconv.Itoa(options.Survive)}
	if len(size) > 0 {
		flags = append(flags, "--size", strings.Join(size, ","))
	}
	adding := func(count int) string {
		return l.asking("capacity", s.SweepOptions, slices.Concat(flags, numberFlag("--add", count))...)
	}
	if h.Limit != nil {
		h.Limit.Command = adding(h.Fit + 1)
	}
	h.Interrupted, h.Grounds = err != nil, s.grounds(f.assumptions, adding(options.Add))
	h.Assumptions = append(h.Assumptions, "the copies are added at once, each with the constraints that bind "+h.Like+", and nothing depends on them")
	return h, err
}

// originalIn returns the top-level resource that is, or has in it, the one with an ID.
func originalIn(cluster *model.Cluster, id string) (model.Resource, error) {
	var known []string
	for _, top := range cluster.Resources {
		for part := range (&model.Cluster{Resources: []model.Resource{top}}).AllResources() {
			known = append(known, part.ResourceID())
			if part.ResourceID() != id {
				continue
			}
			if _, isBundle := top.(*model.Bundle); isBundle {
				return nil, fmt.Errorf("%s is a bundle, or in one; only primitives, groups and clones can be copied", id)
			}
			return top, nil
		}
	}
	return nil, model.UnknownName(model.ResourceName, id, known)
}

// demandOf returns what one instance of a copy asks for. It is an error if Pacemaker would
// never refuse that.
func (s *sweeper) demandOf(ctx context.Context, original model.Resource, size map[string]int) (map[string]int, error) {
	cluster, demand := s.base.cluster(), map[string]int{}
	if cluster.Constrained(ctx).Strategy == model.DefaultStrategy {
		return nil, errors.New("the cluster ignores capacity unless placement-strategy is utilization, balanced or minimal; to try one, add --set placement-strategy=balanced")
	}
	for _, service := range cluster.Services().Within(original.ResourceID()) {
		instance := cluster.Status().Instances(service.ID)[0]
		if instance.Agent == model.OCF("pacemaker", "remote") {
			return nil, fmt.Errorf("%s is a remote node, and not something that runs on one", service.ID)
		}
		for _, attr := range instance.Demand {
			demand[attr.Name] += int(amountOf(attr))
		}
	}

	var known []string
	for _, c := range capacityOf(cluster.Status()) {
		known = append(known, c.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(size)) {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("%w: no node has the capacity %q%s", model.ErrUnknownName, name, suggest.Hint(name, known))
		}
		if size[name] < 0 || size[name] > math.MaxInt32 {
			return nil, fmt.Errorf("a demand is from 0 to %d, and %s is %d", math.MaxInt32, name, size[name])
		}
		demand[name] = size[name]
	}
	if !slices.ContainsFunc(slices.Collect(maps.Values(demand)), func(amount int) bool { return amount > 0 }) {
		return nil, fmt.Errorf("%s demands no capacity, so there is nothing to count; give the copies a size, as with --size memory=4096", original.ResourceID())
	}
	return demand, nil
}

// nameShortage finds the node that comes nearest to having what the first of the losses lacks.
func (l *Limit) nameShortage(status *pengine.Snapshot) {
	for _, loss := range l.Losses {
		for _, cause := range loss.Causes {
			if cause.Kind != model.CauseCapacity && cause.Kind != model.CauseSharedCapacity {
				continue
			}
			used := usage(status)
			for _, node := range cause.Nodes {
				total := amountNamed(status.Node(node).Capacity, cause.Setting)
				if free := total - used[node][cause.Setting]; l.Node == "" || free > l.Free {
					l.Node, l.Dimension, l.Free = node, cause.Setting, free
				}
			}
			return
		}
	}
}
