package bundle

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"path"
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/internal/read/pasted"
)

// Kind is what a file holds.
type Kind int

// The kinds.
const (
	other Kind = iota
	archive
	// SchedulerInput is a pe-input, pe-warn or pe-error file.
	SchedulerInput
	// CIB is any other file that holds one, with or without a status.
	CIB
	// Corosync is a corosync.conf.
	Corosync
	// Log may have lines of Pacemaker's or Corosync's among others.
	Log
	// Status may be what "pcs status", "crm status" or crm_mon printed.
	Status
)

var (
	inputName   = pasted.NewPattern(`^pe-(input|warn|error)-(\d+)(\.raw|\.xml)?(\.bz2|\.gz)?$`)
	archiveName = pasted.NewPattern(`\.(tar(\.(gz|bz2|xz))?|tgz|tbz2?|txz)$`)
	statusName  = pasted.NewPattern(`^(pcs_status|crm_status|crm_mon)(_-.*|\.txt|\.xml)?$`)
	logName     = pasted.NewPattern(`(^|[-_.])log($|[-_.])|^(messages|syslog|journal)`)
)

// kindOf tells what a file of some name may hold.
func kindOf(file string) Kind {
	name := strings.ToLower(path.Base(file))
	switch {
	case inputName.Matches(name):
		return SchedulerInput
	case strings.HasPrefix(name, "._"), strings.HasPrefix(name, "shadow."), strings.Contains(name, ".journal"):
		// These are what macOS adds to archives, drafts of a CIB, and systemd's binary files.
		return other
	case archiveName.Matches(name):
		return archive
	case name == "corosync.conf":
		return Corosync
	case statusName.Matches(name):
		return Status
	case logName.Matches(name):
		return Log
	case strings.Contains(name, "cib"), strings.HasSuffix(name, ".xml"):
		return CIB
	}
	return other
}

// InputName takes apart a name such as "pe-warn-7.bz2". The series is empty for the
// name of any other kind of file.
func InputName(file string) (series string, number int) {
	parts := inputName.Find(strings.ToLower(file[strings.LastIndexAny(file, `/\`)+1:]))
	if parts == nil {
		return "", 0
	}
	number, _ = strconv.Atoi(parts[2]) // Too many digits give the largest number.
	return parts[1], number
}

var cibStart = pasted.NewPattern(`(?s)^[^<\w]*(<\?.*?\?>\s*|<!--.*?-->\s*)*<cib[\s/>]`)

// onlyCIB returns all of r if that begins as a CIB, and otherwise nil.
func onlyCIB(r io.Reader) (io.Reader, error) {
	buffered := bufio.NewReader(r)
	start, err := buffered.Peek(buffered.Size())
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	// Without its zeros, the markup of UTF-16 is that of ASCII.
	if !cibStart().Match(bytes.ReplaceAll(start, []byte{0}, nil)) {
		return nil, nil
	}
	return buffered, nil
}
