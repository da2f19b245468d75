// Package bundle finds a cluster's files in a support bundle, such as crm_report's or
// a sosreport. A bundle is a folder or a tar archive, and may hold further archives.
// It is read once, from start to end, and nothing is written anywhere.
package bundle

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pacesim/pacesim/internal/read/input"
)

// The limits on a bundle, with all the archives in it.
const (
	MaxFiles = 1_000_000
	// MaxSize is the most bytes that may come out of archives and compressed logs.
	MaxSize = 32 << 30
	// MaxDepth is how many archives may enclose a file.
	MaxDepth = 4
	// Logs compress some fifty times. Data that does maxRatio times is refused as soon
	// as it is past smallSize, long before MaxSize.
	maxRatio  = 500
	smallSize = 64 << 20
)

// ErrTooLarge is the cause of the error for a bundle past the limits.
var ErrTooLarge = errors.New("bundle too large")

// File is one of a cluster's files.
type File struct {
	// Name begins with the bundle's, and goes on through any archives as through folders.
	Name     string
	Kind     Kind
	Modified time.Time
	// Content is valid until the visit returns. A log is decompressed. The other kinds
	// are as they were saved, which package input reads.
	Content io.Reader
}

// Visitor is told what a bundle holds.
type Visitor struct {
	// Kinds are those of the files to visit.
	Kinds []Kind
	// Visit is called for each. An error that wraps [ErrTooLarge] ends the walk, and any
	// other is passed to Unreadable.
	Visit func(File) error
	// Unreadable is called for a file that is left out, and for an archive that is
	// damaged, once what precedes the damage has been visited.
	Unreadable func(name string, err error)
}

// Bundle is a folder or an archive.
type Bundle struct {
	// Name is for messages.
	Name string

	fsys    fs.FS
	root    string
	archive io.Reader
	// native says that names are those of the operating system.
	native bool
}

// Folder returns the bundle in a folder of the operating system.
func Folder(name string) *Bundle {
	return &Bundle{Name: name, fsys: os.DirFS(name), root: ".", native: true}
}

// FolderFS returns the bundle in a folder of fsys.
func FolderFS(fsys fs.FS, name string) *Bundle {
	return &Bundle{Name: name, fsys: fsys, root: name}
}

// Sniff returns the bundle that r is, if it is an archive or an open folder of the
// operating system. If it is neither, Sniff returns a reader of all that r had.
func Sniff(r io.Reader, name string) (*Bundle, io.Reader) {
	if file, isNative := r.(*os.File); isNative {
		info, err := file.Stat()
		if err == nil && info.IsDir() {
			return Folder(file.Name()), nil
		}
	}
	isArchive, whole := beginsAsArchive(r)
	if !isArchive {
		return nil, whole
	}
	return &Bundle{Name: name, archive: whole}, nil
}

// Walk visits the files of a bundle, in the order of the archive or of their names.
// An archive can be walked once.
func (b *Bundle) Walk(ctx context.Context, visitor Visitor) error {
	w := &walker{Visitor: visitor, ctx: ctx}
	var err error
	if b.archive != nil {
		err = w.report(b.Name, w.archive(b.Name, w.packed(b.archive), 1))
	} else {
		err = w.folder(b)
	}
	if errors.Is(err, ErrTooLarge) {
		return fmt.Errorf("%s: %w", b.Name, err)
	}
	return err
}

// walker is one pass over a bundle.
type walker struct {
	Visitor
	ctx   context.Context
	files int
	// read counts the bytes that came from outside, and unpacked those made of them.
	read, unpacked int64
}

func (w *walker) folder(b *Bundle) error {
	return fs.WalkDir(b.fsys, b.root, func(file string, entry fs.DirEntry, err error) error {
		name := file
		if b.native {
			name = filepath.Join(b.Name, filepath.FromSlash(file))
		}
		if err == nil {
			err = w.count()
		}
		if err == nil && !entry.IsDir() {
			err = w.folderEntry(b.fsys, file, name, entry)
		}
		return w.report(name, err)
	})
}

func (w *walker) folderEntry(fsys fs.FS, file, name string, entry fs.DirEntry) error {
	kind := kindOf(file)
	// Reports link to files that they hold anyway, or to those of another machine.
	if !w.wants(kind) || !entry.Type().IsRegular() && kind != SchedulerInput {
		return nil
	}
	info, err := fs.Stat(fsys, file)
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return errors.New("not a regular file")
	}
	content, err := fsys.Open(file)
	if err != nil {
		return err
	}
	defer content.Close() //nolint:errcheck // It was only read.
	return w.file(File{name, kind, info.ModTime(), w.packed(content)}, info.Size(), 0)
}

func (w *walker) wants(kind Kind) bool { return kind == archive || slices.Contains(w.Kinds, kind) }

func (w *walker) count() error {
	w.files++
	if w.files > MaxFiles {
		return fmt.Errorf("%w: the limit is %d files", ErrTooLarge, MaxFiles)
	}
	return w.ctx.Err()
}

// file visits a file that depth archives enclose, if its content bears out its name.
func (w *walker) file(f File, size int64, depth int) error {
	var err error
	switch f.Kind {
	case archive:
		return w.archive(f.Name, f.Content, depth+1)
	case Log:
		f.Content, err = w.unpack(f.Content)
	case CIB:
		f.Content, err = onlyCIB(f.Content)
	}
	switch {
	case err != nil || f.Content == nil:
		return err
	case f.Kind != Log && size > input.MaxSize:
		return fmt.Errorf("%w: the limit is %d MiB", input.ErrTooLarge, input.MaxSize>>20)
	}
	return w.Visit(f)
}

// report passes on an error that concerns one file, and returns one that ends the walk.
func (w *walker) report(name string, err error) error {
	if err == nil || errors.Is(err, ErrTooLarge) {
		return err
	}
	if w.ctx.Err() != nil {
		return w.ctx.Err()
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	w.Unreadable(name, err)
	return nil
}

// within names a member of an archive, whatever its own name climbs out of.
func within(archive, member string) string {
	return archive + path.Clean("/"+strings.ToValidUTF8(member, "?"))
}
