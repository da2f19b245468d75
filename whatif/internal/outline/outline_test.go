package outline

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pacesim/pacesim/cib"
	"github.com/pacesim/pacesim/crmsh"
	"github.com/pacesim/pacesim/load"
	"github.com/pacesim/pacesim/model"
)

func parse(t *testing.T, text string) *model.Cluster {
	t.Helper()
	cluster, err := crmsh.Parse("test", "node n0\n"+strings.ReplaceAll(text, "; ", "\n"))
	if err != nil {
		t.Fatal(err)
	}
	return cluster
}

// differences gives a line for each setting that differs. A secret has a "!".
func differences(before, after *model.Cluster) (lines []string) {
	for _, elements := range Compare(Of(before), Of(after)) {
		e := elements.New
		if e == nil {
			e = elements.Old
		}
		for _, p := range Settings(elements) {
			for i, s := range []*Setting{p.Old, p.New} {
				if s != nil {
					secret := map[bool]string{true: "!"}[s.Secret]
					lines = append(lines, e.Kind+" "+e.ID+" "+"-+"[i:i+1]+s.Name+"="+s.Value+secret)
				}
			}
		}
	}
	return lines
}

func TestCompare(t *testing.T) {
	const two = "primitive a Dummy; primitive b Dummy; "
	for _, test := range []struct {
		before, after string
		want          []string
	}{
		{"primitive a Dummy params x=1 y=2 op monitor interval=60s", "primitive a Dummy op monitor interval=1min params y=2 x=1", nil},
		{two + "colocation one inf: a b", two + "colocation other inf: a b", nil},
		{two + "colocation c inf: a b", two + "colocation c 5: a b", []string{"colocation c -score=INFINITY", "colocation c +score=5"}},
		{"primitive a Dummy params x=1", "primitive a Dummy params x=2 meta priority=1", []string{
			"primitive a +meta.priority=1", "primitive a -params.x=1!", "primitive a +params.x=2!",
		}},
		{"primitive a Dummy op monitor interval=5s", "primitive a Dummy op monitor interval=5s timeout=9s OCF_CHECK_LEVEL=10", []string{
			"primitive a +op monitor 5s.params.OCF_CHECK_LEVEL=10!", "primitive a +op monitor 5s.timeout=9s",
		}},
		{two + "group g a b", two + "group g b a", []string{"group g -members=a b", "group g +members=b a"}},
		{"primitive a Dummy", "primitive a Dummy; clone c a", []string{"clone c +of=a"}},
		{"node n1", "node n1 attributes standby=on db_password=x", []string{
			"node n1 +attributes.db_password=x!", "node n1 +attributes.standby=on",
		}},
		{two, two + "location l a rule 50: rack eq 1 and defined ssd", []string{
			"location l +resource=a", "location l +rule=score=50: rack eq 1 and defined ssd",
		}},
		{two + "property maintenance-mode=true", two, []string{"options  -maintenance-mode=true"}},
	} {
		if diff := cmp.Diff(test.want, differences(parse(t, test.before), parse(t, test.after))); diff != "" {
			t.Errorf("%s\nto %s:\n%s", test.before, test.after, diff)
		}
	}
}

// The sample has every field of the model.
func TestCorosyncCountsWhereItIsNotAsTheToolsSetItUp(t *testing.T) {
	pair := []model.CorosyncNode{{Name: "a", ID: 1}, {Name: "b", ID: 2}}
	for want, settings := range map[string]model.Corosync{
		"":                          {Nodes: pair, TwoNode: new(true), AutoTieBreaker: new(false)},
		"corosync  +two-node=false": {Nodes: pair, TwoNode: new(false)},
		"corosync  +device=":        {Nodes: pair, TwoNode: new(false), Device: &model.QuorumDevice{}},
		"corosync  +votes of a=2":   {Nodes: []model.CorosyncNode{{Name: "a", Votes: new(2)}}},
	} {
		if got := strings.Join(differences(&model.Cluster{}, &model.Cluster{Corosync: &settings}), "; "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestEveryKindOfElement(t *testing.T) {
	sample, _, err := load.File("../../../model/testdata/version1.json")
	if err != nil {
		t.Fatal(err)
	}
	if lines := differences(sample, sample); len(lines) > 0 {
		t.Errorf("the sample differs from itself: %v", lines)
	}
	for _, line := range differences(&model.Cluster{}, sample) {
		if strings.Contains(line, "0xc") || strings.Contains(strings.ReplaceAll(line, "param{", ""), "{") {
			t.Errorf("a Go value shows in %s", line)
		}
		if (strings.Contains(line, "params.") || strings.Contains(line, ".options=")) && !strings.HasSuffix(line, "!") {
			t.Errorf("%s is not secret", line)
		}
	}
}

func TestTheFormatMakesNoDifference(t *testing.T) {
	cluster := parse(t, "node n1; primitive a Dummy params x=1 op monitor interval=5s; ms m a; location l m rule role=Master 5: #uname eq n1")
	var xml strings.Builder
	if err := cib.Write(&xml, cluster); err != nil {
		t.Fatal(err)
	}
	saved, err := cib.Parse("saved", xml.String())
	if err != nil {
		t.Fatal(err)
	}
	if Of(cluster).Fingerprint() != Of(saved).Fingerprint() {
		t.Errorf("they differ: %v", differences(cluster, saved))
	}
}

func TestASetIsSequentialByDefault(t *testing.T) {
	ordered := func(sequential model.Bool) *model.Cluster {
		return &model.Cluster{Constraints: []model.Constraint{&model.Order{Sets: []model.ResourceSet{{Sequential: sequential}}}}}
	}
	if len(differences(ordered(""), ordered(model.True))) > 0 || len(differences(ordered(""), ordered(model.False))) == 0 {
		t.Error("only sequential=false should differ from the default")
	}
}

func TestReordered(t *testing.T) {
	got := Reordered(&Outline{Order: strings.Fields("a b gone c d")}, &Outline{Order: strings.Fields("d a new b c")})
	if !slices.Equal(got, []string{"d"}) {
		t.Errorf("got %v, want d", got)
	}
}
