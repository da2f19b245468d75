package xmlid

import "testing"

func TestEachToolsWay(t *testing.T) {
	for _, test := range []struct {
		text                        string
		valid, ascii                bool
		sanitized, dotted, stripped string
	}{
		{"_a-1.b", true, true, "_a-1.b", "_a-1.b", "_a-1.b"},
		{"café", true, false, "café", "café", "caf"},
		{"1a", false, false, "_a", "1a", "1a"},
		{"a:0", false, false, "a:0", "a.0", "a0"},
		{"a#b c", false, false, "a.b.c", "a.b.c", "abc"},
		{"", false, false, "", "", ""},
	} {
		if Valid(test.text) != test.valid || ValidASCII(test.text) != test.ascii {
			t.Errorf("%q: valid is %v, and for pcs %v", test.text, Valid(test.text), ValidASCII(test.text))
		}
		got := [3]string{Sanitize(test.text), Dotted(test.text), Stripped(test.text)}
		if want := [3]string{test.sanitized, test.dotted, test.stripped}; got != want {
			t.Errorf("%q: got %q, want %q", test.text, got, want)
		}
	}
}
