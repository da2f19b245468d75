// Package wholefile writes files so that nothing is lost if that fails halfway.
package wholefile

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// The modes of new files, less the umask.
const (
	// Public is for what holds no secret.
	Public fs.FileMode = 0o666
	// Private is for what can hold a password. Pacemaker's tools use the same.
	Private fs.FileMode = 0o640
)

// Write stores content under path. A file that is there keeps its owner and its mode,
// and stays as it is if ctx ends first. A new one gets the given mode.
func Write(ctx context.Context, path string, content []byte, mode fs.FileMode) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return replace(ctx, path, content, mode, nil)
	}
	// Devices, pipes and descriptors cannot be replaced. An empty file has
	// nothing to lose, and the program that made it may be holding it open to
	// read the result.
	old, err := os.Stat(path)
	if err != nil || !old.Mode().IsRegular() || old.Size() == 0 || strings.HasPrefix(path, "/dev/fd/") {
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
	err = replace(ctx, target, content, mode, old)
	if errors.Is(err, fs.ErrPermission) {
		// Whoever may write to the file may still be unable to make its like.
		return os.WriteFile(target, content, mode)
	}
	return err
}
