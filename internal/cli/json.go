package cli

import (
	"encoding/json"
	"io"
)

// jsonHeader begins a command's JSON. The version changes only if a field goes away
// or takes another meaning.
type jsonHeader struct {
	Version int `json:"format_version"`
}

var jsonV1 = jsonHeader{Version: 1}

func writeJSON[T any](w io.Writer, document T) error {
	out := json.NewEncoder(w)
	out.SetIndent("", "  ")
	out.SetEscapeHTML(false)
	return out.Encode(document)
}
