package golden_test

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pacesim/pacesim/golden"
	"github.com/pacesim/pacesim/model"
)

var update = flag.Bool("update", false, "write the golden files")

// spy keeps the failures of a test to itself.
type spy struct {
	testing.TB
	failures string
}

func (s *spy) Error(args ...any)                 { s.failures += fmt.Sprintln(args...) }
func (s *spy) Errorf(format string, args ...any) { s.Error(fmt.Sprintf(format, args...)) }

// wantFailure runs a check that must fail with a text or, if that is empty, pass.
func wantFailure(t *testing.T, want string, check func(testing.TB)) {
	t.Helper()
	s := &spy{TB: t}
	check(s)
	if !strings.Contains(s.failures, want) || want == "" && s.failures != "" {
		t.Errorf("got the failures %q, want %q", s.failures, want)
	}
}

// comparing turns updates off, however the tests were run.
func comparing(t *testing.T) {
	t.Setenv("PACESIM_UPDATE", "")
	was := *update
	*update = false
	t.Cleanup(func() { *update = was })
}

func stored(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "want")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestText(t *testing.T) {
	comparing(t)
	for _, test := range []struct{ file, got, failure string }{
		{"a\nb\n", "a\nb\n", ""},
		{"\ufeffa\r\nb\r\n", "a\nb\n", ""},
		{"\xff\xfea\x00\r\x00\n\x00", "a\n", ""},
		{"a\r\n", "a\r\n", ""},
		{"a\nb\n", "a\nc\n", " a\n-b\n+c\n"},
		{"a\xfe\n", "a\xfd\n", "differs"},
		{"", "a\n", "+a"},
	} {
		wantFailure(t, test.failure, func(tb testing.TB) { golden.Text(tb, stored(t, test.file), test.got) })
	}
	wantFailure(t, "does not exist", func(tb testing.TB) { golden.Text(tb, filepath.Join(t.TempDir(), "none"), "") })
}

func TestValue(t *testing.T) {
	comparing(t)
	got := struct {
		Name  string `json:"name"`
		Count int64  `json:"count"`
	}{"db", 1<<53 + 1}
	for file, failure := range map[string]string{
		`{"count":9007199254740993, "name":"db"}`:             "",
		`{"count":9007199254740992, "name":"db"}`:             "9007199254740992",
		`{"count":9007199254740993, "name":"db", "extra": 1}`: "extra",
		`{"count":9007199254740993, "name":"db"} and more`:    "invalidJSON",
	} {
		wantFailure(t, failure, func(tb testing.TB) { golden.Value(tb, stored(t, file), got) })
	}
	wantFailure(t, "unsupported type", func(tb testing.TB) { golden.Value(tb, stored(t, "{}"), func() {}) })
}

func TestUpdate(t *testing.T) {
	for name, turnOn := range map[string]func(*testing.T){
		"variable": func(t *testing.T) { t.Setenv("PACESIM_UPDATE", "1") },
		"flag":     func(*testing.T) { *update = true },
	} {
		t.Run(name, func(t *testing.T) {
			comparing(t)
			turnOn(t)
			path := filepath.Join(t.TempDir(), "new", "folder", "want.json")
			golden.Text(t, path, "stale")
			golden.Value(t, path, []string{"a -> b"})
			if got, err := os.ReadFile(path); err != nil || string(got) != "[\n  \"a -> b\"\n]\n" {
				t.Errorf("the file holds %q (%v)", got, err)
			}
		})
	}
}

func TestPlan(t *testing.T) {
	comparing(t)
	cluster := &model.Cluster{
		Options:   model.Set(model.Fencing(false)),
		Nodes:     []model.Node{{Name: "n1"}, {Name: "n2"}},
		Resources: []model.Resource{&model.Primitive{ID: "web", Agent: model.Systemd("nginx")}},
	}
	path := stored(t, "pacesim plan 1\nbefore\n web: n1\nstep 1\n transition\n  move web: n1 -> n2\n after\n  web: n2\n")
	for failure, event := range map[string]model.Event{
		"":                      model.NodeStandby{Node: "n1"},
		"+    stop web: n1":     model.ResourceDisable{Resource: "web"},
		`there is no node "n3"`: model.NodeStandby{Node: "n3"},
	} {
		wantFailure(t, failure, func(tb testing.TB) { golden.Plan(tb, path, cluster, event) })
	}
}

// A subtest cannot be spied on, so the failure happens in a process of its own.
func TestScenariosFailTheTest(t *testing.T) {
	if path := os.Getenv("FAILING_SCENARIO"); path != "" {
		golden.Scenarios(t, path)
		return
	}
	cluster, err := filepath.Abs("../examples/clusters/web.crm")
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), "FAILING_SCENARIO="+stored(t, fmt.Sprintf("cluster: %q\nsteps: {expect: {stopped: web}}", cluster)))
	if output, err := cmd.CombinedOutput(); err == nil || !strings.Contains(string(output), "address is on node1") {
		t.Errorf("got %v:\n%s", err, output)
	}
}
