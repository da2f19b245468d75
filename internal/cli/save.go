package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/pacesim/pacesim/internal/base/wholefile"
	"github.com/pacesim/pacesim/internal/read/bundle"
	"github.com/pacesim/pacesim/load"
)

// fileKind says how carefully an output is to be saved.
type fileKind struct {
	mode fs.FileMode
	// isCluster lets it take the place of a cluster, even of the one that was read.
	isCluster bool
}

var (
	reportFile = fileKind{mode: wholefile.Public}
	// privateReport has values that may be passwords.
	privateReport = fileKind{mode: wholefile.Private}
	clusterFile   = fileKind{mode: wholefile.Private, isCluster: true}
)

// saveFile saves a report that holds no secret.
func saveFile(cmd *cobra.Command, path string, write func(io.Writer) error) error {
	return reportFile.save(cmd, path, write)
}

// save stores what write produces under path, where "-" is standard output. A file
// that has content is replaced only once the new content is complete, and not at all
// after Ctrl-C.
func (k fileKind) save(cmd *cobra.Command, path string, write func(io.Writer) error) error {
	switch path {
	case "-", "/dev/stdout":
		return write(cmd.OutOrStdout())
	case "/dev/stderr":
		return write(cmd.ErrOrStderr())
	}
	var content bytes.Buffer
	if err := write(&content); err != nil {
		return err
	}
	if victim := k.wouldDestroy(cmd, path, content.Bytes()); victim != "" {
		return fmt.Errorf("the output would replace %s, which is %s; give it another name", path, victim)
	}
	err := uninterrupted(cmd, func(ctx context.Context) error { return wholefile.Write(ctx, path, content.Bytes(), k.mode) })
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		err = errno // without the name of the temporary file
	}
	if err != nil {
		return fmt.Errorf("Could not create '%s': %w", path, err) //nolint:staticcheck // crm_simulate's words
	}
	return nil
}

// wouldDestroy says what the file at path is, if content must not take its place.
// It does not go by the command line alone, since in "--junit *.yaml" the first
// input is no longer among the inputs.
func (k fileKind) wouldDestroy(cmd *cobra.Command, path string, content []byte) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return ""
	}
	switch strings.ToLower(filepath.Ext(path)) {
	case ".yaml", ".yml":
		return "a scenario or a playbook"
	case ".plan":
		return "a plan"
	case ".conf":
		return "a configuration"
	}
	switch {
	case isBundle(path):
		return "a support bundle"
	case k.isCluster:
		return ""
	case timesNamed(commandLine(cmd), path) > 1:
		return "an input"
	case !beginsAlike(path, content) && holdsCluster(path):
		return "a cluster"
	}
	return ""
}

func isBundle(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close() //nolint:errcheck // nothing was written
	found, _ := bundle.Sniff(file, path)
	return found != nil
}

func timesNamed(words []string, path string) (times int) {
	for _, word := range words {
		_, value, _ := strings.Cut(word, "=")
		if isSameFile(word, path) || isSameFile(value, path) {
			times++
		}
	}
	return times
}

// beginsAlike reports whether a file is an earlier report of the same kind as
// content. Such a report may quote enough of a cluster to be read as one.
func beginsAlike(path string, content []byte) bool {
	first, _, _ := bytes.Cut(content, []byte("\n"))
	if len(first) < len("digraph") || bytes.HasPrefix(first, []byte("<?xml")) {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close() //nolint:errcheck // nothing was written
	old := make([]byte, len(first))
	_, err = io.ReadFull(file, old)
	return err == nil && bytes.Equal(old, first)
}

// holdsCluster is also true of a configuration with a mistake in it.
func holdsCluster(path string) bool {
	_, format, err := load.File(path, load.Lenient())
	if err == nil {
		return slices.Contains([]load.Format{load.XML, load.JSON, load.CRM, load.PCS, load.Post}, format)
	}
	return format == load.CRM || format == load.PCS
}

func isSameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && first.Mode().IsRegular() && os.SameFile(first, second)
}
