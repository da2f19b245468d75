package live_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/pacesim/pacesim/internal/live"
	"github.com/pacesim/pacesim/internal/text/flagtext"
	"github.com/pacesim/pacesim/load"
	"github.com/pacesim/pacesim/model"
)

// read reads a configuration. A line that begins with "corosync" holds, between commas,
// the settings of a quorum section.
func read(t *testing.T, config string) *model.Cluster {
	t.Helper()
	var (
		lines []string
		conf  string
	)
	for line := range strings.Lines(config + "\n") {
		if settings, found := strings.CutPrefix(line, "corosync"); found {
			conf = "quorum {\nprovider: corosync_votequorum\n" + strings.ReplaceAll(settings, ",", "\n") + "}\n"
		} else {
			lines = append(lines, line)
		}
	}
	cluster, _, err := load.Reader(strings.NewReader(strings.Join(lines, "")), "test")
	if err == nil && conf != "" {
		conf += "nodelist {\n"
		for _, n := range cluster.Nodes {
			conf += "node {\nname: " + n.Name + "\n}\n"
		}
		cluster, err = load.WithCorosync(cluster, strings.NewReader(conf+"}\n"), "corosync.conf")
	}
	if err != nil {
		t.Fatal(err)
	}
	return cluster
}

func open(t *testing.T, config string, options live.Options) *live.Cluster {
	t.Helper()
	c, err := live.Open(t.Context(), read(t, config), options)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func reopen(t *testing.T, saved *model.Cluster) *live.Cluster {
	t.Helper()
	c, err := live.Open(t.Context(), saved, live.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// eventsIn reads events as the command line has them, without dashes and between commas and spaces.
func eventsIn(t *testing.T, line string) (events []model.Event) {
	t.Helper()
	for typed := range strings.SplitSeq(line, ", ") {
		if typed == "" {
			continue
		}
		name, text, _ := strings.Cut(typed, " ")
		kind, found := model.EventKindNamed(name)
		event, err := flagtext.Parse(kind, text)
		if !found || err != nil {
			t.Fatalf("%q is no event: %v", typed, err)
		}
		events = append(events, event)
	}
	return events
}

func apply(t *testing.T, c *live.Cluster, events string) *live.Run {
	t.Helper()
	run, err := c.Apply(t.Context(), eventsIn(t, events)...)
	if err != nil {
		t.Fatalf("%s: %v", events, err)
	}
	return run
}

// outcome sums a run up: where each service is, who was fenced, and what else is amiss.
func outcome(run *live.Run) string {
	var parts []string
	for _, s := range run.Next.Services().Services {
		if !s.FenceDevice {
			parts = append(parts, s.ID+": "+strings.NewReplacer(" (promoted)", "*", " (in doubt)", "?", ",", "", "stopped", "-").Replace(s.String()))
		}
	}
	if len(run.Fenced) > 0 {
		parts = append(parts, "fenced "+strings.Join(slices.Sorted(slices.Values(run.Fenced)), " "))
	}
	for _, h := range run.Hazards {
		parts = append(parts, string(h.Kind))
	}
	if run.Unrest != nil {
		parts = append(parts, string(run.Unrest.Kind))
	}
	return strings.Join(parts, "; ")
}

// script is a cluster with what befalls it. Each step is "EVENTS => OUTCOME".
type script struct {
	config  string
	options live.Options
	steps   []string
}

func steps(lines ...string) []string { return lines }

// playAll plays each script twice: once as it is, and once saving and opening the cluster
// between steps, which must make no difference.
func playAll(t *testing.T, scripts map[string]script) {
	t.Helper()
	for name, s := range scripts {
		t.Run(name, func(t *testing.T) {
			c := open(t, s.config, s.options)
			saved := c.Saved()
			for _, step := range s.steps {
				events, want, _ := strings.Cut(step, "=> ")
				events = strings.TrimSpace(events)
				run := apply(t, c, events)
				if got := outcome(run); got != want {
					t.Fatalf("after %q:\n got %s\nwant %s", events, got, want)
				}

				options := s.options
				options.Primaries, options.Scores = nil, nil
				reopened, err := live.Open(t.Context(), saved, options)
				if err != nil {
					t.Fatal(err)
				}
				again := apply(t, reopened, events)
				if got := outcome(again); got != want {
					t.Fatalf("after saving, and %q:\n got %s\nwant %s", events, got, want)
				}
				c, saved = run.Next, again.Next.Saved()
			}
		})
	}
}

// These make up configurations. In each, x would rather be on a, and then on b.
const (
	pair    = "node 1: a\nnode 2: b\n"
	trio    = pair + "node 3: c\n"
	quartet = trio + "node 4: d\n"
	device  = "primitive fence stonith:fence_xvm\n"
	service = "primitive x Dummy op monitor interval=10s\nlocation x-a x 20: a\nlocation x-b x 10: b\nrsc_defaults resource-stickiness=100\n"
)
