package cli

import (
	"archive/tar"
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestHistoryCommand(t *testing.T) {
	checkExampleRuns(t, []exampleRun{
		{"history history", 0, "3 incidents of 4 transitions shown, of 6 inputs read."},
		{"history history --since 2025-03-04T02:31Z --until 2025-03-04T02:31+00:00", 0, "1 incident of 1 transition shown"},
		{"history history --until 2025-03-02", 0, "0 incidents"},
		{"history history --since yesterday", 2, "write a time like"},
		{"history history --since 2025-03-05 --until 2025-03-04", 2, "before its start"},
		{"history history --node node2", 0, "2 incidents"},
		{"history history --node node3", 2, `no input has a node "node3"`},
		{"why history apache", 0, "node1"},
		{"history history --all", 0, "node1 is online\n  Decided nothing."},
		{"history history --resource fence --json", 0, `"text": "node1 is lost"`},
		{"history history --resource apachy", 2, `did you mean "apache"`},
		{"history clusters", 2, "has no pe-input"},
		{"history", 2, "takes one folder"},
	})
}

func TestABundleIsReadAndNeverReplaced(t *testing.T) {
	var archive bytes.Buffer
	w := tar.NewWriter(&archive)
	file := filepath.Join(t.TempDir(), "report.tar")
	err := errors.Join(w.AddFS(os.DirFS("../../examples/history")), w.Close(), os.WriteFile(file, archive.Bytes(), 0o600))
	if err != nil {
		t.Fatal(err)
	}
	checkExampleRuns(t, []exampleRun{
		{"convert " + file + " --to xml -o " + file, 2, "a support bundle"},
		{"graph clusters/web.crm -o " + file, 2, "a support bundle"},
		{"history " + file, 0, "of 6 inputs read"},
		{"why " + file + " apache", 0, "report.tar/pengine/pe-input-44.bz2"},
	})
}
