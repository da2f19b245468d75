package cli

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/pacesim/pacesim/load"
	"github.com/pacesim/pacesim/model"
)

// cibSource is where the cluster comes from. The zero value means that the
// command line did not say.
type cibSource struct {
	// file is "-" for standard input.
	file string
	live bool
}

// register adds the flags that name a source, of which the last wins.
func (c *cibSource) register(flags *pflag.FlagSet) {
	flags.FuncP("xml-file", "x", "read the cluster from `FILE`", func(file string) error {
		if file == "" {
			return errors.New("the name is empty")
		}
		*c = cibSource{file: file}
		return nil
	})
	flags.BoolFuncP("xml-pipe", "p", "read the cluster from standard input", func(string) error {
		*c = cibSource{file: "-"}
		return nil
	})
	flags.BoolFuncP("live-check", "L", "read the running cluster, with cibadmin", func(string) error {
		*c = cibSource{live: true}
		return nil
	})
}

// read returns the cluster, or an error with crm_simulate's exit status.
func (c cibSource) read(cmd *cobra.Command, opts []load.Option) (*model.Cluster, load.Format, error) {
	return interruptible(cmd.Context(), func() (*model.Cluster, load.Format, error) { return c.wait(cmd.Context(), cmd.InOrStdin(), opts) })
}

func (c cibSource) wait(ctx context.Context, stdin io.Reader, opts []load.Option) (*model.Cluster, load.Format, error) {
	// Pacemaker's tools take this file for the running cluster, unless a shadow is in
	// use, which cibadmin knows how to find.
	standIn := os.Getenv("CIB_file")
	if os.Getenv("CIB_shadow") != "" {
		standIn = ""
	}
	switch {
	case c.live && standIn != "":
		return readCIB(standIn, nil, opts)
	case c.live:
		return queryCluster(ctx, opts)
	case c.file != "":
		return readCIB(c.file, stdin, opts)
	}
	if piped, ok := pipedInput(stdin); ok {
		return readCIB("-", piped, opts)
	}
	if standIn != "" {
		return readCIB(standIn, nil, opts)
	}
	return nil, "", &exitError{exitBadInput, rejection(unreadable + ": name a file, pipe one in, or use --live-check")}
}

// pipedInput returns standard input unless it is a terminal or is empty.
func pipedInput(stdin io.Reader) (io.Reader, bool) {
	if file, ok := stdin.(*os.File); ok {
		switch info, err := file.Stat(); {
		case err != nil, info.Mode()&os.ModeCharDevice != 0:
			return nil, false
		case info.Mode().IsRegular():
			return file, info.Size() > 0
		}
	}
	buffered := bufio.NewReader(stdin)
	_, err := buffered.Peek(1)
	return buffered, !errors.Is(err, io.EOF)
}

func queryCluster(ctx context.Context, opts []load.Option) (*model.Cluster, load.Format, error) {
	output, err := exec.CommandContext(ctx, "cibadmin", "--query").Output()
	if err == nil {
		return readCIB("-", bytes.NewReader(output), append(opts, load.As(load.XML)))
	}
	if errors.Is(err, exec.ErrNotFound) {
		err = errors.New("--live-check needs cibadmin, which is not on the PATH: run it on a cluster node, or name a saved CIB")
	} else if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		said := strings.Join(strings.Fields(string(exit.Stderr)), " ")
		err = fmt.Errorf("cibadmin --query failed: %s", cmp.Or(said, exit.Error()))
	}
	return nil, "", &exitError{exitNotConnected, err}
}
