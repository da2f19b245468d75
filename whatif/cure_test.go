package whatif_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pacesim/pacesim/load"
	"github.com/pacesim/pacesim/whatif"
)

func curesOf(t *testing.T, live *whatif.Live) (cures *whatif.Cures, commands []string) {
	t.Helper()
	cures, err := live.Cure(t.Context(), whatif.SweepOptions{})
	if err != nil {
		t.Fatal(err)
	}
	for _, fix := range cures.Fixes {
		for _, edit := range fix.Edits {
			commands = append(commands, edit.Pcs...)
		}
	}
	return cures, commands
}

func TestCure(t *testing.T) {
	const fence = "primitive fence stonith:fence_xvm\n"
	for name, test := range map[string]struct {
		config            string
		commands, uncured []string
	}{
		"sound": {config: shop},
		"each fix builds on the last": {
			config: nodes(4, "") + `primitive fence stonith:fence_xvm params pcmk_host_list="n3 n4"
				primitive x Dummy
				primitive y Dummy
				location x1 x 9: n1
				location y2 y 9: n2`,
			commands: []string{"pcs stonith update fence 'pcmk_host_list=n3 n4 n1'", "pcs stonith update fence 'pcmk_host_list=n3 n4 n1 n2'"},
		},
		"room for several": {
			config: "node n1 utilization memory=24\nnode n2 utilization memory=4\nnode n3 attributes standby=on\n" + fence +
				"primitive x Dummy utilization memory=8\nprimitive y Dummy utilization memory=8\nprimitive z Dummy utilization memory=8\n" +
				"property placement-strategy=balanced",
			commands: []string{"pcs node utilization n2 memory=24"},
		},
		"the node that lacks least": {
			config: "node a utilization memory=64\nnode b utilization memory=64\nnode e utilization memory=32\n" + fence +
				"primitive x Dummy utilization memory=64\nprimitive y Dummy utilization memory=64\nproperty placement-strategy=balanced",
			commands: []string{"pcs node utilization e memory=64"},
		},
		"leftover ban": {
			config:   pair + "location cli-ban-x-on-b x -inf: b",
			commands: []string{"pcs constraint delete cli-ban-x-on-b"},
		},
		"rivals stay apart": {config: pair + "primitive y Dummy\ncolocation apart -inf: y x", uncured: []string{"a fails", "b fails"}},
		"what can be saved is": {
			config:   pair + "primitive y Dummy\nlocation cli-ban-x-on-b x -inf: b\nlocation absent y resource-discovery=never -inf: b",
			commands: []string{"pcs constraint delete cli-ban-x-on-b"}, uncured: []string{"a fails"},
		},
		"not at the cost of another": {
			config: "node a utilization memory=16\nnode b utilization memory=8\n" + fence + "property placement-strategy=balanced\n" +
				"primitive x Dummy utilization memory=8 meta priority=9\nprimitive y Dummy utilization memory=8\nlocation cli-ban-x-on-b x -inf: b",
			commands: []string{"pcs constraint delete cli-ban-x-on-b", "pcs node utilization b memory=16"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			cures, commands := curesOf(t, opened(t, test.config))
			if diff := cmp.Diff(test.commands, commands); diff != "" || !slices.Equal(test.uncured, cures.Uncured) {
				t.Errorf("uncured are %v; commands:\n%s", cures.Uncured, diff)
			}
			if cures.Survives() != (len(test.commands)+len(test.uncured) == 0) {
				t.Error("the verdict is not that of the cluster as it is:", cures.Verdict())
			}
		})
	}
}

func TestCureTellsItsPrice(t *testing.T) {
	cures, err := opened(t, pair+"location home x 9: a").Cure(t.Context(), whatif.SweepOptions{Splits: true})
	if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	if err := cures.WriteText(&text); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"pcmk_delay_base=", "fence restarted", "x is then down for 30 s instead of 15 s", "every failure is survived"} {
		if !strings.Contains(text.String(), want) {
			t.Errorf("%q is not in:\n%s", want, &text)
		}
	}
}

// The commands themselves are read back, and the sweep that follows is held against the first.
func TestCuresHelpAndHarmNothing(t *testing.T) {
	var fixes int
	for seed := range seeds(24) {
		d := newDraft(seed, 3+seed%2, seed%2 == 0)
		for range 2 + d.IntN(3) {
			d.add(d.demand())
		}
		live := openedWith(t, d.String(), d.corosync)
		if _, err := live.Sweep(t.Context(), whatif.SweepOptions{}); err != nil {
			continue // nothing runs
		}
		cures, commands := curesOf(t, live)
		if len(commands) == 0 {
			continue
		}
		fixes += len(cures.Fixes)
		script, err := load.Changes(strings.NewReader(strings.Join(commands, "\n")), "fixes.sh")
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		difference, err := live.Rehearse(t.Context(), script, whatif.DiffOptions{})
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		after, err := difference.With.Next.Sweep(t.Context(), whatif.SweepOptions{})
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		var before, now []string
		for _, s := range cures.Scenarios {
			before = append(before, lossesIn(s)...)
		}
		for _, s := range after.Scenarios {
			now = append(now, lossesIn(s)...)
		}
		if len(now) >= len(before) || slices.ContainsFunc(now, func(loss string) bool { return !slices.Contains(before, loss) }) {
			t.Errorf("seed %d: %q turn %q into %q\n%s", seed, commands, before, now, d)
		}
	}
	if fixes == 0 {
		t.Error("no cluster had a fix")
	}
}

func lossesIn(s whatif.Scenario) (losses []string) {
	for _, id := range s.Unmet {
		losses = append(losses, id+" if "+s.Name)
	}
	return losses
}

func TestCureHeedsCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	cures, err := opened(t, shop+pinned).Cure(ctx, whatif.SweepOptions{Progress: func(done, total int) {
		if done == total {
			cancel()
		}
	}})
	if !errors.Is(err, context.Canceled) || !cures.Interrupted || !slices.Equal(cures.Uncured, []string{"n3 fails"}) {
		t.Errorf("got %+v, %v", cures, err)
	}
}

func TestCureAddsAMissingMonitor(t *testing.T) {
	cures, err := opened(t, nodes(2, "")+"primitive fence stonith:fence_xvm\nprimitive x systemd:x").Cure(t.Context(), whatif.SweepOptions{Resources: true})
	if err != nil {
		t.Fatal(err)
	}
	const want = "pcs resource op add x monitor interval=30s timeout=60s"
	if len(cures.Fixes) != 1 || len(cures.Uncured) > 0 || !slices.Equal(cures.Fixes[0].Edits[0].Pcs, []string{want}) {
		t.Errorf("the fixes are %+v, and uncured are %v", cures.Fixes, cures.Uncured)
	}
}
