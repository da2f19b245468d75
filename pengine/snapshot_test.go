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
