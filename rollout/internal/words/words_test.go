package words

import (
	"errors"
	"slices"
	"testing"
)

func TestSplit(t *testing.T) {
	for line, want := range map[string][]string{
		"  a\tb=1 ":             {"a", "b=1"},
		`a="x y" b='it "is"'`:   {"a=x y", `b=it "is"`},
		`a="x \" y" b='\'`:      {`a=x " y`, `b=\`},
		"a#b # it's a comment":  {"a#b"},
		"name={{ a | b('c') }}": {"name={{ a | b('c') }}"},
	} {
		if got, err := Split(line); err != nil || !slices.Equal(got, want) {
			t.Errorf("Split(%q) = %q, %v; want %q", line, got, err, want)
		}
	}
	if _, err := Split(`a="x`); !errors.Is(err, ErrOpenQuote) {
		t.Errorf("an open quote gave %v", err)
	}
}

func FuzzSplit(f *testing.F) {
	f.Add(`a b="c d" e={{ f }} # g`)
	f.Fuzz(func(t *testing.T, line string) {
		if words, _ := Split(line); slices.Contains(words, "") {
			t.Errorf("Split(%q) has an empty word", line)
		}
	})
}
