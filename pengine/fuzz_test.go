package pengine_test

import (
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/pacesim/pacesim/cib"
	"github.com/pacesim/pacesim/load"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/render"
)

// FuzzSimulate checks that no cluster that a reader accepts makes the engine
// panic or hang. Since few changes to bytes leave a cluster readable, the text
// is also scrambled by a seed.
func FuzzSimulate(f *testing.F) {
	for _, path := range []string{"../examples/clusters/web.crm", "../examples/clusters/database.crm", "../cib/testdata/everything.xml"} {
		text, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(text), uint64(0))
	}
	for seed, c := range randomCases()[:100] {
		var text strings.Builder
		if err := cib.Write(&text, c.Cluster); err != nil {
			f.Fatal(err)
		}
		f.Add(text.String(), uint64(seed))
	}
	f.Fuzz(func(t *testing.T, text string, seed uint64) {
		cluster, _, err := load.Reader(strings.NewReader(scramble(text, seed)), "fuzz", load.Lenient())
		if err == nil {
			exercise(t, cluster)
		}
	})
}

var attribute = regexp.MustCompile(`([\w-]+)="([^"]*)"`)

// scramble gives some XML attributes the values of others, or odd ones.
func scramble(text string, seed uint64) string {
	if seed == 0 {
		return text
	}
	random, all := rand.New(rand.NewPCG(seed, 0)), attribute.FindAllStringSubmatch(text, -1)
	odd := []string{"", "0", "-1", "2", "INFINITY", "true", "#uname", "container", "remote-node", "promotable", "notify", "remote", "stonith"}
	return attribute.ReplaceAllStringFunc(text, func(old string) string {
		name, _, _ := strings.Cut(old, "=")
		switch random.IntN(200) {
		case 0:
			return name + `="` + odd[random.IntN(len(odd))] + `"`
		case 1:
			return name + `="` + all[random.IntN(len(all))][2] + `"`
		case 2, 3, 4, 5:
			for _, i := range random.Perm(len(all)) {
				if all[i][1] == name {
					return all[i][0]
				}
			}
		}
		return old
	})
}

// exercise runs two transitions, and asks for all that they have to tell.
func exercise(t *testing.T, cluster *model.Cluster) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	var events []model.Event
	for range 2 {
		engine, err := pengine.New(cluster, everyOption()...)
		if err != nil {
			return
		}
		result, err := engine.Simulate(ctx, events...)
		if errors.Is(err, context.DeadlineExceeded) {
			t.Fatal("the simulation hangs")
		} else if err != nil {
			return
		}
		everything(t, result)
		text(t, result)
		if err := render.XML(io.Discard, result, render.XMLOptions{Options: render.Options{Attributes: true, FailCounts: true, Scores: true}}); err != nil {
			t.Fatal(err)
		}
		for r := range result.Before.All() {
			result.Trace.Resource(r.ID)
		}
		cluster = result.Cluster
		if len(cluster.Nodes) > 0 {
			events = []model.Event{model.NodeFail{Node: cluster.Nodes[0].Name}}
		}
	}
}
