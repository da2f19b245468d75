package whatif

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/explain"
	"github.com/pacesim/pacesim/internal/engine/edit"
	"github.com/pacesim/pacesim/internal/live"
	"github.com/pacesim/pacesim/internal/live/services"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/text/prose"
	"github.com/pacesim/pacesim/lint"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// Disturbance is a way in which a change interrupts something that runs.
type Disturbance string

// The disturbances.
const (
	Stop    Disturbance = "stop"
	Restart Disturbance = "restart"
	Move    Disturbance = "move"
	Migrate Disturbance = "migrate"
	Demote  Disturbance = "demote"
)

var disturbances = []string{string(Stop), string(Restart), string(Move), string(Migrate), string(Demote)}

// disturbanceOf returns how a change interrupts something that runs, or "" if it does not.
func disturbanceOf(c *pengine.Change) Disturbance {
	switch {
	case c == nil || c.Blocked || c.From == "" || c.Verb == pengine.Reload:
		return ""
	case c.Verb == pengine.Migrate:
		return Migrate
	case c.To == "":
		return Stop
	case c.From != c.To: // also of an instance that is promoted on the way
		return Move
	case c.Verb == pengine.Promote:
		return ""
	case c.Verb == pengine.Demote:
		return Demote
	}
	return Restart
}

// Allowance is a disturbance that is meant. That of a stop also lets a new resource stay stopped.
type Allowance struct {
	Kind Disturbance
	// Resource may be a tag or a pattern. A group, clone or bundle stands for all that is in it.
	Resource string
}

// ParseAllowance reads text such as "restart:web".
func ParseAllowance(text string) (Allowance, error) {
	kind, resource, _ := strings.Cut(text, ":")
	if !slices.Contains(disturbances, kind) || resource == "" {
		return Allowance{}, errors.New("the form is KIND:RESOURCE, where KIND is " + prose.Or(disturbances))
	}
	return Allowance{Disturbance(kind), resource}, nil
}

// allowed returns the disturbances that are meant, each for one service.
func (r *rehearsal) allowed() (map[Allowance]bool, error) {
	allowed := map[Allowance]bool{}
	for _, a := range r.options.Allow {
		if !slices.Contains(disturbances, string(a.Kind)) {
			return nil, fmt.Errorf("%q is no kind of disturbance; there are %s", a.Kind, prose.And(disturbances))
		}
		old, err := r.from.cluster().Select(a.Resource)
		now, errNow := r.now.Select(a.Resource)
		if err != nil && errNow != nil {
			return nil, errNow
		}
		for _, service := range slices.Concat(old, now) {
			allowed[Allowance{a.Kind, service.ID}] = true
		}
	}
	return allowed, nil
}

func (r *rehearsal) findDisturbed() error {
	allowed, err := r.allowed()
	if err != nil {
		return err
	}
	before, running := r.from.cluster().Services(), map[string]bool{}
	for resource := range r.from.Status().All() {
		running[resource.ConfigID] = running[resource.ConfigID] || resource.Active
	}
	for _, decision := range slices.Concat(r.Decisions, r.Deferred) {
		kind := disturbanceOf(decision.Change)
		if kind == "" {
			continue
		}
		switch id := value.BaseName(decision.Change.Resource); {
		case !running[id]:
		case allowed[Allowance{kind, before.Service(id).ID}]:
			r.Allowed = append(r.Allowed, id)
		default:
			r.Disturbed = append(r.Disturbed, id)
		}
	}
	slices.Sort(r.Disturbed)
	r.Disturbed, r.Allowed = slices.Compact(r.Disturbed), services.Sorted(minus(r.Allowed, r.Disturbed))
	r.Unstarted = slices.DeleteFunc(r.Unstarted, func(u Unstarted) bool { return allowed[Allowance{Stop, u.Resource}] })
	return nil
}

// Unstarted is a new resource that would not run.
type Unstarted struct {
	Resource string `json:"resource"`
	// Reason sums the causes up, in a clause that can follow "because".
	Reason string          `json:"reason"`
	Causes []explain.Cause `json:"causes"`
}

// findUnstarted looks at where a run ends for the resources that the old cluster lacks.
func (r *rehearsal) findUnstarted(ctx context.Context, run *live.Run) error {
	var effects []Effect
	for _, service := range run.Next.Services().Services {
		if len(service.Nodes) > 0 || len(r.from.cluster().Services().Within(service.ID)) > 0 {
			continue
		}
		if instances := run.Next.Status().Instances(service.ID); !instances[0].Disabled && instances[0].Managed {
			effects = append(effects, Effect{Resource: service.ID, Kind: Lost})
		}
	}
	losses, err := lossesOf(ctx, run, effects)
	for _, loss := range losses {
		r.Unstarted = append(r.Unstarted, Unstarted{loss.Resource, loss.Reason, loss.Causes})
	}
	return err
}

// foreseeEndOfMaintenance finds what the changes hold back for as long as the cluster is
// told to keep its hands off, and then what they leave stopped.
func (r *rehearsal) foreseeEndOfMaintenance(ctx context.Context) error {
	if len(r.runs) == 0 {
		return nil
	}
	resumed, err := resume(ctx, r.now)
	if err != nil || resumed == nil {
		return cmp.Or(err, r.findUnstarted(ctx, r.runs[len(r.runs)-1]))
	}
	anyway, err := resume(ctx, r.without.Next)
	if err != nil {
		return err
	}
	if r.Deferred, _, err = decisionsBeyond(ctx, resumed, r.without, cmp.Or(anyway, r.without)); err != nil {
		return err
	}
	return r.findUnstarted(ctx, resumed)
}

// resume ends all maintenance, and manages every resource again. It returns nil if there is
// no need to.
func resume(ctx context.Context, cluster *live.Cluster) (*live.Run, error) {
	var events []model.Event
	status, managed := cluster.Status(), cluster.Model()
	if status.Maintenance {
		events = append(events, model.SetOption{Name: "maintenance-mode", Value: "false"})
	}
	for _, n := range status.Nodes {
		if n.Maintenance && n.Kind != pengine.GuestNode {
			events = append(events, model.NodeEndMaintenance{Node: n.Name})
		}
	}
	holds := func(a model.Attr) bool {
		return a.Name == "maintenance" && value.IsTrue(a.Value) || a.Name == "is-managed" && !model.Bool(a.Value).Or(true)
	}
	for resource := range cluster.Model().AllResources() {
		if meta, _ := edit.SetsOf(resource); edit.Has(meta, holds) {
			managed = edit.Meta(edit.Meta(managed, resource.ResourceID(), "maintenance", "false"), resource.ResourceID(), "is-managed", "true")
		}
	}
	if edit.Has(managed.ResourceDefaults, holds) {
		managed = edit.ResourceDefault(edit.ResourceDefault(managed, "maintenance", "false"), "is-managed", "true")
	}
	if len(events) == 0 && managed == cluster.Model() {
		return nil, nil
	}
	edited, err := cluster.Edited(managed)
	if err != nil {
		return nil, err
	}
	return edited.Apply(ctx, events...)
}

// findFindings compares what lint says of the two clusters at rest.
func (r *rehearsal) findFindings(ctx context.Context) error {
	options := lint.Options{Time: r.Time}
	old, err := lint.Check(ctx, r.without.Next.Saved(), options)
	if err != nil {
		return err
	}
	now, err := lint.Check(ctx, r.now.Saved(), options)
	for _, finding := range now {
		isOld := func(f lint.Finding) bool { return f.Rule == finding.Rule && f.Element == finding.Element }
		if finding.Severity != lint.Note && !slices.ContainsFunc(old, isOld) {
			r.Findings = append(r.Findings, finding)
		}
	}
	return err
}
