// Package load opens a cluster in whichever form it comes: CIB XML, the JSON form
// of [model.Cluster], crm shell syntax, pcs commands, the listings of pcs, or a whole
// post that has some of these among prose and status texts. The format is told from
// the content, never from the file's name. Any of them may be compressed with
// bzip2 or gzip, as pe-input files are. Of a support bundle, such as crm_report's or a
// sosreport, it reads the newest CIB and corosync.conf.
//
// Listings and status texts leave things out. [model.Cluster.Assumptions] tells what
// was taken for those.
package load

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/pacesim/pacesim/cib"
	"github.com/pacesim/pacesim/crmsh"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/read/assemble"
	"github.com/pacesim/pacesim/internal/read/bundle"
	"github.com/pacesim/pacesim/internal/read/input"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pcs"
)

// Format is a way of writing a cluster down.
type Format string

// The formats.
const (
	XML  Format = "xml"
	JSON Format = "json"
	CRM  Format = "crm"
	PCS  Format = "pcs"
	// Post is a listing from pcs, or any text that has to be taken apart.
	Post Format = "post"
	// Bundle is a support bundle: a folder or a tar archive, with a CIB somewhere in it.
	Bundle Format = "bundle"
)

// ErrUnknownFormat is the cause of the error for text in none of the formats.
var ErrUnknownFormat = errors.New("not a cluster")

// Option changes how a cluster is read.
type Option func(*options)

type options struct {
	format    Format
	cib       []cib.Option
	now       time.Time
	asWritten bool
	// status, unless nil, returns a status text and its name.
	status func() (name, text string, err error)
}

// As reads the given format, whatever the content looks like. The empty format
// leaves it to the content.
func As(format Format) Option { return func(o *options) { o.format = format } }

// Lenient turns XML's departures from the schema into warnings, as
// [cib.Lenient] does. It has no effect on the other formats.
func Lenient() Option { return func(o *options) { o.cib = append(o.cib, cib.Lenient()) } }

// AsWritten leaves a fragment without the fence device that is otherwise assumed for it.
func AsWritten() Option { return func(o *options) { o.asWritten = true } }

// At says when the commands in a text are given, which is when the lifetime of a move
// or ban begins. The time that a status shows comes first. With neither, it is the start
// of 2025, where the scheduler's clock stands unless it is set.
func At(now time.Time) Option { return func(o *options) { o.now = now } }

// StatusFile gives the cluster the status that the file at path shows, in place of
// any other. That is what crm_mon, "pcs status" or "crm status" printed, as text or
// XML, or the tables of SAPHanaSR-showAttr. The empty path changes nothing.
func StatusFile(path string) Option {
	if path == "" {
		return nil
	}
	return func(o *options) {
		o.status = func() (string, string, error) {
			text, err := input.ReadFile(path)
			return path, text, err
		}
	}
}

// StatusReader is [StatusFile] for a stream, which messages call name.
func StatusReader(r io.Reader, name string) Option {
	return func(o *options) {
		o.status = func() (string, string, error) {
			text, err := input.Read(r)
			if err != nil {
				return "", "", inFile(name, err)
			}
			return name, text, nil
		}
	}
}

// File reads the cluster in the file at path. It also returns the format that it
// read, or failed to read; that is empty if it did not get so far. Any error is a
// [*model.ReadError].
func File(path string, opts ...Option) (*model.Cluster, Format, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, "", unopened(path, err)
	}
	defer file.Close() //nolint:errcheck // It was only read.
	return Reader(file, path, opts...)
}

// Reader is [File] for a stream, which messages call name.
func Reader(r io.Reader, name string, opts ...Option) (*model.Cluster, Format, error) {
	support, r := bundle.Sniff(r, name)
	if support != nil {
		return fromBundle(support, opts)
	}
	text, err := input.Read(r)
	if err != nil {
		return nil, "", inFile(name, err)
	}
	return parse(name, text, opts)
}

func optionsOf(opts []Option) options {
	o := options{now: time.Unix(value.DefaultTime, 0)}
	for _, opt := range opts {
		if opt != nil {
			opt(&o)
		}
	}
	return o
}

func parse(name, text string, opts []Option) (*model.Cluster, Format, error) {
	o := optionsOf(opts)
	r := &reading{options: o, name: name, text: text}
	if err := r.readStatus(); err != nil {
		return nil, "", err
	}
	cluster, format, err := r.read()
	if err == nil && !o.asWritten && format != XML && format != JSON {
		cluster = assemble.WithFencing(cluster)
	}
	return cluster, format, err
}

func (r *reading) read() (*model.Cluster, Format, error) {
	switch r.format {
	case "":
		return r.byContent()
	case Post:
		return r.asPost()
	}
	return r.as(r.format)
}

// parseAs reads a text that is all in one format.
func (o *options) parseAs(format Format, name, text string) (cluster *model.Cluster, err error) {
	switch format {
	case XML:
		if cluster, err = cib.Parse(name, text, o.cib...); errors.Is(err, cib.ErrMalformed) {
			cluster, err = asPasted(text, err, func(clean string) (*model.Cluster, error) { return cib.Parse(name, clean, o.cib...) })
		}
	case JSON:
		if cluster, err = parseJSON(name, text); err != nil {
			cluster, err = asPasted(text, err, func(clean string) (*model.Cluster, error) { return parseJSON(name, clean) })
		}
	case CRM:
		cluster, err = crmsh.ParseAt(name, text, o.now)
	case PCS:
		cluster, err = pcs.ParseAt(name, text, o.now)
	case "":
		cause := "it has no CIB XML, JSON, crm shell statements, pcs commands or pcs listing"
		if strings.TrimSpace(text) == "" {
			cause = "it is empty"
		}
		err = inFile(name, fmt.Errorf("%w: %s", ErrUnknownFormat, cause))
	default:
		err = inFile(name, fmt.Errorf("there is no format %q", format))
	}
	return cluster, err
}

// inFile returns err as an error in the named file.
func inFile(name string, err error) *model.ReadError {
	located, ok := errors.AsType[*model.ReadError](err)
	if !ok {
		located = &model.ReadError{Err: err}
	}
	located.File = name
	return located
}
