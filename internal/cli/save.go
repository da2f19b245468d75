package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/google/renameio/v2/maybe"
	"github.com/spf13/cobra"
)

// saveFile stores what write produces under path, where "-" is standard output.
// A file that has content is replaced only once the new content is complete.
func saveFile(cmd *cobra.Command, path string, write func(io.Writer) error) error {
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
	err := storeFile(path, content.Bytes())
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		err = errno // without the name of the temporary file
	}
	if err != nil {
		return fmt.Errorf("Could not create '%s': %w", path, err) //nolint:staticcheck // crm_simulate's words
	}
	return nil
}

func storeFile(path string, content []byte) error {
	const mode = 0o666 // less the umask; an existing file keeps its own
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return maybe.WriteFile(path, content, mode)
	}
	// Devices, pipes and descriptors cannot be replaced. An empty file has
	// nothing to lose, and the program that made it may be holding it open to
	// read the result.
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 || strings.HasPrefix(path, "/dev/fd/") {
		return os.WriteFile(path, content, mode)
	}
	// Renaming would succeed over a read-only file, and would replace a link.
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	if err := file.Close(); err != nil {
		return err
	}
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	return maybe.WriteFile(target, content, mode)
}

func isSameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && first.Mode().IsRegular() && os.SameFile(first, second)
}
