package textdiff

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
)

func TestUnified(t *testing.T) {
	for _, test := range []struct{ before, after, want string }{
		{"a\n", "a\n", ""},
		{"", "a\n", "@@ line 1 @@\n+a\n"},
		{"a\n", "a", "@@ line 1 @@\n-a\n+a\n\\ no newline at the end\n"},
		{
			"1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n", "one\n2\n3\n4\n5\n6\n7\n8\n9\n",
			"@@ line 1 @@\n-1\n+one\n 2\n 3\n 4\n@@ line 7 @@\n 7\n 8\n 9\n-10\n",
		},
	} {
		if got := Unified(test.before, test.after); got != test.want {
			t.Errorf("%q to %q: got\n%swant\n%s", test.before, test.after, got, test.want)
		}
	}
}

func TestLinesHoldBothTexts(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	text := func() (lines []string) {
		for range random.IntN(40) {
			lines = append(lines, strconv.Itoa(random.IntN(6)))
		}
		return lines
	}
	for range 500 {
		before, after := text(), text()
		var gotBefore, gotAfter []string
		for _, line := range Lines(before, after) {
			if line.Mark != Added {
				gotBefore = append(gotBefore, line.Text)
			}
			if line.Mark != Removed {
				gotAfter = append(gotAfter, line.Text)
			}
		}
		if !slices.Equal(before, gotBefore) || !slices.Equal(after, gotAfter) {
			t.Fatalf("%v to %v: got %v to %v", before, after, gotBefore, gotAfter)
		}
	}
}
