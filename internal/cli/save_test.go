//go:build unix

package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"

	"github.com/spf13/cobra"
)

func idleCommand(t *testing.T) *cobra.Command {
	t.Helper()
	cmd := &cobra.Command{}
	cmd.SetContext(t.Context())
	return cmd
}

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
	err := saveFile(idleCommand(t), link, func(w io.Writer) error {
		_, err := io.WriteString(w, "half")
		return errors.Join(err, io.ErrUnexpectedEOF)
	})
	if content, _ := os.ReadFile(file); err == nil || string(content) != "old" {
		t.Fatalf("a failed save gave %v and left %q", err, content)
	}
	if err := saveWord(idleCommand(t), link); err != nil {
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
	saved := saveWord(idleCommand(t), file.Name())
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
	err := saveWord(idleCommand(t), path)
	if fileStatus(err) != exitNoSuchObject || err.Error() != "Could not create '"+path+"': no such file or directory" {
		t.Errorf("got %v", err)
	}
}

// inFolderWith changes to a new folder that has the given files.
func inFolderWith(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, content := range files {
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

const smallCluster = "node n1\nprimitive x Dummy\nproperty stonith-enabled=false\n"

func TestNoReportReplacesAnInput(t *testing.T) {
	const scenario = "cluster: c.crm\nsteps:\n  - expect: {running: x}\n"
	xml, _, _ := runWords("convert - --start --to xml", smallCluster)
	files := map[string]string{
		"c.crm": smallCluster, "c.xml": xml, "mistaken.crm": smallCluster + "group g y\n",
		"a.yaml": scenario, "b.yaml": scenario, "a.plan": "a plan\n",
	}
	inFolderWith(t, files)
	for _, line := range []string{
		"graph c.crm -o c.crm", "report c.crm -o ./c.crm", "sweep c.crm --html c.crm", "test c.crm --junit c.crm",
		"simulate c.crm -S -O c.crm", "simulate c.crm -D c.crm", "simulate c.crm --output-to c.crm",
		"simulate c.xml -D c.xml", "simulate c.xml -G c.xml", "simulate c.xml --output-to=c.xml",
		"test --junit a.yaml b.yaml", "test b.yaml --junit c.crm", "test b.yaml --junit c.xml", "test b.yaml --junit a.plan",
		"report -o c.xml c.crm", "graph -o mistaken.crm c.crm", "convert c.crm --to xml -o a.yaml",
	} {
		_, stderr, status := runWords(line, "")
		if status == 0 || !strings.Contains(stderr, " would ") {
			t.Errorf("%s: status %d, %q", line, status, stderr)
		}
		for name, content := range files {
			if now, _ := os.ReadFile(name); string(now) != content {
				t.Fatalf("%s has replaced %s", line, name)
			}
		}
	}
}

func TestAnOutputReplacesItsLike(t *testing.T) {
	inFolderWith(t, map[string]string{"c.crm": smallCluster, "a.yaml": "cluster: c.crm\nsteps:\n  - expect: {running: x}\n"})
	for _, line := range []string{
		"graph c.crm -o out", "report c.crm -o out", "sweep c.crm --html out", "test a.yaml --junit out",
		"simulate c.crm -S --output-to out", "simulate c.crm --json --output-to out", "simulate c.crm --output-as xml --output-to out",
		"simulate c.crm -G out", "simulate c.crm -S -O out", "convert c.crm --to crm -o out",
	} {
		_, first, _ := runWords(line, "")
		if _, second, _ := runWords(line, ""); second != first {
			t.Errorf("%s: %s", line, second)
		}
		if err := os.Remove("out"); err != nil {
			t.Fatal(err)
		}
	}
}

func TestWhatHoldsPasswordsIsPrivate(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o022))
	inFolderWith(t, map[string]string{"c.crm": smallCluster})
	runWords("simulate c.crm -S -I input -O output -G graph -D dot --show-values --output-to values", "")
	runWords("convert c.crm --to json -o converted", "")
	for name, want := range map[string]os.FileMode{"input": 0o640, "output": 0o640, "graph": 0o640, "values": 0o640, "converted": 0o640, "dot": 0o644} {
		if info, err := os.Stat(name); err != nil || info.Mode() != want {
			t.Errorf("%s: got %v, %v; want %v", name, info, err, want)
		}
	}
}

func TestInterruptedCommandsLeaveTheOldFile(t *testing.T) {
	inFolderWith(t, map[string]string{"c.crm": smallCluster, "a.yaml": "cluster: c.crm\nsteps:\n  - expect: {running: x}\n", "out": "old"})
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, line := range []string{
		"synth vms 2 2 -o out", "convert c.crm --to xml -o out", "graph c.crm -o out", "report c.crm -o out",
		"sweep c.crm --html out", "test a.yaml --junit out", "simulate c.crm -S -O out",
	} {
		root := Command()
		root.SetArgs(strings.Fields(line))
		root.SetOut(io.Discard)
		root.SetErr(io.Discard)
		status := exitStatus(untilInterrupted(ctx, root.ExecuteContext))
		if now, _ := os.ReadFile("out"); status != interrupted || string(now) != "old" {
			t.Fatalf("%s: status %d, and the file has %q", line, status, now)
		}
	}
}

func TestInterruptionDoesNotWaitForEver(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		deaf := make(chan error)
		defer close(deaf)
		err := untilInterrupted(ctx, func(context.Context) error {
			cancel()
			return <-deaf
		})
		if !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
	})
}
