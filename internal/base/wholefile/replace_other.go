//go:build !unix

package wholefile

import (
	"context"
	"io/fs"
	"os"
)

// replace writes in place: on Windows a rename is not atomic, and would lose the
// file's access list.
func replace(_ context.Context, path string, content []byte, mode fs.FileMode, _ fs.FileInfo) error {
	return os.WriteFile(path, content, mode)
}
