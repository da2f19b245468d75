package suggest

import "testing"

func TestHint(t *testing.T) {
	names := []string{"memory", "cpu", "utl_ram", "node1", "node12"}
	for word, want := range map[string]string{
		"memroy":  ` (did you mean "memory"?)`,
		"utl_rma": ` (did you mean "utl_ram"?)`,
		"cup":     ` (did you mean "cpu"?)`,
		"CPU":     ` (did you mean "cpu"?)`,
		"nod12":   ` (did you mean "node12"?)`,
		"disk":    "",
		"":        "",
	} {
		if got := Hint(word, names); got != want {
			t.Errorf("Hint(%q) = %q, want %q", word, got, want)
		}
	}
}
