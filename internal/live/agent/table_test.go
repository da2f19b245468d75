package agent

import (
	"cmp"
	"strings"
	"testing"

	"github.com/pacesim/pacesim/internal/pacemaker/agentspec"
	"github.com/pacesim/pacesim/sched"
)

func running(data Data) replica {
	return replica{sight: sight{instance: &sched.Resource{}}, id: "db", data: data, led: true}
}

func TestScores(t *testing.T) {
	// The columns are primary, crashed, sync, behind, cut and former. After a slash comes the
	// score while the instance is failed, if that is another.
	want := map[agentspec.Type]string{
		agentspec.SAPHana:           "150 150 100 -INFINITY -INFINITY -9000/5",
		agentspec.SAPHanaController: "150 150 100 -INFINITY -INFINITY -9000/5",
		agentspec.PgSQL:             "1000 -INFINITY 100 -INFINITY -INFINITY -INFINITY",
		agentspec.PAF:               "1001 1001 1000 -1000 -1000 -1000",
		agentspec.DRBD:              "10000 10000 10000 - - -",
		agentspec.MySQL:             "3601 1/- 1 1 1 1",
		agentspec.Redis:             "1000 1000 1 1 1 1",
		agentspec.AvailabilityGroup: "20 10/-INFINITY 10 -INFINITY -INFINITY -INFINITY",
		agentspec.Galera:            "100 100 100 100 100 100",
		agentspec.Stateful:          "5/- 5/- 5/- 5/- 5/- 5/-",
	}
	for agent, row := range table {
		var cells []string
		for _, data := range []Data{Primary, Crashed, Sync, Behind, Cut, Former} {
			sound, failed := running(data), running(data)
			failed.failed = true
			cell := cmp.Or(row.score(sound), "-")
			if row.score(failed) != row.score(sound) {
				cell += "/" + cmp.Or(row.score(failed), "-")
			}
			cells = append(cells, cell)
		}
		if got := strings.Join(cells, " "); got != want[agent] {
			t.Errorf("%s:\n got %s\nwant %s", agent, got, want[agent])
		}
	}
}

func TestScoresThatDependOnOthers(t *testing.T) {
	third, unled := running(Sync), running(Sync)
	third.ahead, unled.led = 2, false
	for _, test := range []struct{ name, got, want string }{
		{"pgsql's third replica", pgsqlScore(third), never},
		{"PAF's third replica", pafScore(third), "980"},
		{"DRBD without a primary", drbdScore(unled), "1000"},
		{"Stateful once it is promoted", statefulScore(replica{sight: sight{instance: &sched.Resource{}, promoted: true}}), "10"},
		{"Stateful after a failed promotion", statefulScore(replica{sight: sight{failed: true, promoted: true}, score: "5"}), "5"},
		{"Stateful once a failed primary is demoted", statefulScore(replica{sight: sight{failed: true}, score: "10"}), "5"},
	} {
		if test.got != test.want {
			t.Errorf("%s: got %s, want %s", test.name, test.got, test.want)
		}
	}
}

func TestPostgreSQLsAttributes(t *testing.T) {
	potential, unled, stopped := running(Sync), running(Sync), replica{id: "db"}
	potential.ahead, potential.params, unled.led = 1, sched.Settings{{Name: "rep_mode", Value: "sync"}}, false
	for want, r := range map[string]replica{"HS:potential STREAMING|POTENTIAL": potential, "HS:alone": unled, "STOP": stopped} {
		var got []string
		for _, attr := range pgsqlAttributes(r) {
			got = append(got, attr.text)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}

func TestAFormerHANAPrimaryIsDownInItsRoles(t *testing.T) {
	if got := classicHANAAttributes(running(Former)); got[1].text != "SFAIL" || got[2].text != "1:P:master1::worker:" {
		t.Errorf("got %v", got)
	}
}
