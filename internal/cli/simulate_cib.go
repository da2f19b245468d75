package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/pacesim/pacesim/cib"
	"github.com/pacesim/pacesim/load"
	"github.com/pacesim/pacesim/model"
)

// unreadable begins crm_simulate's message for input that is not XML.
const unreadable = "Could not read input XML"

// readCIB is the one place where the simulate command reads a cluster: from the
// named file or, if that is "-", from r.
func readCIB(file string, r io.Reader, opts []load.Option) (cluster *model.Cluster, format load.Format, err error) {
	if file == "-" && r != nil {
		cluster, format, err = load.Reader(r, "standard input", opts...)
	} else {
		cluster, format, err = load.File(file, opts...)
	}
	switch {
	case err == nil:
		return cluster, format, nil
	case errors.Is(err, cib.ErrInvalid):
		return nil, format, &exitError{exitInvalidConfig, err}
	case format == "", format == load.XML:
		err = fmt.Errorf("%s: %w", unreadable, err)
	}
	return nil, format, &exitError{exitBadInput, err}
}

// cibWriter returns what [saveFile] needs to save a cluster as a CIB.
func cibWriter(cluster *model.Cluster) func(io.Writer) error {
	return func(w io.Writer) error { return cib.Write(w, cluster) }
}
