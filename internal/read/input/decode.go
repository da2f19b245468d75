package input

import (
	"bytes"
	"errors"
	"regexp"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/pacesim/pacesim/model"
)

// declaration finds the encoding that an XML declaration names.
var declaration = regexp.MustCompile(`^\s*<\?xml[^>]*\sencoding\s*=\s*["']([^"']*)`)

// decode takes over data and returns it as UTF-8, without a copy if it is that
// already.
func decode(name string, data []byte) (string, error) {
	declared := declaredDecoder(data)
	if declared != transform.Nop || bytes.HasPrefix(data, []byte("\ufeff")) || !utf8.Valid(data) {
		var err error
		data, _, err = transform.Bytes(unicode.BOMOverride(declared), data)
		if err != nil {
			return "", located(name, err)
		}
		if !utf8.Valid(data) {
			return "", notText(name, data)
		}
	}
	return unsafe.String(unsafe.SliceData(data), len(data)), nil
}

// declaredDecoder returns the decoder for the encoding that an XML declaration
// names, or else transform.Nop. UTF-16 needs none: it has a byte order mark.
func declaredDecoder(data []byte) transform.Transformer {
	label := declaration.FindSubmatch(bytes.ToLower(data[:min(len(data), 256)]))
	if label == nil || bytes.HasPrefix(label[1], []byte("utf")) {
		return transform.Nop
	}
	named, err := htmlindex.Get(string(label[1]))
	if err != nil {
		return transform.Nop
	}
	return named.NewDecoder()
}

// notText reports the line of the first byte that is not UTF-8.
func notText(name string, data []byte) error {
	at := model.Position{File: name}
	for line := range bytes.Lines(data) {
		at.Line++
		if !utf8.Valid(line) {
			break
		}
	}
	return &model.ReadError{Position: at, Err: errors.New("not UTF-8 text: the file is binary, or must be saved again with the encoding UTF-8")}
}
