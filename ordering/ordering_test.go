package ordering_test

import (
	"fmt"
	"testing"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/ordering"
	"github.com/pacesim/pacesim/sched"
)

// mandatory is what a symmetrical, mandatory constraint puts between two starts.
const mandatory = ordering.Ordered | ordering.FirstImpliesThen | ordering.UnrunnableFirstBlocks

// state is what the flags of an action amount to.
type state string

const (
	optional state = "optional"
	required state = "required"
	blocked  state = "required but unrunnable"
	// futile actions could not run, and need not.
	futile state = "optional and unrunnable"
)

func stateOf(a *ordering.Action) state {
	return map[[2]bool]state{{false, true}: optional, {true, true}: required, {true, false}: blocked, {false, false}: futile}[[2]bool{a.Required(), a.Is(ordering.Runnable)}]
}

// fixture is a graph of actions, each of its own primitive, on one node.
type fixture struct {
	*ordering.Graph
	node      *sched.Node
	resources []*sched.Resource
}

func newFixture(resources int, tracing bool) *fixture {
	return &fixture{Graph: ordering.NewGraph(resources, tracing), node: &sched.Node{Name: "n1", Flags: sched.Online}}
}

func (f *fixture) primitive() *sched.Resource {
	id := len(f.resources)
	r := &sched.Resource{ID: sched.ResourceID(id), Name: fmt.Sprint("r", id), Flags: sched.Managed, Role: sched.Stopped}
	f.resources = append(f.resources, r)
	return r
}

func (f *fixture) start(s state) *ordering.Action {
	a := f.Add(f.primitive(), ordering.Start.Key(), f.node)
	if s == required || s == blocked {
		f.Require(a, sched.Cause{Kind: model.CauseRoleChange})
	}
	if s == blocked || s == futile {
		f.Block(a, sched.Cause{Kind: model.CauseNotAssigned})
	}
	return a
}

func (f *fixture) settle() {
	f.Settle(f.resources, independent{})
	for _, a := range f.Actions() {
		f.Offer(a)
	}
}

func TestRelations(t *testing.T) {
	for _, test := range []struct {
		name        string
		relation    ordering.Relation
		first, then state
		want        state // of then
		reason      string
	}{
		{"sequence alone requires nothing", ordering.Ordered, required, optional, optional, ""},
		{"sequence alone blocks nothing", ordering.Ordered, blocked, required, required, ""},
		{"a required first draws in then", mandatory, required, optional, required, "required r0 start"},
		{"an optional first does not", mandatory, optional, optional, optional, ""},
		{"an unrunnable first blocks then", mandatory, futile, required, blocked, "unrunnable r0 start"},
		{"one way, a required first draws in nothing", ordering.Ordered | ordering.Asymmetric, required, optional, optional, ""},
		{"one way, an unrunnable first still blocks", ordering.Ordered | ordering.Asymmetric, futile, required, blocked, "unrunnable r0 start"},
		{"serializing blocks nothing", ordering.Serialize, blocked, required, required, ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			f := newFixture(2, false)
			first, then := f.start(test.first), f.start(test.then)
			f.Record(ordering.This(first), ordering.This(then), test.relation)
			f.settle()
			if stateOf(first) != test.first || stateOf(then) != test.want || f.ReasonText(then) != test.reason {
				t.Errorf("first is %s, and then is %s due to %q", stateOf(first), stateOf(then), f.ReasonText(then))
			}
			if then.Scheduled() != (test.want == required) {
				t.Errorf("then is %s, but scheduled is %t", test.want, then.Scheduled())
			}
		})
	}
}

func TestBlockSpreadsFromAnActionNobodyPlanned(t *testing.T) {
	f := newFixture(3, true)
	stopped, middle, last := f.primitive(), f.start(required), f.start(required)
	f.Constrain(ordering.Each(stopped, ordering.Start), ordering.This(middle), mandatory, new("one"))
	f.Constrain(ordering.This(middle), ordering.This(last), mandatory, new("two"))
	f.settle()
	if len(f.Synapses()) > 0 {
		t.Fatalf("%s is scheduled", f.Text(f.Synapses()[0].Action))
	}
	var chain string
	for a := last; a != nil; a = a.Trace.Blocked.By {
		chain += fmt.Sprintf("%s: %s %s; ", f.Text(a), a.Trace.Blocked.Kind, a.Trace.Blocked.Name)
	}
	if want := "r2_start_0: ordering two; r1_start_0: ordering one; r0_start_0: not-scheduled ; "; chain != want {
		t.Errorf("the causes are %q, want %q", chain, want)
	}
}

func TestThreshold(t *testing.T) {
	for threshold, want := range map[int32]bool{1: true, 2: true, 3: false} {
		f := newFixture(3, false)
		gate, _ := f.Labelled("one-or-more", ordering.Marker, nil)
		gate.Threshold = threshold
		for _, s := range []state{required, blocked, optional} {
			f.Record(ordering.This(f.start(s)), ordering.This(gate), ordering.MinRunnable)
		}
		f.settle()
		if gate.Is(ordering.Runnable) != want {
			t.Errorf("with two of three inputs runnable and a threshold of %d, runnable is %t", threshold, !want)
		}
	}
}

func TestOnlyRequiredInputsAreAwaited(t *testing.T) {
	for s, want := range map[state]bool{required: true, optional: false, blocked: false} {
		f := newFixture(2, false)
		first, then := f.start(s), f.start(required)
		f.Record(ordering.This(first), ordering.This(then), ordering.Ordered)
		f.settle()
		if last := f.Synapses()[len(f.Synapses())-1]; last.Action != then || last.Inputs[0].Awaited != want {
			t.Errorf("after a first that is %s: got %+v, want awaited to be %t", s, last, want)
		}
	}
}

func TestTasks(t *testing.T) {
	g := ordering.NewGraph(0, false)
	for _, test := range []struct {
		task, inverse, completion ordering.Task
		key                       string
	}{
		{ordering.Start, ordering.Stop, ordering.Running, "db_start_0"},
		{ordering.Demote, ordering.Promote, ordering.Demoted, "db_demote_0"},
		{ordering.Monitor, ordering.NoTask, ordering.Monitor, "db_monitor_0"},
	} {
		task := test.task
		if task.Inverse() != test.inverse || task.Completion() != test.completion || task.Completion().Base() != task ||
			g.KeyText("db", task.Key()) != test.key || g.Task(g.TaskName(task)) != task {
			t.Errorf("%s: inverse %d, completion %d, key %s", test.key, task.Inverse(), task.Completion(), g.KeyText("db", task.Key()))
		}
	}
	if own := g.Task("backup"); own != g.Task("backup") || g.TaskName(own) != "backup" {
		t.Errorf("an agent's own action is %d, named %s", own, g.TaskName(own))
	}
}

// BenchmarkSettle spreads one required start along each of 50 chains of 20.
func BenchmarkSettle(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		f := newFixture(1000, false)
		for range 50 {
			previous := f.start(required)
			for range 19 {
				next := f.start(optional)
				f.Record(ordering.This(previous), ordering.This(next), mandatory)
				previous = next
			}
		}
		f.settle()
		if len(f.Synapses()) != 1000 {
			b.Fatalf("%d actions are scheduled", len(f.Synapses()))
		}
	}
}
