package live_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/pacesim/pacesim/internal/engine/edit"
	"github.com/pacesim/pacesim/internal/live"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

const twoNodes = `
node a
node b
primitive fence stonith:fence_xvm
primitive x Dummy op monitor interval=10s
location x-a x 10: a
`

func startedModel(t *testing.T, config string) *model.Cluster {
	t.Helper()
	return open(t, config, live.Options{}).Saved()
}

// atRest opens a cluster and settles it, which must take fewer than five transitions.
func atRest(t *testing.T, cluster *model.Cluster, events ...model.Event) *live.Run {
	t.Helper()
	run, err := reopen(t, cluster).Apply(t.Context(), events...)
	if err != nil {
		t.Fatal(err)
	}
	if !run.Settled() || len(run.Steps) > 4 {
		t.Fatalf("%v, after %d transitions; the last has %v", run.Unrest, len(run.Steps), run.Last.Transition.Actions)
	}
	return run
}

func stateOf(cluster *model.Cluster, node string) *model.NodeState {
	return &cluster.Status.Nodes[slices.IndexFunc(cluster.Status.Nodes, func(s model.NodeState) bool { return s.Name == node })]
}

// recorded lists the keys in the history of a resource on a node.
func recorded(run *live.Run, node, resource string) (keys []string) {
	for _, record := range stateOf(run.Next.Model(), node).History {
		for _, e := range record.Entries {
			if record.ID == resource {
				keys = append(keys, e.Key)
			}
		}
	}
	return keys
}

func TestShutdownCompletes(t *testing.T) {
	for lock, want := range map[string]string{"false": "b", "true": ""} {
		cluster := startedModel(t, twoNodes+"property shutdown-lock="+lock)
		after := atRest(t, cluster, model.NodeShutdown{Node: "a"}).Last.After
		if got := after.Resource("x").Node; after.Node("a").Online || got != want {
			t.Errorf("with shutdown-lock=%s, x is on %q, and a is %+v", lock, got, after.Node("a"))
		}
	}
}

func TestCancelledMonitorIsForgotten(t *testing.T) {
	run := atRest(t, startedModel(t, twoNodes), model.ResourceMaintenance{Resource: "x"})
	if got := recorded(run, "a", "x"); !slices.Equal(got, []string{"x_start_0"}) {
		t.Errorf("in maintenance, the history is %v", got)
	}
	run = atRest(t, run.Next.Model(), model.ResourceEndMaintenance{Resource: "x"})
	if got := recorded(run, "a", "x"); !slices.Contains(got, "x_monitor_10000") {
		t.Errorf("after maintenance, the history is %v", got)
	}
}

func TestRemovedResourceIsForgotten(t *testing.T) {
	cluster := edit.RemoveConstraint(startedModel(t, twoNodes), "x-a")
	cluster.Resources = cluster.Resources[:1]
	if after := atRest(t, cluster).Last.After; after.Resource("x") != nil {
		t.Errorf("x is still known: %+v", after.Resource("x"))
	}
}

func TestUnfencingIsRecorded(t *testing.T) {
	cluster := startedModel(t, twoNodes+"primitive scsi stonith:fence_scsi params devices=/dev/sda meta provides=unfencing")
	if !edit.Has(stateOf(cluster, "a").Attributes, func(a model.Attr) bool { return a.Name == "#digests-all" && strings.HasPrefix(a.Value, "scsi:") }) {
		t.Errorf("the digests are not among %v", stateOf(cluster, "a").Attributes)
	}
	changed := edit.Resource(cluster, "scsi", func(r model.Resource) { r.(*model.Primitive).Params = model.Set(model.Pair("devices", "/dev/sdb")) })
	if fencings := atRest(t, changed).Steps[0].Fencings; len(fencings) == 0 || fencings[0].Action != pengine.FenceOn {
		t.Errorf("a change to the device gives %v", fencings)
	}
}

func TestRemoteNodes(t *testing.T) {
	cluster := startedModel(t, twoNodes+`
primitive far ocf:pacemaker:remote op monitor interval=30s
primitive vm VirtualDomain meta remote-node=guest op monitor interval=30s
primitive inner Dummy
location inner-guest inner inf: guest`)

	if run := atRest(t, cluster, model.NodeMaintenance{Node: "far"}); !stateOf(run.Next.Model(), "far").Maintenance {
		t.Error("far has not been told of its maintenance")
	}
	if run := atRest(t, cluster, model.ResourceFail{Resource: "far"}, model.ResourceCannotStart{Resource: "far"}); !stateOf(run.Next.Model(), "far").Fenced {
		t.Error("far is not known to be fenced")
	}
	run := atRest(t, cluster, model.ResourceFail{Resource: "vm"}, model.ResourceDisable{Resource: "inner"})
	if inner := run.Last.After.Resource("inner"); inner.Active || !run.Last.After.Node("guest").Online {
		t.Errorf("after its guest has restarted, inner is %+v", inner)
	}
}

func TestBundleIsPromoted(t *testing.T) {
	for _, target := range []string{"", " meta container-attribute-target=host"} {
		cluster := startedModel(t, `
pcs cluster setup demo a b
pcs stonith create fence fence_xvm
pcs resource bundle create box container podman image=db replicas=2 promoted-max=1 network control-port=3121`+target+`
pcs resource create db ocf:heartbeat:galera bundle box`)
		for _, node := range []string{"a", "b"} {
			atRest(t, cluster, model.ResourceFail{Resource: "db", Node: node})
			after := atRest(t, cluster, model.NodeFail{Node: node}).Last.After
			if role := after.Resource("box-master").Role; role != model.Promoted {
				t.Errorf("with%s, once %s is lost the bundle is %s", target, node, role)
			}
		}
	}
}

func TestChangedParametersRestartOnce(t *testing.T) {
	cluster := startedModel(t, twoNodes)
	// A real cluster records a second digest, which a simulated start leaves as it is.
	for _, record := range stateOf(cluster, "a").History {
		if record.ID == "x" {
			record.Entries[0].RestartParams, record.Entries[0].RestartDigest = " state ", record.Entries[0].Digest
		}
	}
	changed := edit.Resource(cluster, "x", func(r model.Resource) { r.(*model.Primitive).Params = model.Set(model.Pair("state", "/run/x")) })
	if run := atRest(t, changed); len(run.Steps) != 1 || run.Steps[0].Changes[0].Verb != pengine.Restart {
		t.Errorf("%d transitions, the first with %v", len(run.Steps), run.Steps[0].Changes)
	}
}

func TestChangedAgentRestartsOnce(t *testing.T) {
	changed := edit.Resource(startedModel(t, twoNodes), "x", func(r model.Resource) { r.(*model.Primitive).Agent = model.Systemd("x") })
	if run := atRest(t, changed); run.Steps[0].Changes[0].Verb != pengine.Restart {
		t.Errorf("the first transition has %v", run.Steps[0].Changes)
	}
}

func TestPendingStartIsReplaced(t *testing.T) {
	cluster := startedModel(t, twoNodes)
	for i, record := range stateOf(cluster, "a").History {
		if pending := record.Entries[0]; record.ID == "x" {
			pending.ID, pending.CallID, pending.Status = "x_start_0", model.NotRecorded, model.ExecPending
			stateOf(cluster, "a").History[i].Entries = []model.HistoryEntry{pending}
		}
	}
	if x := atRest(t, cluster, model.NodeStandby{Node: "a"}).Last.After.Resource("x"); !slices.Equal(x.Nodes, []string{"b"}) {
		t.Errorf("x is on %v", x.Nodes)
	}
}

func TestNumberedHistoriesAreNotDoubled(t *testing.T) {
	cluster := startedModel(t, twoNodes+stateful)
	for i, node := range []string{"a", "b"} {
		for k, record := range stateOf(cluster, node).History {
			if record.ID == "db" {
				stateOf(cluster, node).History[k].ID = "db:" + strconv.Itoa(i)
			}
		}
	}
	run := apply(t, reopen(t, cluster), "shutdown a, then, node-up a, then, move db@a")
	if got := outcome(run); got != "x: a; db: a* b" {
		t.Errorf("got %s", got)
	}
}
