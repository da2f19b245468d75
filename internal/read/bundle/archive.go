package bundle

import (
	"archive/tar"
	"bufio"
	"bytes"
	"compress/bzip2"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/ulikunitz/xz"
)

// decompressed undoes gzip, bzip2 or xz, if r begins as one of them.
func decompressed(r io.Reader) (plain io.Reader, wasCompressed bool, err error) {
	buffered := bufio.NewReader(r)
	magic, _ := buffered.Peek(6) // The next read meets the same error.
	switch {
	case bytes.HasPrefix(magic, []byte("\x1f\x8b")):
		plain, err = gzip.NewReader(buffered)
	case bytes.HasPrefix(magic, []byte("BZh")):
		plain = bzip2.NewReader(buffered)
	case bytes.HasPrefix(magic, []byte("\xfd7zXZ\x00")):
		plain, err = xz.NewReader(&dictionaryGuard{source: buffered})
	default:
		return buffered, false, nil
	}
	return plain, true, err
}

// maxSniffed is more than any compressor takes to give its first block.
const maxSniffed = 2 << 20

// beginsAsArchive reports whether r is a tar archive, and returns a reader of all of it.
// If r is a file then so is that, since a file's size makes it quicker to read.
func beginsAsArchive(r io.Reader) (bool, io.Reader) {
	var info fs.FileInfo
	file, isFile := r.(fs.File)
	if isFile {
		info, _ = file.Stat() // Without it, the file is read as a stream.
	}
	var seen bytes.Buffer
	rest := &ending{Reader: r}
	isArchive := hasTarHeader(io.TeeReader(rest, &seen))
	whole := io.MultiReader(&seen, rest)
	if info == nil {
		return isArchive, whole
	}
	return isArchive, rewound{whole, info}
}

// ending repeats the error that ended a reader, and does not read it again.
type ending struct {
	io.Reader
	err error
}

func (e *ending) Read(p []byte) (n int, err error) {
	if e.err == nil {
		n, e.err = e.Reader.Read(p)
	}
	return n, e.err
}

// rewound is a file whose start is read a second time. Whoever opened it closes it.
type rewound struct {
	io.Reader
	info fs.FileInfo
}

func (r rewound) Stat() (fs.FileInfo, error) { return r.info, nil }

func (rewound) Close() error { return nil }

// hasTarHeader also says yes to what is past a limit, so that the error can name that.
func hasTarHeader(r io.Reader) bool {
	plain, _, err := decompressed(io.LimitReader(r, maxSniffed))
	if err != nil {
		return errors.Is(err, ErrTooLarge)
	}
	_, err = tar.NewReader(io.LimitReader(plain, maxSniffed)).Next()
	return err == nil || errors.Is(err, tar.ErrInsecurePath) || errors.Is(err, ErrTooLarge)
}

// archive visits the members of an archive, which is the depth-th around them.
func (w *walker) archive(name string, r io.Reader, depth int) error {
	if depth > MaxDepth {
		return fmt.Errorf("%w: the limit is %d archives within each other", ErrTooLarge, MaxDepth)
	}
	plain, err := w.unpack(r)
	if err != nil {
		return damaged(err)
	}
	members := tar.NewReader(plain)
	for {
		header, err := members.Next()
		switch {
		case errors.Is(err, io.EOF):
			return checkEnd(plain)
		case err != nil && !errors.Is(err, tar.ErrInsecurePath): // Nothing is extracted.
			return damaged(err)
		}
		err = w.member(within(name, header.Name), header, members, depth)
		if err != nil {
			return err
		}
	}
}

// checkEnd reads on to the checksum, which follows the last member. What comes after
// that is harmless, as it is to gzip and bzip2.
func checkEnd(plain io.Reader) error {
	_, err := io.Copy(io.Discard, plain)
	if errors.Is(err, gzip.ErrChecksum) || errors.Is(err, ErrTooLarge) {
		return damaged(err)
	}
	return nil
}

func (w *walker) member(name string, header *tar.Header, content io.Reader, depth int) error {
	err := w.count()
	kind := kindOf(name)
	switch {
	case err != nil:
		return err
	case header.Typeflag != tar.TypeReg:
		return nil
	case header.Size > MaxSize-w.unpacked:
		return errSize
	case !w.wants(kind):
		return nil
	}
	// The holes of a sparse member take no room in the archive.
	content = &metered{Reader: content, walker: w, total: new(int64)}
	return w.report(name, w.file(File{name, kind, header.ModTime, content}, header.Size, depth))
}

func damaged(err error) error {
	if errors.Is(err, ErrTooLarge) {
		return err
	}
	return fmt.Errorf("the archive is damaged or cut short: %w", err)
}

var (
	errSize  = fmt.Errorf("%w: the limit is %d GiB, once unpacked", ErrTooLarge, MaxSize>>30)
	errRatio = fmt.Errorf("%w: it unpacks to more than %d times its size", ErrTooLarge, maxRatio)
)

// packed counts what is read from outside.
func (w *walker) packed(r io.Reader) io.Reader {
	return &metered{Reader: r, walker: w, total: &w.read}
}

// unpack decompresses r, and counts what that gives.
func (w *walker) unpack(r io.Reader) (io.Reader, error) {
	plain, wasCompressed, err := decompressed(r)
	if err != nil || !wasCompressed {
		return plain, err
	}
	return &metered{Reader: plain, walker: w, total: &w.unpacked}, nil
}

// metered adds what is read to a total, and fails past the limits or once the walk
// is cancelled.
type metered struct {
	io.Reader
	walker *walker
	total  *int64
}

func (m *metered) Read(p []byte) (int, error) {
	size := max(m.walker.unpacked, *m.total)
	switch {
	case size > MaxSize:
		return 0, errSize
	case size > max(smallSize, maxRatio*m.walker.read):
		return 0, errRatio
	case m.walker.ctx.Err() != nil:
		return 0, m.walker.ctx.Err()
	}
	n, err := m.Reader.Read(p)
	*m.total += int64(n)
	return n, err
}
