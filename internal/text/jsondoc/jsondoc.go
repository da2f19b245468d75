// Package jsondoc is the one form in which answers are written as JSON.
package jsondoc

import (
	"encoding/json"
	"io"
)

// Header begins an answer. Embed it first.
type Header struct {
	// Version changes only if a field goes away or takes another meaning.
	Version int `json:"format_version"`
}

// Current returns the header of all that this release writes.
func Current() Header { return Header{Version: 1} }

// Write writes a document for people to read too: indented, and with "<" as it is.
func Write[T any](w io.Writer, document T) error {
	out := json.NewEncoder(w)
	out.SetIndent("", "  ")
	out.SetEscapeHTML(false)
	return out.Encode(document)
}
