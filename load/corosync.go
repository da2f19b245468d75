package load

import (
	"errors"
	"io"

	"github.com/pacesim/pacesim/internal/read/corosync"
	"github.com/pacesim/pacesim/internal/read/input"
	"github.com/pacesim/pacesim/model"
)

// WithCorosync returns a copy of a cluster that has the settings of a corosync.conf. The
// name is for messages. What the cluster knows of SBD stays, since that is set up elsewhere.
func WithCorosync(cluster *model.Cluster, r io.Reader, name string) (*model.Cluster, error) {
	if cluster == nil || r == nil {
		return nil, errors.New("the cluster or the reader is nil")
	}
	text, err := input.Read(r)
	if err != nil {
		return nil, &model.ReadError{Position: model.Position{File: name}, Err: err}
	}
	settings, err := corosync.Parse(name, text)
	if err != nil {
		return nil, err
	}
	if cluster.Corosync != nil {
		settings.SBD = cluster.Corosync.SBD
	}
	completed := *cluster
	completed.Corosync = settings
	return &completed, nil
}
