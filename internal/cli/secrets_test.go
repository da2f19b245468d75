package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// leak finds a marker, and tells by its end where it was planted.
var leak = regexp.MustCompile(`.{0,100}(?i:S3cr3t)\w*`)

// inFolderOfSecrets changes to a copy of testdata/secrets, in which every place that
// can hold a password has a marker. It adds the cluster with all of them changed, and
// inputs for a history in which that happens.
func inFolderOfSecrets(t *testing.T) {
	t.Helper()
	folder := t.TempDir()
	if err := os.CopyFS(folder, os.DirFS("testdata/secrets")); err != nil {
		t.Fatal(err)
	}
	t.Chdir(folder)
	content, err := os.ReadFile("cluster.xml")
	if err != nil {
		t.Fatal(err)
	}
	configuration, status, _ := strings.Cut(string(content), "<status>")
	changed := strings.NewReplacer("S3cr3t", "S3cr3tNew", `execution-date="1700000100"`, `execution-date="1700000200"`).Replace(configuration)
	for name, text := range map[string]string{
		"changed.xml":    changed + "<status/></cib>",
		"roomy.xml":      strings.Replace(string(content), `uname="n2"/>`, `uname="n2"><utilization id="u"><nvpair id="u1" name="cpu" value="2"/></utilization></node>`, 1),
		"pe-input-1.raw": string(content),
		"pe-input-2.raw": changed + "<status>" + strings.ReplaceAll(status, "S3cr3tTransient", "S3cr3tNewTransient"),
	} {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func checkForLeaks(t *testing.T, line string) (status int) {
	t.Helper()
	stdout, stderr, status := runWords(line, "")
	if found := leak.FindString(stdout + stderr); found != "" {
		t.Errorf("pacesim %s shows: %s", line, found)
	}
	return status
}

// switchesOf returns the flags of a command that take no value.
func switchesOf(cmd *cobra.Command) (switches []string) {
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		if f.NoOptDefVal != "" && !f.Hidden && !slices.Contains([]string{"show-values", "in-place", "live-check", "xml-pipe", "update"}, f.Name) {
			switches = append(switches, "--"+f.Name)
		}
	})
	return switches
}

// A new command is asked about the cluster, and a new switch is tried, without any
// change to this test.
func TestNoOutputShowsASecret(t *testing.T) {
	inFolderOfSecrets(t)
	questions := map[string][]string{
		"simulate": {
			"cluster.xml -SAcsU", "cluster.xml -SAc --output-as xml", "cluster.xml -Ac --settle --node-fail n1",
			"cluster.xml -R -D - -a", "cluster.crm -SA", "cluster.sh -SA",
		},
		"why": {
			"cluster.xml", "cluster.xml db", "cluster.xml vault", "cluster.xml vault --node n1", "cluster.xml vault --node n2",
			"cluster.xml keyed", "cluster.xml keyed --node n1", "cluster.xml share", "cluster.xml n1", "cluster.crm", "cluster.sh",
		},
		"lint":     {"cluster.xml", "cluster.crm", "cluster.sh"},
		"diff":     {"cluster.xml changed.xml", "cluster.xml cluster.crm", "cluster.crm cluster.xml", "cluster.sh cluster.xml"},
		"sweep":    {"cluster.xml", "cluster.xml --html -"},
		"report":   {"cluster.xml", "cluster.xml --node-fail n1", "cluster.crm", "cluster.sh"},
		"graph":    {"cluster.xml", "cluster.xml --format mermaid"},
		"history":  {"."},
		"test":     {"scenario.yaml", "scenario.yaml --junit -"},
		"rollout":  {"playbook.yml -i inventory.ini --cluster cluster.xml"},
		"capacity": {"roomy.xml --like keyed --size cpu=1 --set placement-strategy=balanced"},
		// These print a cluster itself, or read none.
		"convert": {}, "synth": {}, "version": {},
	}
	for _, cmd := range Command().Commands() {
		lines, known := questions[cmd.Name()]
		if !known {
			lines = []string{"cluster.xml"}
		}
		for _, line := range lines {
			line = cmd.Name() + " " + line
			if checkForLeaks(t, line) >= cannotRun {
				_, stderr, _ := runWords(line, "")
				t.Errorf("pacesim %s does not run, and so proves nothing: %s", line, stderr)
			}
			for _, flag := range switchesOf(cmd) {
				checkForLeaks(t, line+" "+flag)
				checkForLeaks(t, line+" "+flag+" --json")
			}
		}
	}
}

func TestNoPlanShowsASecret(t *testing.T) {
	inFolderOfSecrets(t)
	checkForLeaks(t, "test passing.yaml --update")
	plan, err := os.ReadFile("passing.plan")
	if err != nil || leak.Match(plan) {
		t.Errorf("got %v:\n%s", err, plan)
	}
}

func TestValuesAreShownOnRequest(t *testing.T) {
	inFolderOfSecrets(t)
	for _, line := range []string{"simulate cluster.xml -A", "simulate cluster.xml -c", "diff cluster.xml changed.xml", "history ."} {
		if stdout, stderr, _ := runWords(line+" --show-values", ""); !leak.MatchString(stdout) {
			t.Errorf("pacesim %s --show-values hides them: %s", line, stderr)
		}
	}
}

// Each line that has a marker is damaged in turn, so that an error quotes it.
func TestNoErrorShowsASecret(t *testing.T) {
	inFolderOfSecrets(t)
	asJSON, _, _ := runWords("convert cluster.xml --to json", "")
	if err := os.WriteFile("cluster.json", []byte(asJSON), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"cluster.xml", "cluster.json", "cluster.crm", "cluster.sh", "inventory.ini"} {
		content, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		damaged := "damaged" + filepath.Ext(name)
		questions := []string{"why " + damaged, "lint --json " + damaged, "test scenario.yaml --junit - --cluster " + damaged, "test " + damaged + ".yaml --json"}
		if name == "inventory.ini" {
			questions = []string{"rollout playbook.yml -i " + damaged}
		}
		if err := os.WriteFile(damaged+".yaml", []byte("cluster: "+damaged+"\nsteps:\n  - expect: {running: db}\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		lines := strings.Split(string(content), "\n")
		for i, line := range lines {
			if !leak.MatchString(line) {
				continue
			}
			for _, mistake := range []string{line + ` "<`, line + " --bogus op", "x" + line, strings.Replace(line, `"`, "", 1)} {
				text := slices.Concat(lines[:i], []string{mistake}, lines[i+1:])
				if err := os.WriteFile(damaged, []byte(strings.Join(text, "\n")), 0o600); err != nil {
					t.Fatal(err)
				}
				for _, question := range questions {
					checkForLeaks(t, question)
				}
			}
		}
	}
}
