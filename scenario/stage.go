package scenario

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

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

// named returns the path of a file that a scenario names. If there is no such file, that is
// a fault of the scenario.
func (f files) named(s *script, name reference) (file string, err error) {
	file = f.beside(s.file, name.path)
	if f.fsys == nil {
		_, err = os.Stat(file)
	} else {
		_, err = fs.Stat(f.fsys, file)
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return "", name.at.Errorf("%s: %w", file, failure.Err)
	}
	return file, err
}

// cluster reads the one that a scenario names, from a file or a bundle's folder.
func (f files) cluster(s *script) (cluster *model.Cluster, err error) {
	file, err := f.named(s, s.cluster)
	switch {
	case err != nil:
	case f.fsys == nil:
		cluster, _, err = load.File(file)
	default:
		cluster, _, err = load.FS(f.fsys, file)
	}
	return cluster, err
}

// withCorosync adds the corosync.conf that a scenario names.
func (f files) withCorosync(s *script, cluster *model.Cluster) (*model.Cluster, error) {
	file, err := f.named(s, s.corosync)
	if err != nil {
		return nil, err
	}
	text, err := f.read(file)
	if err != nil {
		return nil, err
	}
	return load.WithCorosync(cluster, strings.NewReader(text), file)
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
		cluster, err = from.cluster(s)
	}
	if err != nil || s.corosync.path == "" || options.Cluster != nil && cluster.Corosync != nil {
		return cluster, err
	}
	return from.withCorosync(s, cluster)
}
