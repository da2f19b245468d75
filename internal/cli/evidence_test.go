package cli

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/pacesim/pacesim/internal/base/release"
	"github.com/pacesim/pacesim/render"
)

func TestJSONNamesItsEvidence(t *testing.T) {
	const (
		cluster  = "node n1\nnode n2\nprimitive db Dummy\nproperty stonith-enabled=false\n"
		commands = "pcs resource meta db priority=1\n"
		date     = " --set-datetime 2030-01-31T22:00:00Z"
	)
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	fmt.Fprint(packer, cluster)
	t.Chdir(t.TempDir())
	if err := packer.Close(); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile("c.gz", packed.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}
	sum := func(content string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(content))) }
	file := render.Input{Name: "c.gz", SHA256: sum(packed.String())}

	for _, test := range []struct {
		line, stdin, question string
		inputs                []render.Input
	}{
		{"sweep --workers 1 --splits c.gz --nodes=2", "", "pacesim sweep c.gz --splits --nodes 2", []render.Input{file}},
		{"sweep - --set-param token@db=hunter2", cluster, "pacesim sweep - --set-param 'token@db=<hidden>'", []render.Input{{Name: "standard input", SHA256: sum(cluster)}}},
		{"diff c.gz -", cluster, "pacesim diff c.gz -", []render.Input{file, {Name: "standard input", SHA256: sum(cluster)}}},
		{"diff c.gz --apply -", commands, "pacesim diff c.gz --apply -", []render.Input{file, {Name: "standard input", SHA256: sum(commands)}}},
	} {
		stdout, stderr, _ := runWords(test.line+" --json"+date, test.stdin)
		var got struct {
			render.Evidence
			Version string `json:"pacesim_version"`
			Time    time.Time
		}
		if err := json.Unmarshal([]byte(stdout), &got); err != nil {
			t.Fatalf("%s: %v\n%s", test.line, err, stderr)
		}
		if diff := cmp.Diff(render.Evidence{Question: test.question + date, Inputs: test.inputs}, got.Evidence); diff != "" {
			t.Errorf("%s (-want +got):\n%s", test.line, diff)
		}
		if got.Version != release.Version() || got.Time.Year() != 2030 || strings.Contains(stdout, "hunter2") {
			t.Errorf("%s: got %s", test.line, stdout)
		}
	}
}
