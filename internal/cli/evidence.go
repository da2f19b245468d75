package cli

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"hash"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/pacesim/pacesim/internal/text/flagtext"
	"github.com/pacesim/pacesim/internal/text/secret"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/render"
)

// inputLog takes the SHA-256 of each input as it is read, since a pipe cannot be read twice
// and a file may change. A nil log only reads.
type inputLog struct{ inputs []*input }

// input is a file, or standard input. A file is opened when it is first needed, and closed
// at its end.
type input struct {
	name   string
	reader io.Reader
	file   *os.File
	sum    hash.Hash
}

// open returns a file, or standard input for "-".
func (l *inputLog) open(cmd *cobra.Command, name string) *input {
	in := &input{name: name}
	if name == "-" {
		in.name, in.reader = "standard input", cmd.InOrStdin()
	}
	if l != nil {
		in.sum = sha256.New()
		l.inputs = append(l.inputs, in)
	}
	return in
}

func (in *input) ready() error {
	if in.reader != nil {
		return nil
	}
	file, err := os.Open(in.name)
	if err != nil {
		return withoutPath(err)
	}
	in.reader, in.file = file, file
	return nil
}

// withoutPath leaves the name of the file to the reader's message.
func withoutPath(err error) error {
	if located, ok := errors.AsType[*fs.PathError](err); ok {
		return located.Err
	}
	return err
}

func (in *input) Read(p []byte) (int, error) {
	if err := in.ready(); err != nil {
		return 0, err
	}
	n, err := in.reader.Read(p)
	if in.sum != nil {
		in.sum.Write(p[:n])
	}
	if err != nil {
		_ = in.Close() // It was only read.
	}
	return n, withoutPath(err)
}

// Stat lets a reader learn the size of a file before it reads it.
func (in *input) Stat() (fs.FileInfo, error) {
	if err := in.ready(); err != nil {
		return nil, err
	}
	if file, ok := in.reader.(fs.File); ok {
		return file.Stat()
	}
	return nil, errors.ErrUnsupported
}

func (in *input) Close() error {
	if in.file == nil {
		return nil
	}
	return in.file.Close()
}

// evidence names the inputs that have been read, and the question that cmd asks of them.
func (l *inputLog) evidence(cmd *cobra.Command) render.Evidence {
	e := render.Evidence{Question: questionOf(cmd)}
	for _, in := range l.inputs {
		e.Inputs = append(e.Inputs, render.Input{Name: in.name, SHA256: hex.EncodeToString(in.sum.Sum(nil))})
	}
	return e
}

// outputFlags choose how an answer is made and shown, not what it is.
var outputFlags = []string{"output", "title", "html", "json", "markdown", "all", "workers"}

// questionOf returns the command line, without what is secret or only about the output.
func questionOf(cmd *cobra.Command) string {
	words := slices.Concat([]string{"pacesim", cmd.Name()}, cmd.Flags().Args())
	typed := commandLine(cmd)
	flags := pflag.NewFlagSet(cmd.Name(), pflag.ContinueOnError)
	flags.AddFlagSet(cmd.Flags())
	// These words have been parsed once before, and this sets nothing.
	_ = flags.ParseAll(typed[min(1, len(typed)):], func(flag *pflag.Flag, value string) error {
		switch {
		case slices.Contains(outputFlags, flag.Name):
		case flag.NoOptDefVal == "":
			words = append(words, "--"+flag.Name, shownValue(flag.Name, value))
		case value == flag.NoOptDefVal:
			words = append(words, "--"+flag.Name)
		default:
			words = append(words, "--"+flag.Name+"="+value)
		}
		return nil
	})
	return flagtext.Quote(words...)
}

// shownValue returns what may be shown of a flag's value.
func shownValue(flag, value string) string {
	for _, kind := range model.EventKinds() {
		if kind.Name != flag {
			continue
		}
		event, err := flagtext.Parse(kind, value)
		if err != nil {
			break
		}
		_, typed := model.Describe(event)
		_, shown := model.Describe(secret.Event(event))
		if shown.Value != typed.Value {
			return flagtext.Value(kind.Form, shown)
		}
	}
	return secret.Text(value)
}
