package explain_test

import (
	"fmt"
	"testing"

	"github.com/pacesim/pacesim/crmsh"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/whatif"
)

// BenchmarkRemoteNodes asks about a cluster in which every clone has an instance on each of many nodes.
func BenchmarkRemoteNodes(b *testing.B) {
	for _, count := range []int{50, 500} {
		config := "node n1\nnode n2\nnode n3\nprimitive fence stonith:fence_sbd\n"
		for i := range count {
			config += fmt.Sprintf("primitive c%d ocf:pacemaker:remote op monitor interval=20s\n", i)
		}
		for i := range 3 {
			config += fmt.Sprintf("primitive r%[1]d Dummy\nclone cl%[1]d r%[1]d meta interleave=true\n", i) +
				fmt.Sprintf("location l%[1]d cl%[1]d resource-discovery=exclusive rule 0: #kind eq remote\n", i)
			if i > 0 {
				config += fmt.Sprintf("order o%[1]d Mandatory: cl%[2]d cl%[1]d\ncolocation k%[1]d inf: cl%[1]d cl%[2]d\n", i, i-1)
			}
		}
		cluster, err := crmsh.Parse("remotes.crm", config)
		if err != nil {
			b.Fatal(err)
		}
		for name, node := range map[string]string{"host": "n1", "remote": "c1"} {
			s := settle(b, cluster, model.NodeFail{Node: node})
			b.Run(fmt.Sprint(count, "/", name, "/losses"), func(b *testing.B) {
				for b.Loop() {
					if _, err := s.Losses(b.Context()); err != nil {
						b.Fatal(err)
					}
				}
			})
			b.Run(fmt.Sprint(count, "/", name, "/everything"), func(b *testing.B) {
				for b.Loop() {
					askEverything(b, s)
				}
			})
		}
	}
}

func askEverything(t testing.TB, s *whatif.Settlement) {
	why := follow(t, s)
	why.Overview()
	for r := range s.Before.All() {
		if _, err := why.Resource(r.ID); err != nil {
			t.Fatal(err)
		}
	}
	for _, n := range s.Before.Nodes {
		if _, err := why.Node(n.Name); err != nil {
			t.Fatal(err)
		}
	}
}
