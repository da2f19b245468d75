package input

import (
	"bytes"
	"errors"
	"strings"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/pacesim/pacesim/model"
)

// decode takes over data and returns it as UTF-8, without a copy if it is that
// already.
func decode(name string, data []byte) (string, error) {
	declared := declaredDecoder(data)
	if declared != transform.Nop || bytes.HasPrefix(data, []byte("\ufeff")) || !utf8.Valid(data) {
		var err error
		if data, _, err = transform.Bytes(unicode.BOMOverride(declared), data); err != nil {
			return "", located(name, err)
		}
		if !utf8.Valid(data) {
			return "", notText(name, data)
		}
	}
	return unsafe.String(unsafe.SliceData(data), len(data)), nil
}

// declaredDecoder returns the decoder for the 8-bit encoding that an XML
// declaration names, or else transform.Nop. The indexes of x/text would find it
// too, but they build large maps whenever the program starts.
func declaredDecoder(data []byte) transform.Transformer {
	head := strings.TrimSpace(string(data[:min(len(data), 256)]))
	declaration, _, _ := strings.Cut(head, "?>")
	_, rest, found := strings.Cut(declaration, "encoding")
	if !found || !strings.HasPrefix(declaration, "<?xml") {
		return transform.Nop
	}
	label, _, _ := strings.Cut(strings.TrimLeft(strings.ReplaceAll(rest, "'", `"`), "=\" \t\r\n"), `"`)
	plain := strings.NewReplacer("-", "", "_", "", " ", "", "latin1", "iso88591")
	label = plain.Replace(strings.ToLower(label))
	for _, candidate := range charmap.All {
		if table, ok := candidate.(*charmap.Charmap); ok && plain.Replace(strings.ToLower(table.String())) == label {
			return table.NewDecoder()
		}
	}
	return transform.Nop
}

// notText reports the line of the first byte that is not UTF-8.
func notText(name string, data []byte) error {
	at := model.Position{File: name}
	for line := range bytes.Lines(data) {
		if at.Line++; !utf8.Valid(line) {
			break
		}
	}
	return &model.ReadError{Position: at, Err: errors.New("not UTF-8 text: the file is binary, or must be saved again with the encoding UTF-8")}
}
