package term

import (
	"strings"
	"testing"
)

func TestTableIgnoresColours(t *testing.T) {
	var out strings.Builder
	red := Style{colour: true}.Bad("é")
	if err := Table(&out, " ", [][]string{{red, "x"}, {"long", ""}}); err != nil {
		t.Fatal(err)
	}
	if want := " \x1b[31mé\x1b[0m     x\n long\n"; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}

func TestPipesGetPlainSafeText(t *testing.T) {
	if got := StyleFor(new(strings.Builder)).Bold("a\x1b[2Jb"); strings.Contains(got, "\x1b") {
		t.Errorf("got %q", got)
	}
}
