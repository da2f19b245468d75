package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestStatusFlag(t *testing.T) {
	const (
		configuration = "node n1\nnode n2\nprimitive fence stonith:fence_sbd\nprimitive web Dummy\n"
		status        = "Node n1: standby\nOnline: [ n2 ]\nfence (stonith:fence_sbd): Started n2\nweb (ocf::heartbeat:Dummy): Started n1\n"
	)
	folder := t.TempDir()
	for name, text := range map[string]string{"C": configuration, "S": status} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(folder)
	for _, test := range []struct {
		args, want string
		status     int
	}{
		{"simulate C --status S -R", "n1 -> n2", 0},
		{"simulate C --status - -R", "assuming that the cluster has quorum", 0},
		{"why C web --status S", "standby", 0},
		{"convert C --status S --to xml", `operation_key="web_start_0"`, 0},
		{"diff C C --status S", "the same", 0},
		{"why S", "The node n1 is in standby", 0},
		{"why S --json", `"needs"`, 0},
		{"sweep S", `add the output of "pcs config"`, 2},
		{"why - --status -", "cannot be both", 2},
		{"simulate C --status S -S -O S", "would overwrite the status", exitUsage},
	} {
		var out strings.Builder
		got := Main(append([]string{"pacesim"}, strings.Fields(test.args)...), strings.NewReader(status), &out, &out)
		if got != test.status || !strings.Contains(out.String(), test.want) {
			t.Errorf("%s: status %d, want %d and %q in:\n%s", test.args, got, test.status, test.want, &out)
		}
	}
}
