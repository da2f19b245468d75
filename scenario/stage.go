package scenario

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/pacesim/pacesim/internal/read/input"

	"github.com/pacesim/pacesim/load"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/whatif"
)

// files are where a scenario, and all that it names, is read.
type files struct {
	// fsys is nil for those of the operating system.
	fsys fs.FS
}

func (f files) open(name string) (io.ReadCloser, error) {
	if f.fsys == nil {
		return os.Open(name)
	}
	return f.fsys.Open(name)
}

// read returns the text of a file.
func (f files) read(name string) (string, error) {
	if f.fsys == nil {
		return input.ReadFile(name)
	}
	r, err := f.fsys.Open(name)
	if err != nil {
		return "", err
	}
	defer r.Close() //nolint:errcheck // It was only read.
	return input.Read(r)
}

// beside resolves a path that is written in a file.
func (f files) beside(file, written string) string {
	if f.fsys != nil {
		return path.Join(path.Dir(file), written)
	}
	written = filepath.FromSlash(written)
	if filepath.IsAbs(written) {
		return written
	}
	return filepath.Join(filepath.Dir(file), written)
}

// readNamed reads a cluster from a file that a scenario names. If there is no such file,
// that is a fault of the scenario.
func (f files) readNamed(s *script, name reference, read func(io.Reader, string) (*model.Cluster, error)) (*model.Cluster, error) {
	file := f.beside(s.file, name.path)
	r, err := f.open(file)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, name.at.Errorf("%s: %w", file, failure.Err)
	} else if err != nil {
		return nil, name.at.Errorf("%w", err)
	}
	defer r.Close() //nolint:errcheck // It was only read.
	return read(r, file)
}

// begin gets a cluster ready for the first step: the one in the options, or the script's own.
func (s *script) begin(ctx context.Context, options Options) (*whatif.Live, error) {
	cluster, err := s.load(options)
	if err != nil {
		return nil, err
	}
	if cluster, err = whatif.WithOptions(cluster, append(s.options, options.Set...)...); err != nil {
		return nil, err
	}
	clock := pengine.WithTime(s.time)
	opened, err := whatif.Open(ctx, cluster, s.opening, clock, pengine.WithTrace(), pengine.WithChooser(options.Chooser))
	if _, isPlaced := errors.AsType[*model.ReadError](err); isPlaced {
		return nil, err
	} else if err == nil {
		return opened, s.checkNames(opened.Cluster(), opened.Status())
	}

	// If a name is at fault, the scenario can say on which line.
	var misnamed error
	if engine, unprepared := pengine.New(cluster, clock); unprepared == nil {
		misnamed = s.checkNames(cluster, engine.Status())
	}
	return nil, cmp.Or(misnamed, s.cluster.at.Errorf("%w", err))
}

func (s *script) load(options Options) (cluster *model.Cluster, err error) {
	from := files{options.FS}
	cluster = options.Cluster
	if cluster == nil {
		cluster, err = from.readNamed(s, s.cluster, func(r io.Reader, name string) (*model.Cluster, error) {
			cluster, _, err := load.Reader(r, name)
			return cluster, err
		})
	}
	if err != nil || s.corosync.path == "" || options.Cluster != nil && cluster.Corosync != nil {
		return cluster, err
	}
	return from.readNamed(s, s.corosync, func(r io.Reader, name string) (*model.Cluster, error) {
		return load.WithCorosync(cluster, r, name)
	})
}
