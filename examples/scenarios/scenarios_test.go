// The files here are regression tests for a cluster. "pacesim test" runs them too.
package scenarios_test

import (
	"testing"

	"github.com/pacesim/pacesim/golden"
)

func TestScenarios(t *testing.T) { golden.Scenarios(t, ".") }
