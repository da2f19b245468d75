package assemble

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/change"
	"github.com/pacesim/pacesim/crmsh"
	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/internal/read/post"
	"github.com/pacesim/pacesim/internal/read/rebuild"
	"github.com/pacesim/pacesim/internal/read/status"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pcs"
	"github.com/pacesim/pacesim/pengine"
)

// maxOperations bounds time, since each is applied to the whole cluster.
const maxOperations = 200

// operate applies the commands that are no part of the basis of the configuration, up
// to the last status.
func (a *assembly) operate() error {
	statuses := a.Of(post.Status)
	applied := 0
	for i, part := range a.Parts {
		if part.Kind != post.Command {
			continue
		}
		// A sentence may as well propose a command as report one.
		isBetween := len(statuses) > 0 && statuses[0].First < part.First && part.First < a.state.last()
		isEarlier := part.First < a.configuredAt
		switch {
		case a.used[part] || part.Failed() || a.isAfterAll(part) || part.Mentioned && !part.Reported && !isBetween:
			continue
		case i > 0 && a.Parts[i-1].Kind == post.Statement && a.used[a.Parts[i-1]] && strings.Contains(part.Text, " load update "):
			a.use(part) // its file has just been shown
			continue
		case part.OnlyActs():
			a.used[part] = part.First < a.state.last() // which shows its effect
			continue
		case isEarlier && !part.SetsMembership() && (a.whole.Resources || part.Operates()):
			a.use(part) // the configuration shows its effect
			continue
		case applied == maxOperations:
			return &model.ReadError{
				Position: model.Position{File: a.Name, Line: part.First},
				Err:      fmt.Errorf("a post may have at most %d commands besides its configuration", maxOperations),
			}
		}
		applied++
		before, _ := lastStatus(slices.DeleteFunc(slices.Clone(statuses), func(shown *post.Part) bool { return shown.First > part.First }))
		switch after, err := a.run(part, before); {
		case err != nil && !isEarlier:
			a.leaveOut(part, err)
		case err == nil && isEarlier:
			a.cluster = merged(a.cluster, after, false)
			a.use(part)
		case err == nil:
			a.cluster = after
			a.use(part)
		}
	}
	return nil
}

// run returns the configuration after a command, which was typed when the cluster was
// as a report shows it. The report may be nil.
func (a *assembly) run(part *post.Part, report *status.Report) (*model.Cluster, error) {
	typed := *part
	// Up to pcs 0.10 a move leaves its constraint. Later releases say that they remove it.
	if !slices.ContainsFunc(part.Output, func(l pasted.Line) bool { return strings.Contains(l.Text, "has been removed") }) && part.Tool == post.Pcs {
		typed.Text = strings.Replace(part.Text, " resource move ", " resource move-with-constraint ", 1)
	}
	parse := pcs.ParseChanges
	if part.Tool == post.Crm {
		parse = crmsh.ParseChanges
	}
	script, err := parse(a.Name, layOut([]*post.Part{&typed}))
	if err != nil {
		return nil, err
	}
	after, err := a.play(script, a.cluster, report)
	if err == nil || a.whole.Resources || a.state.report == nil || part.First < a.configuredAt {
		return after, err
	}
	// The command may be about a resource or node that only the status shows.
	notes := &pasted.Source{File: a.state.from.Name}
	completed, err := rebuild.Complete(a.cluster, a.state.report, a.whole, notes)
	if err != nil {
		return nil, err
	}
	if after, err = a.play(script, completed, report); err == nil {
		a.source.layers = append(a.source.layers, notes)
	}
	return after, err
}

func (a *assembly) play(script *change.Script, cluster *model.Cluster, report *status.Report) (*model.Cluster, error) {
	for _, step := range script.Steps {
		effect, err := step.Apply(cluster, a.now)
		if err != nil {
			return nil, err
		}
		if cluster, err = a.configuredBy(effect, report); err != nil {
			return nil, err
		}
	}
	return cluster, nil
}

// configuredBy returns the configuration that a step leaves. The rest of what its
// events do is for a later status to show.
func (a *assembly) configuredBy(effect change.Effect, report *status.Report) (*model.Cluster, error) {
	// Such an event sets a transient attribute, and a status may show what has become of those.
	if a.state.report != nil && a.state.report.Has(status.Attributes) {
		effect.Events = slices.DeleteFunc(effect.Events, func(event model.Event) bool {
			_, isTransient := event.(model.SetNodeAttribute)
			return isTransient
		})
	}
	if len(effect.Events) == 0 {
		return effect.Cluster, nil
	}
	// A move or ban that names no node depends on where its resource ran.
	before, err := effect.Cluster, error(nil)
	if report != nil && slices.ContainsFunc(effect.Events, needsPlace) {
		if before, err = rebuild.Cluster(before, report, nil, a.whole, &pasted.Source{}); err != nil {
			return nil, err
		}
	}
	engine, err := pengine.New(before, pengine.WithLastStage(pengine.ApplyEvents))
	if err != nil {
		return nil, err
	}
	result, err := engine.Simulate(context.Background(), effect.Events...)
	if err != nil {
		return nil, err
	}
	after := new(*result.Input)
	if before != effect.Cluster {
		// What only the earlier status gave the cluster must not outlast it.
		*after = *effect.Cluster
		after.Constraints = result.Input.Constraints
	}
	after.Status = effect.Cluster.Status
	return after, nil
}

func needsPlace(event model.Event) bool {
	ban, isBan := event.(model.ResourceBan)
	return isBan && ban.Node == ""
}
