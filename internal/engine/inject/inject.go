// Package inject applies events to a cluster.
package inject

import (
	"fmt"

	"github.com/pacesim/pacesim/internal/engine/edit"
	"github.com/pacesim/pacesim/internal/engine/journal"
	"github.com/pacesim/pacesim/internal/engine/state"
	"github.com/pacesim/pacesim/internal/pacemaker/vocab"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// Event writes an event to a journal, and returns the attributes that it set.
// Names are looked up in before, the state without any event, which is only read.
func Event(j *journal.Journal, before *state.World, event model.Event) ([]journal.Update, error) {
	switch e := event.(type) {
	case model.NodeUp:
		return nil, onNode(j, e.Node, func(n journal.Node) { n.SetUp(true) })
	case model.NodeFail:
		return nil, onNode(j, e.Node, func(n journal.Node) { n.SetUp(false) })
	case model.NodeDown:
		return nil, onNode(j, e.Node, journal.Node.SetDown)
	case model.OperationResult:
		return operationResult(j, before, e, "")
	case model.Quorum:
		if status := j.Cluster.Status; status.Quorum != e.Present {
			status.Quorum = e.Present
			j.Updated()
		}
	case model.SetOption:
		if err := vocab.CheckProperty(e.Name); err != nil {
			return nil, err
		}
		j.Reconfigure(edit.Option(j.Cluster, e.Name, e.Value))
	case model.SetTime:
		j.Cluster.Status.Time = e.Time.Unix()
	case model.TicketGrant:
		j.Ticket(e.Ticket).Granted = true
	case model.TicketRevoke:
		j.Ticket(e.Ticket).Granted = false
	case model.TicketStandby:
		j.Ticket(e.Ticket).Standby = true
	case model.TicketActivate:
		j.Ticket(e.Ticket).Standby = false
	case model.ResourceFail:
		return injector{j, before}.fail(e)
	case model.ResourceDies:
		return injector{j, before}.die(e)
	default:
		return nil, injector{j, before}.administer(event)
	}
	return nil, nil
}

func onNode(j *journal.Journal, name string, change func(journal.Node)) error {
	n, err := j.Node(name, "")
	if err == nil {
		change(n)
	}
	return err
}

// RealResult records a result as a real cluster does: with a digest. crm_simulate writes
// none, which the scheduler takes for a change of parameters, and so forgives a failure.
func RealResult(j *journal.Journal, before *state.World, e model.OperationResult) ([]journal.Update, error) {
	return operationResult(j, before, e, Digest(before.Config, e.Resource, before.NodeNamed(e.Node), e.Operation, e.Interval))
}

func operationResult(j *journal.Journal, before *state.World, e model.OperationResult, digest string) ([]journal.Update, error) {
	r := before.Find(e.Resource)
	if r == nil {
		r = before.Cloned(e.Resource)
	}
	switch {
	case r == nil:
		return nil, model.UnknownName(model.ResourceName, e.Resource, before.ResourceNames())
	case r.Kind != sched.Primitive:
		return nil, fmt.Errorf("%s has no operations of its own: name a primitive in it", e.Resource)
	case e.Operation == "" || e.Interval < 0:
		return nil, fmt.Errorf("the result for %s needs an operation, and an interval that is not negative", e.Resource)
	}
	n, err := j.Node(e.Node, "")
	if err != nil {
		return nil, err
	}
	position := n.Find(e.Resource)
	if position < 0 {
		if position, err = n.Begin(e.Resource, before.Def(r).Agent); err != nil {
			return nil, err
		}
	}
	result := journal.Result{Resource: e.Resource, Operation: e.Operation, Interval: e.Interval, Code: e.Code, ExitReason: "Simulated action result", Digest: digest}
	updates := n.CountFailure(result, before.FailureIsFatal(e.Operation))
	n.Record(position, result)
	return updates, nil
}
