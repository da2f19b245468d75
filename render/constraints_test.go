package render_test

import (
	"context"
	"io"
	"log"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pacesim/pacesim/load"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/render"
)

func ExampleConstraintsMermaid() {
	dummy := model.OCF("pacemaker", "Dummy")
	engine, err := pengine.New(&model.Cluster{
		Resources: []model.Resource{&model.Primitive{ID: "ip", Agent: dummy}, &model.Primitive{ID: "web", Agent: dummy}},
		Constraints: []model.Constraint{
			&model.Colocation{Resource: "web", With: "ip", Score: model.Infinity},
			&model.Order{First: "ip", Then: "web"},
		},
	}, pengine.WithTrace())
	if err != nil {
		log.Fatal(err)
	}
	result, err := engine.Simulate(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	if err := render.ConstraintsMermaid(os.Stdout, result, render.ConstraintOptions{}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// flowchart LR
	//   r0("ip")
	//   r1("web")
	//   r1 -->|"with<br>after"| r0
}

type constraintWriter func(io.Writer, *pengine.Result, render.ConstraintOptions) error

func drawConstraints(t *testing.T, draw constraintWriter, cluster *model.Cluster, around ...string) string {
	t.Helper()
	engine, err := pengine.New(cluster, pengine.WithTrace())
	if err != nil {
		t.Fatal(err)
	}
	result, err := engine.Simulate(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if err := draw(&out, result, render.ConstraintOptions{Around: around}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func constrainedCluster(t *testing.T) *model.Cluster {
	t.Helper()
	cluster, _, err := load.Reader(strings.NewReader(`node n1
node n2
primitive db Stateful
primitive fs Dummy
primitive ip Dummy
primitive backup Dummy
primitive mail Dummy
primitive alone Dummy
clone db-clone db meta promotable=true
group web fs ip
colocation c1 inf: web db-clone:Promoted
order o1 Mandatory: db-clone:promote web:start
colocation c2 -inf: backup db-clone:Promoted
colocation c3 50: mail ip node-attribute=site
order o2 Optional: fs:stop mail:stop
`), "test")
	if err != nil {
		t.Fatal(err)
	}
	return cluster
}

func TestConstraintsDOT(t *testing.T) {
	const want = `digraph constraints {
  rankdir=LR
  node [shape=box style=rounded fontname=Helvetica fontsize=12]
  edge [fontname=Helvetica fontsize=10]
  r0 [label="backup"]
  r1 [label="mail"]
  r2 [label="alone"]
  r3 [label="web (group)\nfs\nip"]
  r4 [label="db-clone (promotable clone)\ndb"]
  r3 -> r4 [label="with promoted\nafter promote"]
  r0 -> r4 [label="apart from promoted" arrowhead=tee]
  r1 -> r3 [label="same site as ip (50)\nstop after stop of fs (optional)" style=dashed]
}
`
	if diff := cmp.Diff(want, drawConstraints(t, render.ConstraintsDOT, constrainedCluster(t))); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestConstraintsAroundAMember(t *testing.T) {
	const want = `flowchart LR
  r0("mail")
  r1("web (group)<br>fs<br>ip")
  r2("db-clone (promotable clone)<br>db")
  r1 -->|"with promoted<br>after promote"| r2
  r0 -.->|"same site as ip (50)<br>stop after stop of fs (optional)"| r1
`
	if diff := cmp.Diff(want, drawConstraints(t, render.ConstraintsMermaid, constrainedCluster(t), "ip")); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestConstraintNamesStayText(t *testing.T) {
	for _, test := range []struct{ name, dot, mermaid string }{
		{"end", "end", "end"},
		{"my_db-1.é", "my_db-1.é", "my_db-1.é"},
		{"_a_", "_a_", "#95;a#95;"},
		{`a"]\N&lt;`, `a\"]\\N&amp;lt;`, "a#34;#93;#92;N#38;lt#59;"},
		{"<b>`x`#1;%%", "<b>`x`#1;%%", "#60;b#62;#96;x#96;#35;1#59;#37;#37;"},
		{"a\nb", `a\\nb`, "a#92;nb"},
	} {
		cluster := &model.Cluster{Resources: []model.Resource{&model.Primitive{ID: test.name, Agent: model.OCF("pacemaker", "Dummy")}}}
		if got := drawConstraints(t, render.ConstraintsDOT, cluster); !strings.Contains(got, `[label="`+test.dot+`"]`) {
			t.Errorf("%q in DOT:\n%s", test.name, got)
		}
		if got := drawConstraints(t, render.ConstraintsMermaid, cluster); !strings.Contains(got, `("`+test.mermaid+`")`) {
			t.Errorf("%q in Mermaid:\n%s", test.name, got)
		}
	}
}

func TestConstraintsNeedATrace(t *testing.T) {
	if err := render.ConstraintsDOT(io.Discard, &pengine.Result{}, render.ConstraintOptions{}); err == nil {
		t.Error("drew a result that has no trace")
	}
}
