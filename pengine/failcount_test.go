package pengine_test

import (
	"testing"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

func TestOldFailCountsHoldOnOldClusters(t *testing.T) {
	for featureSet, want := range map[string]string{"": "n2", "3.0.10": "n2", "3.0.13": "n1", "3.20.0": "n1"} {
		cluster := &model.Cluster{
			FeatureSet: featureSet,
			Options:    model.Set(model.Fencing(false)),
			Nodes:      []model.Node{{Name: "n1"}, {Name: "n2"}},
			Resources:  []model.Resource{&model.Primitive{ID: "web", Agent: model.Systemd("web"), Meta: model.Set(model.MigrationThreshold(3))}},
			Status:     &model.Status{Quorum: true},
		}
		for _, n := range cluster.Nodes {
			cluster.Status.Nodes = append(cluster.Status.Nodes, model.NodeState{
				ID: n.Name, Name: n.Name, Member: "true", Controller: "online", Join: model.JoinMember, Expected: model.JoinMember,
			})
		}
		cluster.Status.Nodes[0].Attributes = model.Set(model.Amount("fail-count-web", 3))
		result, err := pengine.Simulate(cluster)
		if err != nil || len(result.Changes) != 1 || result.Changes[0].To != want {
			t.Errorf("feature set %q: got %v, %v; want a start on %s", featureSet, result.Changes, err, want)
		}
	}
}
