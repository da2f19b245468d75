package model_test

import (
	"errors"
	"testing"

	"github.com/pacesim/pacesim/model"
)

func TestAnUnknownNameSuggestsOnlyACloseOne(t *testing.T) {
	for name, want := range map[string]string{
		"ndoe1":   `there is no node "ndoe1" (did you mean "node1"?)`,
		"gateway": `there is no node "gateway"`,
	} {
		err := model.UnknownName(model.NodeName, name, []string{"node1", "node2"})
		if err.Error() != want || !errors.Is(err, model.ErrUnknownName) {
			t.Errorf("got %q, want %q with the sentinel", err, want)
		}
	}
}
