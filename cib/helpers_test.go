package cib_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pacesim/pacesim/cib"
	"github.com/pacesim/pacesim/model"
)

// sections are the contents of the sections of a document. Rest follows the
// constraints.
type sections struct{ schema, options, nodes, resources, constraints, rest, status string }

func (s sections) String() string {
	if s.schema == "" {
		s.schema = "pacemaker-4.0"
	}
	return `<cib validate-with="` + s.schema + `" admin_epoch="0" epoch="1" num_updates="0"><configuration>` +
		"\n<crm_config>" + s.options + "</crm_config>" +
		"\n<nodes>" + s.nodes + "</nodes>" +
		"\n<resources>" + s.resources + "</resources>" +
		"\n<constraints>" + s.constraints + "</constraints>" +
		"\n" + s.rest + "</configuration>" +
		"\n<status>" + s.status + "</status></cib>"
}

func dummy(id, content string) string {
	return `<primitive id="` + id + `" class="ocf" provider="pacemaker" type="Dummy">` + content + "</primitive>"
}

// set writes a name/value set from pairs of the form "name=value".
func set(kind, id string, pairs ...string) string {
	text := "<" + kind + ` id="` + id + `">`
	for i, pair := range pairs {
		name, value, _ := strings.Cut(pair, "=")
		text += `<nvpair id="` + id + "-" + string(rune('a'+i)) + `" name="` + name + `" value="` + value + `"/>`
	}
	return text + "</" + kind + ">"
}

// flatten writes sets as "a=1 b=2 | c=3".
func flatten(sets model.Sets) string {
	var parts []string
	for i, set := range sets {
		if i > 0 {
			parts = append(parts, "|")
		}
		for _, pair := range set.Attrs {
			parts = append(parts, pair.Name+"="+pair.Value)
		}
	}
	return strings.Join(parts, " ")
}

func parse(t testing.TB, text string, opts ...cib.Option) *model.Cluster {
	t.Helper()
	cluster, err := cib.Parse("test.xml", text, opts...)
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return cluster
}

func write(t testing.TB, cluster *model.Cluster) string {
	t.Helper()
	var out strings.Builder
	if err := cib.Write(&out, cluster); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func checkEqual[T any](t testing.TB, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("-want +got:\n%s", cmp.Diff(want, got))
	}
}

func checkSameCluster(t testing.TB, got, want *model.Cluster) {
	t.Helper()
	a, b := *got, *want
	a.Source, b.Source = nil, nil
	checkEqual(t, a, b)
}

func checkRoundTrip(t testing.TB, cluster *model.Cluster, opts ...cib.Option) {
	t.Helper()
	checkSameCluster(t, parse(t, write(t, cluster), opts...), cluster)
}

func checkWarning(t testing.TB, cluster *model.Cluster, part string) {
	t.Helper()
	for _, warning := range cluster.Source.Warnings() {
		if strings.Contains(warning.String(), part) {
			return
		}
	}
	t.Errorf("no warning has %q: %v", part, cluster.Source.Warnings())
}

func checkContains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("missing %s in\n%s", part, text)
		}
	}
}
