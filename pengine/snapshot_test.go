package pengine_test

import (
	"testing"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

func TestABundleHasTheRoleOfWhatItRuns(t *testing.T) {
	cluster := twoNodes()
	cluster.Resources = append(cluster.Resources, &model.Bundle{ID: "app", Container: model.Container{Runtime: model.Podman, Image: "app"}})
	result, err := pengine.Simulate(cluster)
	if err != nil {
		t.Fatal(err)
	}
	if role := result.After.Resource("app").Role; role != model.Started {
		t.Errorf("the running bundle is %s", role)
	}
}

func TestTypedSettingsTakeEffect(t *testing.T) {
	db, cluster := dummy("db"), twoNodes()
	db.Meta = model.Set(model.Priority(7), model.Stickiness(100), model.MigrationThreshold(3))
	cluster.Resources, cluster.Constraints = []model.Resource{db}, nil
	result, err := pengine.Simulate(cluster)
	if err != nil {
		t.Fatal(err)
	}
	if got := result.After.Resource("db"); got.Priority != 7 || got.Stickiness != 100 || got.MigrationThreshold != 3 {
		t.Errorf("got %+v", got)
	}
}
