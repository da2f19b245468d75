//go:build unix

package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// oneNodeCIB returns a CIB whose only node has the given name.
func oneNodeCIB(name string) string {
	return `<cib validate-with="pacemaker-4.0" epoch="1" num_updates="0" admin_epoch="0"><configuration><crm_config/>` +
		`<nodes><node id="1" uname="` + name + `"/></nodes><resources/><constraints/></configuration><status/></cib>`
}

func TestCIBSources(t *testing.T) {
	saved := filepath.Join(t.TempDir(), "saved.xml")
	if err := os.WriteFile(saved, []byte(oneNodeCIB("saved")), 0o600); err != nil {
		t.Fatal(err)
	}
	live, piped := cibSource{live: true}, oneNodeCIB("piped")
	for name, test := range map[string]struct {
		source                   cibSource
		stdin, standIn, cibadmin string
		shadow                   string
		status                   int
		want                     string // the node's name, or part of the error
	}{
		"file":              {source: cibSource{file: saved}, stdin: piped, want: "saved"},
		"pipe by default":   {stdin: piped, standIn: saved, want: "piped"},
		"CIB_file last":     {standIn: saved, want: "saved"},
		"CIB_file for live": {source: live, standIn: saved, want: "saved"},
		"live":              {source: live, cibadmin: `[ "$*" = --query ] && echo '` + oneNodeCIB("live") + `'`, want: "live"},
		"shadow first":      {source: live, standIn: saved, shadow: "trial", cibadmin: "echo '" + oneNodeCIB("shadow") + "'", want: "shadow"},
		"no cibadmin":       {source: live, status: 102, want: "not on the PATH"},
		"cluster down":      {source: live, cibadmin: "echo not connected >&2; exit 102", status: 102, want: "failed: not connected"},
		"missing file":      {source: cibSource{file: saved + ".gone"}, status: 65, want: "saved.xml.gone"},
		"not XML":           {stdin: "<cib", status: 65, want: "Could not read input XML"},
	} {
		t.Run(name, func(t *testing.T) {
			bin := t.TempDir()
			t.Setenv("PATH", bin)
			t.Setenv("CIB_file", test.standIn)
			t.Setenv("CIB_shadow", test.shadow)
			if test.cibadmin != "" {
				if err := os.WriteFile(filepath.Join(bin, "cibadmin"), []byte("#!/bin/sh\n"+test.cibadmin), 0o700); err != nil {
					t.Fatal(err)
				}
			}
			cluster, _, err := test.source.wait(t.Context(), strings.NewReader(test.stdin), nil)
			got := fmt.Sprint(err)
			if err == nil {
				got = cluster.Nodes[0].Name
			}
			if exitStatus(err) != test.status || !strings.Contains(got, test.want) {
				t.Errorf("got status %d and %q", exitStatus(err), got)
			}
		})
	}
}
