package cib_test

import (
	"fmt"
	"io"
	"testing"

	"github.com/pacesim/pacesim/cib"
	"github.com/pacesim/pacesim/model"
)

// probed returns a cluster in which every resource has been probed on every node.
func probed(nodes, resources int) *model.Cluster {
	c := &model.Cluster{Status: &model.Status{Quorum: true}}
	agent := model.OCF("pacemaker", "Dummy")
	for i := range resources {
		c.Resources = append(c.Resources, &model.Primitive{
			ID: fmt.Sprint("service", i), Agent: agent, Meta: model.Set(model.Stickiness(100)),
			Operations: []model.Operation{{Name: model.Monitor, Interval: "10s"}},
		})
	}
	for n := range nodes {
		name := fmt.Sprint("node", n)
		state := model.NodeState{ID: name, Name: name, Member: "true", Controller: "online", Join: model.JoinMember}
		for i, resource := range c.Resources {
			id, key := resource.ResourceID(), fmt.Sprint(i, ":1:7:00000000-0000-0000-0000-000000000000")
			state.History = append(state.History, model.ResourceHistory{ID: id, Agent: agent, Entries: []model.HistoryEntry{{
				ID: id + "_last_0", Key: id + "_monitor_0", Operation: model.Monitor, Node: name, CallID: int32(i + 1),
				Code: model.ExitNotRunning, Time: 1700000000, ExecTime: 10, FeatureSet: "3.20.0",
				TransitionKey: key, TransitionMagic: "0:7;" + key, Digest: "f2317cad3d54cec5d7d7aa7d0bf35cf8",
			}}})
		}
		c.Nodes, c.Status.Nodes = append(c.Nodes, model.Node{Name: name}), append(c.Status.Nodes, state)
	}
	return c
}

func benchmarkSizes(b *testing.B, run func(b *testing.B, text string)) {
	for _, size := range []struct{ nodes, resources int }{{3, 20}, {32, 1000}} {
		b.Run(fmt.Sprintf("nodes=%d/resources=%d", size.nodes, size.resources), func(b *testing.B) {
			text := write(b, probed(size.nodes, size.resources))
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			run(b, text)
		})
	}
}

func BenchmarkParse(b *testing.B) {
	benchmarkSizes(b, func(b *testing.B, text string) {
		for b.Loop() {
			parse(b, text)
		}
	})
}

func BenchmarkWrite(b *testing.B) {
	benchmarkSizes(b, func(b *testing.B, text string) {
		cluster := parse(b, text)
		for b.Loop() {
			if err := cib.Write(io.Discard, cluster); err != nil {
				b.Fatal(err)
			}
		}
	})
}
