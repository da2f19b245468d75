// Package goldenfile reads and writes the files that hold expected results.
package goldenfile

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/pacesim/pacesim/internal/base/wholefile"
)

// Read returns the [Normal] text of a file.
func Read(path string) (string, error) {
	data, err := os.ReadFile(path)
	return Normal(string(data)), err
}

// Normal undoes what editors and Git do to text on Windows: it heeds and drops a
// byte order mark, and ends lines with a line feed alone.
func Normal(text string) string {
	// Neither of the decoders can fail.
	text, _, _ = transform.String(unicode.BOMOverride(transform.Nop), text)
	return strings.ReplaceAll(text, "\r\n", "\n")
}

// Write replaces a file at one stroke, making its folder if need be.
func Write(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return wholefile.Write(context.Background(), path, []byte(text), wholefile.Public)
}
