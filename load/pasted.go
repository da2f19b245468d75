package load

import (
	"errors"

	"github.com/pacesim/pacesim/cib"
	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/model"
)

// maxPasted is the longest XML or JSON that is suspected of having been pasted.
const maxPasted = 16 << 20

// asPasted gives a document that could not be read a second chance, without the
// prompts, mail quoting and typography that pasting adds. Of two errors it
// returns the one that is found later in the text.
func asPasted(text string, first error, parse func(string) (*model.Cluster, error)) (*model.Cluster, error) {
	if len(text) > maxPasted {
		return nil, first
	}
	cluster, err := parse(pasted.Document(text))
	if err == nil || errors.Is(err, cib.ErrInvalid) || lineOf(err) > lineOf(first) {
		return cluster, err
	}
	return nil, first
}

func lineOf(err error) int {
	if located, ok := errors.AsType[*model.ReadError](err); ok {
		return located.Line
	}
	return 0
}
