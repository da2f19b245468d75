//go:build unix

package cli

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

func saveWord(cmd *cobra.Command, path string) error {
	return saveFile(cmd, path, func(w io.Writer) error {
		_, err := io.WriteString(w, "new")
		return err
	})
}

func TestSaveKeepsModeAndLink(t *testing.T) {
	dir := t.TempDir()
	file, link := filepath.Join(dir, "file"), filepath.Join(dir, "link")
	if err := errors.Join(os.WriteFile(file, []byte("old"), 0o600), os.Symlink(file, link)); err != nil {
		t.Fatal(err)
	}
	err := saveFile(nil, link, func(w io.Writer) error {
		_, err := io.WriteString(w, "half")
		return errors.Join(err, io.ErrUnexpectedEOF)
	})
	if content, _ := os.ReadFile(file); err == nil || string(content) != "old" {
		t.Fatalf("a failed save gave %v and left %q", err, content)
	}
	if err := saveWord(nil, link); err != nil {
		t.Fatal(err)
	}
	content, _ := os.ReadFile(file)
	entries, _ := os.ReadDir(dir)
	if info, err := os.Stat(file); err != nil || string(content) != "new" || info.Mode() != 0o600 || len(entries) != 2 {
		t.Errorf("got %q in %v, %v, among %v", content, info, err, entries)
	}
}

func TestSaveReachesAnOpenTemporaryFile(t *testing.T) {
	file, err := os.CreateTemp(t.TempDir(), "")
	if err != nil {
		t.Fatal(err)
	}
	saved := saveWord(nil, file.Name())
	content, err := io.ReadAll(file)
	if err := errors.Join(saved, err, file.Close()); err != nil || string(content) != "new" {
		t.Errorf("got %q, %v", content, err)
	}
}

func TestSaveToStandardOutput(t *testing.T) {
	var out strings.Builder
	cmd := &cobra.Command{}
	cmd.SetOut(&out)
	if err := errors.Join(saveWord(cmd, "-"), saveWord(cmd, "/dev/stdout")); err != nil || out.String() != "newnew" {
		t.Errorf("got %q, %v", out.String(), err)
	}
}

func TestSaveInMissingFolder(t *testing.T) {
	path := filepath.Join(t.TempDir(), "missing", "file")
	err := saveWord(nil, path)
	if fileStatus(err) != exitNoSuchObject || err.Error() != "Could not create '"+path+"': no such file or directory" {
		t.Errorf("got %v", err)
	}
}

func TestNoOutputReplacesTheInput(t *testing.T) {
	const config = "node n1\nprimitive x Dummy\nproperty stonith-enabled=false\n"
	t.Chdir(t.TempDir())
	if err := os.WriteFile("c.crm", []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, line := range []string{
		"graph c.crm -o c.crm", "report c.crm -o ./c.crm", "sweep c.crm --html c.crm", "test c.crm --junit c.crm",
		"simulate c.crm -S -O c.crm", "simulate c.crm -D c.crm", "simulate c.crm --output-to c.crm",
	} {
		_, stderr, status := runWords(line, "")
		if now, _ := os.ReadFile("c.crm"); status == 0 || string(now) != config || !strings.Contains(stderr, " would ") {
			t.Fatalf("%s: status %d, %q", line, status, stderr)
		}
	}
}
