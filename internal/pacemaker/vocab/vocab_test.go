package vocab_test

import (
	"slices"
	"testing"

	"github.com/pacesim/pacesim/internal/pacemaker/vocab"
	"github.com/pacesim/pacesim/model"
)

func TestTablesAreSound(t *testing.T) {
	for _, table := range []vocab.Table{vocab.ClusterOptions, vocab.MetaAttributes, vocab.OperationOptions, vocab.FenceParameters, vocab.NodeAttributes} {
		names := table.Names()
		for i, name := range names {
			if slices.Contains(names[:i], name) {
				t.Errorf("%s is listed twice", name)
			}
			if s := table.Find(name); s.Default != "" && !s.Accepts(s.Default) {
				t.Errorf("%s does not accept its default, %q", name, s.Default)
			}
		}
		if table.Has("") {
			t.Errorf("the table of %s has a setting without a name", names[0])
		}
	}
}

func TestModelSpellsNamesTheSameWay(t *testing.T) {
	for _, attr := range []model.Attr{model.Fencing(true), model.PlacementStrategy(model.BalancedStrategy)} {
		if err := vocab.CheckOption(attr.Name, attr.Value); err != nil {
			t.Error(err)
		}
	}
	for _, attr := range []model.Attr{
		model.Stickiness(1), model.Priority(1), model.TargetRole(model.Stopped), model.MigrationThreshold(1),
		model.AllowMigrate(true), model.CloneMax(1), model.Promotable(true), model.Interleave(true),
	} {
		if !vocab.MetaAttributes.Has(attr.Name) {
			t.Errorf("%s is not among the meta-attributes", attr.Name)
		}
	}
	if got, want := model.PromotionScore("db", 1).Name, vocab.PromotionScore("db"); got != want {
		t.Errorf("model names the score %s, want %s", got, want)
	}
}

func TestCheckOption(t *testing.T) {
	for _, test := range []struct {
		name, value, want string
		isProperty        bool
	}{
		{"last-lrm-refresh", "1700000000", "", true},
		{"fencing-watchdog-timeout", "10s", "", true},
		{"no-quorum-policy", "Freeze", "", true},
		{"fencing-action", "Off", `"Off" is not a value for fencing-action`, true},
		{"stonith-timeout", "soon", `"soon" is not a value for stonith-timeout`, true},
		{"stonith-enabeld", "true", `there is no cluster option "stonith-enabeld" (did you mean "stonith-enabled"?)`, false},
		{"maintenance", "true", `there is no cluster option "maintenance" (did you mean "maintenance-mode"?)`, false},
		{"stickiness", "1", `there is no cluster option "stickiness": resource-stickiness is a meta-attribute of resources`, true},
		{"db_REPL_INFO", "a", `there is no cluster option "db_REPL_INFO"`, true},
	} {
		got := ""
		if err := vocab.CheckOption(test.name, test.value); err != nil {
			got = err.Error()
		}
		if got != test.want {
			t.Errorf("CheckOption(%s, %s) = %q, want %q", test.name, test.value, got, test.want)
		}
		if err := vocab.CheckProperty(test.name); (err == nil) != test.isProperty {
			t.Errorf("CheckProperty(%s) = %v", test.name, err)
		}
	}
}

func TestIsBookkeeping(t *testing.T) {
	for name, want := range map[string]bool{
		"fail-count-db#start_0": true, "last-failure-db#start_0": true, "#feature-set": true, "shutdown": true,
		"#health-cpu": false, "master-db": false, "pingd": false, "terminate": false,
	} {
		if got := vocab.IsBookkeeping(name); got != want {
			t.Errorf("IsBookkeeping(%s) = %t", name, got)
		}
	}
}

func TestMovesAndBans(t *testing.T) {
	for id, want := range map[string][3]bool{
		vocab.MoveID("db"):     {true, true, true},
		vocab.BanID("db", "a"): {false, true, true},
		"cli-standby-db":       {false, false, true},
		"client-prefers-a":     {false, false, false},
	} {
		if got := [3]bool{vocab.IsMove(id), vocab.IsClearable(id), vocab.IsMoveOrBan(id)}; got != want {
			t.Errorf("%s: move, clearable, move or ban = %v, want %v", id, got, want)
		}
	}
}
