// Package input turns a file, as people save and send it, into UTF-8 text.
package input

import (
	"bytes"
	"compress/bzip2"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/pacesim/pacesim/internal/base/hugepage"
	"github.com/pacesim/pacesim/model"
)

const (
	// MaxSize is the most bytes that a plain file may hold.
	MaxSize = 1 << 30
	// maxStream is lower, because a pipe or compressed data must be read to find
	// out that it is too large.
	maxStream = 256 << 20
)

// Decompressing maxStream bytes takes seconds. No cluster compresses nearly as
// well as maxRatio, so data that does is refused as soon as it is past smallSize.
const (
	maxRatio  = 1000
	smallSize = 32 << 20
)

// ErrTooLarge is the cause of the error for an input past the limits.
var ErrTooLarge = errors.New("input too large")

// ReadFile is [Read] for a named file.
func ReadFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", located(path, err)
	}
	defer file.Close() //nolint:errcheck // nothing was written
	return read(path, file)
}

// Read returns all of r as text. It undoes bzip2 or gzip compression, and
// honours a byte order mark or the encoding that an XML declaration names.
// Errors are of type [*model.ReadError].
func Read(r io.Reader) (string, error) { return read("", r) }

func read(name string, r io.Reader) (string, error) {
	data, err := readAll(r, maxStream)
	if err == nil {
		data, err = decompress(data)
	}
	if err != nil {
		return "", located(name, err)
	}
	return decode(name, data)
}

func located(name string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok && pathErr.Path == name {
		err = pathErr.Err // or the message would name the file twice
	}
	return &model.ReadError{Position: model.Position{File: name}, Err: err}
}

// readAll reads a stream of up to limit bytes, or a file of up to MaxSize with a
// single allocation.
func readAll(r io.Reader, limit int64) ([]byte, error) {
	tooLarge := func() error { return fmt.Errorf("%w: the limit is %d MiB", ErrTooLarge, limit>>20) }
	size := sizeOf(r)
	if size > 0 {
		limit = MaxSize
	}
	if size > limit {
		return nil, tooLarge()
	}
	r = io.LimitReader(r, limit+1)
	buffer := bytes.NewBuffer(hugepage.Make[byte](int(size) + bytes.MinRead)[:0])
	if _, err := buffer.ReadFrom(r); err != nil {
		return nil, err
	}
	if int64(buffer.Len()) > limit {
		return nil, tooLarge()
	}
	return buffer.Bytes(), nil
}

// sizeOf returns the size of a regular file, and zero for anything else.
func sizeOf(r io.Reader) int64 {
	if file, ok := r.(fs.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return info.Size()
		}
	}
	return 0
}

func decompress(data []byte) ([]byte, error) {
	var (
		format string
		r      io.Reader
		err    error
	)
	// Padding after a stream is harmless, as it is to bzip2 and gzip. With more of
	// it than a header's length, every whole stream ends in the same error.
	padded := io.MultiReader(bytes.NewReader(data), bytes.NewReader(make([]byte, 16)))
	switch {
	case bytes.HasPrefix(data, []byte("BZh")):
		format = "bzip2"
		r = endingAt{bzip2.NewReader(padded), bzip2.StructuralError("bad magic value in continuation file")}
	case bytes.HasPrefix(data, []byte("\x1f\x8b")):
		format = "gzip"
		r, err = gzip.NewReader(padded)
		r = endingAt{r, gzip.ErrHeader}
	default:
		return data, nil
	}
	if err == nil {
		data, err = readAll(r, min(max(maxRatio*int64(len(data)), smallSize), maxStream))
	}
	switch {
	case errors.Is(err, ErrTooLarge):
		return nil, fmt.Errorf("cannot decompress this %s data: %w", format, err)
	case err != nil:
		return nil, fmt.Errorf("cannot decompress this %s data, which is damaged or cut short: %w", format, err)
	}
	return data, nil
}

// endingAt is a reader that takes one error for the end of its data.
type endingAt struct {
	io.Reader
	end error
}

func (r endingAt) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if errors.Is(err, r.end) {
		err = io.EOF
	}
	return n, err
}
