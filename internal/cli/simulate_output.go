package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/pacesim/pacesim/internal/base/release"
	"github.com/pacesim/pacesim/internal/text/term"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/render"
)

// saveFiles writes the final CIB last, so that a failure leaves the input of
// --in-place as it was.
func (s *simulation) saveFiles(result *pengine.Result, final *model.Cluster) error {
	dot := render.DOTOptions{IDs: s.verbosity > 0}
	cannotWrite := func(error) int { return exitCannotWrite }
	for _, file := range []struct {
		path   string
		kind   fileKind
		write  func(io.Writer) error
		status func(error) int
	}{
		{s.inputFile, clusterFile, cibWriter(result.Input), fileStatus},
		{s.graphFile, privateReport, func(w io.Writer) error { return render.GraphXML(w, result.Transition) }, cannotWrite},
		{s.dotFile, reportFile, func(w io.Writer) error { return render.DOT(w, result.Transition, dot) }, cannotWrite},
		{s.outputFile, clusterFile, cibWriter(final), fileStatus},
	} {
		if file.path == "" {
			continue
		}
		if err := file.kind.save(s.cmd, file.path, file.write); err != nil {
			return &exitError{file.status(err), err}
		}
	}
	return nil
}

// fileStatus is the exit status for a file that could not be written.
func fileStatus(err error) int {
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return exitNoSuchObject
	case errors.Is(err, fs.ErrPermission):
		return exitNoPermission
	}
	return exitCannotWrite
}

// report writes the normal output. The result is nil if the run failed.
func (s *simulation) report(result *pengine.Result, status int) error {
	if s.format == xmlFormat {
		opts := render.XMLOptions{Options: s.show, Command: commandLine(s.cmd), ExitStatus: status, Errors: s.complaints}
		return s.print(func(w io.Writer) error { return render.XML(w, result, opts) })
	}
	var err error
	switch {
	case result == nil:
	case s.format == textFormat:
		err = s.print(func(w io.Writer) error { return render.Text(w, result, s.show) })
	case s.format == jsonFormat:
		err = s.print(func(w io.Writer) error { return render.JSON(w, result) })
	}
	for _, complaint := range s.complaints {
		fmt.Fprintln(s.cmd.ErrOrStderr(), term.Safe(complaint))
	}
	return err
}

// print sends normal output to where it was asked for.
func (s *simulation) print(write func(io.Writer) error) error {
	if s.format == noFormat {
		return nil
	}
	kind := reportFile
	if s.show.ShowValues {
		kind = privateReport
	}
	if err := kind.save(s.cmd, s.destination, write); err != nil {
		return &exitError{fileStatus(err), err}
	}
	return nil
}

// writeVersion names the release of Pacemaker first, because programs that call
// crm_simulate choose their flags by it.
func (s *simulation) writeVersion(w io.Writer) error {
	if s.format == xmlFormat {
		return s.writeXML(w, `  <version program="Pacemaker" version="3.0.0" author="the pacesim contributors" build=`+
			quoteXML("pacesim "+release.Version())+" features=\"\"/>\n")
	}
	_, err := fmt.Fprintf(w, "Pacemaker 3.0.0\nSimulated by pacesim %s\n", release.Version())
	return err
}
