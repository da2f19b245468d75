package mergesort

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSortIsStable(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	byTens := func(a, b int) int { return cmp.Compare(a/10, b/10) }
	for size := range 50 {
		got := random.Perm(size)
		want := slices.Clone(got)
		slices.SortStableFunc(want, byTens)
		Sort(got, byTens)
		if !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

// beats puts paper before rock, rock before scissors, and scissors before paper.
func beats(a, b byte) int {
	switch string([]byte{a, b}) {
	case "pr", "rs", "sp":
		return -1
	case "rp", "sr", "ps":
		return 1
	}
	return 0
}

// Without a true order, the result shows where the list is split: the left half
// is the smaller.
func TestComparisonInACircle(t *testing.T) {
	for items, want := range map[string]string{"rps": "rsp", "psr": "prs", "srp": "spr", "rpsr": "prrs"} {
		got := []byte(items)
		first := First(got, beats)
		Sort(got, beats)
		if string(got) != want || first != want[0] {
			t.Errorf("%s: sorted %s with first %c, want %s", items, got, first, want)
		}
	}
}
