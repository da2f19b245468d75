//go:build unix

package wholefile

import (
	"context"
	"io/fs"
	"path/filepath"
	"syscall"

	"github.com/google/renameio/v2"
)

// replace writes a file beside path, like the old one if there is any, and renames it.
func replace(ctx context.Context, path string, content []byte, mode fs.FileMode, old fs.FileInfo) error {
	file, err := renameio.NewPendingFile(path,
		renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(mode), renameio.WithExistingPermissions())
	if err != nil {
		return err
	}
	defer file.Cleanup() //nolint:errcheck // there is nothing to clean up unless an error is being returned
	if old != nil {
		owner := old.Sys().(*syscall.Stat_t) //nolint:forcetypeassert // it is, on every Unix
		if err := file.Chown(int(owner.Uid), int(owner.Gid)); err != nil {
			return fs.ErrPermission // some file systems say it in other words
		}
	}
	if _, err := file.Write(content); err != nil {
		return err
	}
	// This is the slow part, and so comes before the last look at ctx.
	if err := file.Sync(); err != nil {
		return err
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return file.CloseAtomicallyReplace()
}
