//go:build unix

package wholefile_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/pacesim/pacesim/internal/base/wholefile"
)

func oldFile(t *testing.T) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestKeepsOwnerAndMode(t *testing.T) {
	const stranger = 1234
	path := oldFile(t)
	if err := os.Chown(path, stranger, stranger); err != nil {
		t.Skip("cannot give a file away:", err)
	}
	written := wholefile.Write(t.Context(), path, []byte("new"), wholefile.Public)
	var stat syscall.Stat_t
	content, err := os.ReadFile(path)
	if err := errors.Join(written, err, syscall.Stat(path, &stat)); err != nil {
		t.Fatal(err)
	}
	if string(content) != "new" || stat.Uid != stranger || stat.Gid != stranger || stat.Mode&0o777 != 0o600 {
		t.Errorf("got %q, of %d:%d, with mode %o", content, stat.Uid, stat.Gid, stat.Mode)
	}
}

// lateCancel is a context that ends after it has been asked once.
type lateCancel struct {
	context.Context //nolint:containedctx // it is one
	asked           bool
}

func (c *lateCancel) Err() error {
	if c.asked {
		return context.Canceled
	}
	c.asked = true
	return nil
}

func TestInterruptionLeavesTheOldFileAndNoOther(t *testing.T) {
	path := oldFile(t)
	err := wholefile.Write(&lateCancel{Context: t.Context()}, path, []byte("new"), wholefile.Public)
	content, _ := os.ReadFile(path)
	entries, _ := os.ReadDir(filepath.Dir(path))
	if !errors.Is(err, context.Canceled) || string(content) != "old" || len(entries) != 1 {
		t.Errorf("got %v, and %q among %v", err, content, entries)
	}
}
