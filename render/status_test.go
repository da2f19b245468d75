package render_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/render"
)

// items returns the items of one list of a status, without their bullets.
func items(t *testing.T, snapshot *pengine.Snapshot, title string) []string {
	t.Helper()
	_, list, _ := strings.Cut(text(t, &pengine.Result{Before: snapshot}, render.Options{}), title+":\n")
	list, _, _ = strings.Cut(list, "\n\n")
	list = strings.NewReplacer("    * ", "", "\t(ocf:pacemaker:Dummy):\t", ":").Replace(list)
	return strings.Split(strings.TrimSuffix(list, "\n"), "\n")
}

func TestNodes(t *testing.T) {
	got := items(t, &pengine.Snapshot{Nodes: []pengine.NodeStatus{
		{Name: "a", Kind: pengine.ClusterNode},
		{Name: "b", Kind: pengine.ClusterNode, Online: true, Standby: true, Resources: []string{"db"}},
		{Name: "c", Kind: pengine.RemoteNode, Unclean: true},
		{Name: "d", Kind: pengine.GuestNode, Online: true, Health: pengine.Yellow},
		{Name: "e", Kind: pengine.GuestNode},
		{Name: "f", Kind: pengine.RemoteNode, StandbyOnFail: true},
		{Name: "g", Kind: pengine.ClusterNode, Maintenance: true, Health: pengine.Red},
	}}, "Node List")
	want := []string{
		"Node b: standby (with active resources)", "RemoteNode c: UNCLEAN (offline)", "GuestNode d: online (health is YELLOW)",
		"Node g: OFFLINE (maintenance) (health is RED)", "OFFLINE: [ a ]", "RemoteOFFLINE: [ f ]",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestResources(t *testing.T) {
	promotable := func(r *resource) { r.Promotable = true }
	failed := func(r *resource) { r.Failed = true }
	snapshot := pengine.Snapshot{
		Nodes: []pengine.NodeStatus{node("n1"), node("n2"), node("n10"), {Name: "lost", Unclean: true}},
		Failures: []pengine.Failure{{Node: "n2", Entry: model.HistoryEntry{
			Key: "absent_monitor_0", Operation: model.Monitor, Node: "n2", Code: model.ExitNotInstalled,
		}}},
	}
	for _, test := range []struct {
		resource resource
		want     []string
	}{
		{primitive("a", "lost"), []string{"a: Started lost (UNCLEAN)"}},
		{primitive("absent"), []string{"absent: Stopped (Not installed) "}},
		{with(primitive("a"), func(r *resource) { r.Removed = true }), []string{"No resources"}},
		{with(primitive("a", "n1"), func(r *resource) { r.Internal = true }), []string{"No resources"}},
		{with(primitive("a"), func(r *resource) { r.LockedTo = "n1" }), []string{"a: Stopped n1 (LOCKED)"}},
		{
			with(primitive("a"), func(r *resource) { r.Pending, r.PendingNode = model.Start, "n2" }),
			[]string{"a: Starting n2"},
		},
		{
			with(primitive("a", "n1"), func(r *resource) { r.Removed, r.Failed, r.Blocked, r.Managed = true, true, true, false }),
			[]string{"a: ORPHANED FAILED n1 (blocked)"},
		},
		{
			with(primitive("a", "n2", "n1"), func(r *resource) { r.Description = "twice" }),
			[]string{"a: Started (twice) [ n2 n1 ]"},
		},
		{
			parent(pengine.Clone, "c", primitive("absent:0")),
			[]string{"Clone Set: c [absent]:", "  Stopped: [ n1 n10 ]", "  Stopped (Not installed): [ n2 ]"},
		},
		{
			parent(pengine.Clone, "c", primitive("a:0", "n10"), primitive("a:1", "n2"), primitive("a:2")),
			[]string{"Clone Set: c [a]:", "  Started: [ n2 n10 ]", "  Stopped: [ n1 ]"},
		},
		{
			with(parent(pengine.Clone, "c",
				with(primitive("a:0", "n1"), func(r *resource) { r.Role = model.Promoted }),
				primitive("a:1", "lost"), primitive("a:2", "n2"), with(primitive("a:3", "n10"), failed)), promotable),
			[]string{
				"Clone Set: c [a] (promotable):", "  a: Unpromoted lost (UNCLEAN)", "  a: FAILED n10",
				"  Promoted: [ n1 ]", "  Unpromoted: [ n2 ]",
			},
		},
		{
			parent(pengine.Clone, "c",
				parent(pengine.Group, "g:0", primitive("a:0", "n1"), primitive("b:0", "n1")),
				parent(pengine.Group, "g:1", primitive("a:1", "n2"), primitive("b:1"))),
			[]string{
				"Clone Set: c [g]:", "  Resource Group: g:1:", "    a: Started n2", "    b: Stopped",
				"  Started: [ n1 ]", "  Stopped: [ n10 ]",
			},
		},
		{
			with(parent(pengine.Bundle, "web", primitive("web-podman-0", "n1"), parent(pengine.Clone, "web-clone", primitive("httpd:0"))),
				func(r *resource) {
					r.Bundle = &pengine.BundleStatus{Image: "httpd", Replicas: []pengine.Replica{
						{Address: "192.0.2.1", Container: "web-podman-0", Connection: "web-0", Instance: "httpd:0"},
					}}
				}),
			[]string{"Container bundle: web [httpd]:", "  web-0 (192.0.2.1): Stopped n1"},
		},
	} {
		snapshot.Resources = resources{test.resource}
		if diff := cmp.Diff(test.want, items(t, &snapshot, "Full List of Resources")); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	}
}

// The controller records a timeout of its own with the call ID -1, and old
// releases record no exit reason at all.
func TestFailureThatNoAgentReported(t *testing.T) {
	entry := model.HistoryEntry{Key: "db_start_0", CallID: -1, Status: model.ExecTimedOut, Code: model.ExitError, NoExitReason: true}
	result := &pengine.Result{Before: &pengine.Snapshot{Failures: []pengine.Failure{{Resource: "db", Node: "n1", Entry: entry}}}}
	var out strings.Builder
	opts := render.Options{FailCounts: true}
	if err := errors.Join(render.Text(&out, result, opts), render.XML(&out, result, render.XMLOptions{Options: opts})); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"call=-1, status='Timed out'", `exitreason="none" exitcode="1" call="-1"`} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("no %s in:\n%s", want, &out)
		}
	}
}
