package cib_test

import (
	"errors"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/pacesim/pacesim/cib"
	"github.com/pacesim/pacesim/internal/read/xmldoc"
)

func samples(t testing.TB) []string {
	t.Helper()
	text, err := os.ReadFile(everything)
	if err != nil {
		t.Fatal(err)
	}
	oldest := sections{
		schema: "pacemaker-1.2", options: options("default-action-timeout=9"),
		resources: dummy("a", `<operations><op id="o" name="start" interval="0" requires="nothing"><instance_attributes id-ref="p"/></op></operations>`+
			set("instance_attributes", "p", "timeout=1")),
	}
	return []string{string(text), retired.String(), oldest.String()}
}

// checkAnyInput expects an error of a known kind, or a cluster that can be saved.
func checkAnyInput(t *testing.T, text string, opts ...cib.Option) {
	t.Helper()
	c, err := cib.Parse("", text, opts...)
	if err != nil {
		if !errors.Is(err, cib.ErrMalformed) && !errors.Is(err, cib.ErrInvalid) {
			t.Fatalf("error of no kind: %v", err)
		}
		return
	}
	checkRoundTrip(t, c, opts...)
	c.Source = nil
	var out strings.Builder
	if err := cib.Write(&out, c); err == nil {
		parse(t, out.String())
	} else if !errors.Is(err, cib.ErrInvalid) {
		t.Fatal(err)
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range samples(f) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		checkAnyInput(t, text)
		checkAnyInput(t, text, cib.Lenient())
	})
}

// TestMutations damages the structure of documents but keeps them well formed,
// which the fuzzer's changes to bytes seldom do.
func TestMutations(t *testing.T) {
	texts := samples(t)
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		scanner := xmldoc.NewScanner(texts[random.IntN(len(texts))])
		root := scanner.Element(scanner.Next())
		for range 1 + random.IntN(4) {
			mutate(root, random)
		}
		var written strings.Builder
		if err := xmldoc.Write(&written, root, nil); err != nil {
			t.Fatal(err)
		}
		text := written.String()
		checkAnyInput(t, text)
		checkAnyInput(t, text, cib.Lenient())
		if t.Failed() {
			t.Fatalf("seed %d:\n%s", seed, text)
		}
	}
}

func mutate(root *xmldoc.Element, random *rand.Rand) {
	var all []*xmldoc.Element
	root.Walk(func(e *xmldoc.Element) {
		if e.IsMarkup() {
			all = append(all, e)
		}
	})
	e, other := all[random.IntN(len(all))], all[random.IntN(len(all))]
	attr := "id"
	if len(e.Attrs) > 0 {
		attr = e.Attrs[random.IntN(len(e.Attrs))].Name
	}
	switch random.IntN(7) {
	case 0:
		e.Unset(attr)
	case 1:
		e.Set(attr, other.ID())
	case 2:
		e.Children = nil
	case 3:
		e.Add(other.Clone())
	case 4:
		e.Add(xmldoc.New(other.Name, "id-ref", other.ID()))
	case 5:
		e.Name = other.Name
	case 6:
		e.Add(e.Clone().Children...)
	}
}
