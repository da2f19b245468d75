package input

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// bzipped is "hello\n", compressed.
const bzipped = "\x42\x5a\x68\x39\x31\x41\x59\x26\x53\x59\xc1\xc0\x80\xe2\x00\x00\x01\x41\x00\x00\x10\x02\x44\xa0\x00\x30\xcd\x00\xc3\x46\x29\x97\x17\x72\x45\x38\x50\x90\xc1\xc0\x80\xe2"

func gzipped(t *testing.T, text string) string {
	t.Helper()
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	if _, err := w.Write([]byte(text)); errors.Join(err, w.Close()) != nil {
		t.Fatal("cannot compress")
	}
	return out.String()
}

func TestRead(t *testing.T) {
	const latin, windows = `<?xml version="1.0" encoding="ISO-8859-1"?>`, `<?xml version='1.0' encoding = 'windows-1252'?>`
	for name, test := range map[string]struct{ data, want string }{
		"empty":             {"", ""},
		"plain":             {"café\r\n", "café\r\n"},
		"UTF-8 mark":        {"\ufeffcafé", "café"},
		"UTF-16LE":          {"\xff\xfea\x00\xe9\x00", "aé"},
		"UTF-16BE":          {"\xfe\xff\x00a\x00\xe9", "aé"},
		"ISO-8859-1":        {latin + "caf\xe9", latin + "café"},
		"Windows-1252":      {windows + "\x80", windows + "€"},
		"mark over label":   {"\ufeff" + latin + "é", latin + "é"},
		"bzip2":             {bzipped, "hello\n"},
		"bzip2, padded":     {bzipped + "\x00\x00\x00\x00", "hello\n"},
		"bzip2, a line end": {bzipped + "\n", "hello\n"},
		"bzip2, twice":      {bzipped + bzipped, "hello\nhello\n"},
		"gzip, padded":      {gzipped(t, "a") + gzipped(t, "b") + "\x00", "ab"},
		"gzip of UTF-16":    {gzipped(t, "\xff\xfea\x00"), "a"},
	} {
		if got, err := Read(strings.NewReader(test.data)); got != test.want || err != nil {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, test.want)
		}
	}
}

func TestDeclaredEncodings(t *testing.T) {
	for label, test := range map[string]struct{ data, want string }{
		"latin2":          {"\xb3", "ł"},
		"l1":              {"\xe9", "é"},
		"cp1252":          {"\x80", "€"},
		"ISO_8859-1:1987": {"\xe9", "é"},
		"Shift_JIS":       {"\x82\xa0", "あ"},
		"UTF-16":          {"é", "é"}, // saved again as UTF-8, with its old declaration
	} {
		head := `<?xml version="1.0" encoding="` + label + `"?>`
		if got, err := Read(strings.NewReader(head + test.data)); got != head+test.want || err != nil {
			t.Errorf("%s: got %q, %v", label, got, err)
		}
	}
}

func TestDataCutShortIsNeverMisread(t *testing.T) {
	for _, data := range []string{bzipped, gzipped(t, "hello\n")} {
		for n := len("BZh"); n < len(data); n++ {
			// The padding may happen to supply the last bytes, which are then checked.
			if got, err := Read(strings.NewReader(data[:n])); err == nil && got != "hello\n" {
				t.Errorf("%d bytes of %q read as %q", n, data, got)
			}
		}
	}
}

func TestReadErrors(t *testing.T) {
	for data, want := range map[string]string{
		"a\ncaf\xe9\nb": "line 2: not UTF-8",
		bzipped[:20]:    "cannot decompress this bzip2",
		"\x1f\x8b":      "cannot decompress this gzip",
	} {
		if _, err := Read(strings.NewReader(data)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", data, err, want)
		}
	}
}

func TestReadFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "cluster")
	if _, err := ReadFile(path); !errors.Is(err, fs.ErrNotExist) || strings.Count(err.Error(), path) != 1 {
		t.Errorf("missing file: %v", err)
	}
	large := strings.Repeat("0123456789", 500_000)
	if err := os.WriteFile(path, []byte(large), 0o600); err != nil {
		t.Fatal(err)
	}
	if got, err := ReadFile(path); got != large || err != nil {
		t.Errorf("got %d bytes, %v; want %d", len(got), err, len(large))
	}
	if err := os.Truncate(path, MaxSize+1); err != nil {
		t.Fatal(err)
	}
	if _, err := ReadFile(path); !errors.Is(err, ErrTooLarge) {
		t.Errorf("oversized file: %v", err)
	}
}

func TestStreamLimit(t *testing.T) {
	if _, err := readAll(strings.NewReader("1234"), 4); err != nil {
		t.Errorf("at the limit: %v", err)
	}
	if _, err := readAll(strings.NewReader("12345"), 4); !errors.Is(err, ErrTooLarge) {
		t.Errorf("past the limit: %v", err)
	}
}
