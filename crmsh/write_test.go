package crmsh

import (
	"path/filepath"
	"strings"
	"testing"
	"unicode"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/pacesim/pacesim/cib"
	"github.com/pacesim/pacesim/internal/read/xmldoc"
	"github.com/pacesim/pacesim/internal/testing/corpustest"
	"github.com/pacesim/pacesim/model"
)

func mustWrite(t *testing.T, c *model.Cluster) (string, []model.Warning) {
	t.Helper()
	var text strings.Builder
	warnings, err := Write(&text, c)
	if err != nil {
		t.Fatal(err)
	}
	return text.String(), warnings
}

func TestWriteGivesTheListingBack(t *testing.T) {
	got, warnings := mustWrite(t, mustParse(t, shop))
	if diff := cmp.Diff(shop, got); diff != "" || len(warnings) > 0 {
		t.Errorf("warnings %v\n%s", warnings, diff)
	}
}

func dummy(id string) *model.Primitive {
	return &model.Primitive{ID: id, Agent: model.OCF("pacemaker", "Dummy")}
}

func TestWriteKeepsTheOrderOfResources(t *testing.T) {
	text, _ := mustWrite(t, &model.Cluster{
		Nodes: []model.Node{{Name: "standby"}},
		Resources: []model.Resource{
			&model.Clone{ID: "c", Of: &model.Group{ID: "g", Members: []model.Primitive{*dummy("meta"), *dummy("a")}}},
			dummy("b"),
		},
	})
	if got, want := outline(mustParse(t, text).Resources...), "c(g(meta a)) b"; got != want {
		t.Errorf("resources are %s, want %s, from:\n%s", got, want, text)
	}
}

func TestWriteKeepsAConstraintOnNothing(t *testing.T) {
	const want = "node n\nprimitive a Dummy\norder o a missing\n"
	if got, warnings := mustWrite(t, mustParse(t, want)); got != want || len(warnings) > 0 {
		t.Errorf("got warnings %v and:\n%s", warnings, got)
	}
}

func TestWriteReportsWhatIsLost(t *testing.T) {
	withAlerts, err := cib.Parse("", `<cib validate-with="pacemaker-4.0" admin_epoch="0" epoch="1" num_updates="0"><configuration>
		<crm_config/><nodes/><resources/><constraints/><alerts><alert id="a" path="/bin/true"/></alerts>
		</configuration><status><node_state id="1" uname="n"/></status></cib>`)
	if err != nil {
		t.Fatal(err)
	}
	_, warnings := mustWrite(t, withAlerts)
	for i, want := range []string{"status", "alerts", "no nodes"} {
		if len(warnings) != 3 || !strings.Contains(warnings[i].Message, want) {
			t.Errorf("warnings %v do not mention %s", warnings, want)
		}
	}
}

func TestAnyTextSurvivesWriting(t *testing.T) {
	text := rapid.StringOfN(rapid.RuneFrom([]rune("ab \t\n\\\"'#$@=:;<>&{}“’–\u00a0\u0085é")), 1, 8, -1).
		Filter(func(s string) bool { return xmldoc.IndexIllegal(s) < 0 })
	rapid.Check(t, func(t *rapid.T) {
		resource := dummy("a")
		resource.Params = model.Set(model.Pair(text.Draw(t, "name"), text.Draw(t, "value")))
		want := &model.Cluster{
			Nodes:       []model.Node{{ID: "1", Name: text.Draw(t, "node")}},
			Resources:   []model.Resource{resource},
			Constraints: []model.Constraint{&model.Location{ID: "l", Pattern: text.Draw(t, "pattern"), Node: "n"}},
		}
		var out strings.Builder
		if warnings, err := Write(&out, want); err != nil || len(warnings) > 0 {
			t.Fatalf("error %v, warnings %v", err, warnings)
		}
		if strings.ContainsFunc(out.String(), func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }) {
			t.Fatalf("control character in %q", out.String())
		}
		got, err := Parse("", out.String())
		if err != nil {
			t.Fatal(err)
		}
		if diff := difference(want, got, meaningOnly()); diff != "" {
			t.Fatalf("%s\nfrom:\n%s", diff, out.String())
		}
	})
}

func TestCorpusSurvivesWriting(t *testing.T) {
	paths := corpustest.Inputs(t)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			want, err := cib.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			text, warnings := mustWrite(t, want)
			if len(want.Nodes) == 0 {
				t.Skip(warnings)
			}
			if diff := difference(want, mustParse(t, text), meaningOnly()); diff != "" {
				t.Error(diff)
			}
		})
	}
}
