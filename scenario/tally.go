package scenario

import "fmt"

// Tally counts results by their status.
type Tally struct {
	Passed int `json:"passed"`
	Failed int `json:"failed"`
	Broken int `json:"broken"`
}

// Count tallies results. One that is nil is broken.
func Count(results []*Result) (t Tally) {
	for _, result := range results {
		switch {
		case result != nil && result.Status == Passed:
			t.Passed++
		case result != nil && result.Status == Failed:
			t.Failed++
		default:
			t.Broken++
		}
	}
	return t
}

// String returns text such as "3 passed, 1 failed".
func (t Tally) String() string {
	text := fmt.Sprintf("%d passed, %d failed", t.Passed, t.Failed)
	if t.Broken > 0 {
		text += fmt.Sprintf(", %d could not be run", t.Broken)
	}
	return text
}
