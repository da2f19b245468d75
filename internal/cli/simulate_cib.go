package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/pacesim/pacesim/cib"
	"github.com/pacesim/pacesim/model"
)

// unreadable begins crm_simulate's message for input that is not XML.
const unreadable = "Could not read input XML"

// readCIB is the one place where the simulate command reads a cluster: from the
// named file or, if that is "-", from r.
func readCIB(file string, r io.Reader) (cluster *model.Cluster, err error) {
	if file == "-" && r != nil {
		cluster, err = cib.Read(r)
	} else {
		cluster, err = cib.ReadFile(file)
	}
	switch {
	case err == nil:
		return cluster, nil
	case errors.Is(err, cib.ErrInvalid):
		return nil, &exitError{exitInvalidConfig, err}
	}
	return nil, &exitError{exitBadInput, fmt.Errorf("%s: %w", unreadable, err)}
}

// cibWriter returns what [saveFile] needs to save a cluster as a CIB.
func cibWriter(cluster *model.Cluster) func(io.Writer) error {
	return func(w io.Writer) error { return cib.Write(w, cluster) }
}
