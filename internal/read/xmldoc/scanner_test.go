package xmldoc

import (
	"encoding/xml"
	"errors"
	"io"
	"strings"
	"testing"
)

func parse(text string) (*Element, *SyntaxError) {
	s := NewScanner(text)
	var root *Element
	if s.Child() {
		root = s.Element(Start)
		s.Skip()
	}
	return root, s.Err()
}

var wellFormed = []struct{ text, want string }{
	{`<a/>`, "<a/>\n"},
	{"\ufeff<?xml version='1.0'?>\n<!DOCTYPE a SYSTEM 'a.dtd'><!-- x --><a ></a\n>\n", "<a/>\n"},
	{`<a x = 'it"s' y="&lt;&#101;&#x30;&amp;é>"/>`, `<a x="it&quot;s" y="&lt;e0&amp;é&gt;"/>` + "\n"},
	{"<a x='1\r\n2\t3&#10;'/>", `<a x="1 2 3&#x0A;"/>` + "\n"},
	{"<a><?pi > ?><!-- <b/> & --> t&amp; <![CDATA[<c>]]></a>", "<a>\n  <!-- <b/> & -->\n  t&amp;\n  &lt;c&gt;\n</a>\n"},
	{
		// Each tag begins like the one before it.
		`<a><b x="1" y="2"/><b x="3"/><bb x="4" yy="5"/><bb x="&lt;" yy="6" z="7"/><b xx="8"/></a>        `,
		"<a>\n" + `  <b x="1" y="2"/>` + "\n" + `  <b x="3"/>` + "\n" + `  <bb x="4" yy="5"/>` + "\n" +
			`  <bb x="&lt;" yy="6" z="7"/>` + "\n" + `  <b xx="8"/>` + "\n</a>\n",
	},
}

func TestWellFormed(t *testing.T) {
	for _, test := range wellFormed {
		root, err := parse(test.text)
		if err != nil {
			t.Errorf("%q: %v", test.text, err)
		} else if got := format(t, root); got != test.want {
			t.Errorf("%q: got %q, want %q", test.text, got, test.want)
		}
	}
}

var malformed = []struct {
	text  string
	line  int
	cause string
}{
	{" \n", 1, "no XML"},
	{"$ cibadmin -Q\n<a/>", 1, "text before"},
	{"<a/>\n$ ", 2, "text after"},
	{"<a/><a/>", 1, "second document"},
	{"<a>\n<b>\n", 2, "inside the <b> of line 2"},
	{"<a>\n<b>\n</a>", 3, "does not match the <b> of line 2"},
	{"<a></ab>", 1, "does not match"},
	{"</a>", 1, "closes nothing"},
	{"<a x", 1, "cut short"},
	{`<a><b x="1" y="2"/><b x="1" x="2"/></a>      `, 1, "x twice"},
	{`<a x="1"y="2"/>`, 1, "a space"},
	{"<a x=“1”/>", 1, "curly quote"},
	{"<a\u00a0x='1'/>", 1, "non-breaking space"},
	{`<a x="1><b y="2"/></a>`, 1, "closing straight quote"},
	{`<a x="b & c"/>`, 1, "&amp;"},
	{`<a x="&#0;"/>`, 1, "no known entity"},
	{"<a x=\"\x1b[0m    \"/>    ", 1, `'\x1b'`},
	{"<a x=\"caf\xe9    \"/>    ", 1, "not UTF-8"},
	{"<\x00a\x00", 1, "UTF-16"},
	{"<1a/>", 1, "name of an element"},
	{"<a><!-- -- --></a>", 1, `"--"`},
	{"<a><!-- </a>", 1, "never closed"},
	{`<!DOCTYPE a [<!ENTITY e "x">]><a>&e;</a>`, 1, "entities"},
	{strings.Repeat("<a>", MaxDepth+1), 1, "nested"},
}

func TestMalformed(t *testing.T) {
	for _, test := range malformed {
		_, err := parse(test.text)
		if err == nil || !strings.Contains(err.Cause, test.cause) || Line(test.text, err.Offset) != test.line {
			t.Errorf("%.40q: got %#v, want %q at line %d", test.text, err, test.cause, test.line)
		}
	}
}

func TestPlainBytes(t *testing.T) {
	const letters = 0x6161616161616161
	for c := range uint64(256) {
		for place := range 8 {
			want := 8
			if c < ' ' || c >= 0x80 || c == '"' || c == '&' || c == '<' {
				want = place
			}
			if got := plainBytes(letters&^(0xFF<<(8*place)) | c<<(8*place)); got != want {
				t.Errorf("byte %#x at %d: got %d, want %d", c, place, got, want)
			}
		}
	}
}

// outline lists the elements and attributes that encoding/xml finds. That package
// does not turn the line breaks in a value into spaces.
func outline(text string) (string, error) {
	var out strings.Builder
	decoder := xml.NewDecoder(strings.NewReader(text))
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return strings.NewReplacer("\n", " ", "\r", " ", "\t", " ").Replace(out.String()), nil
		} else if err != nil {
			return "", err
		}
		switch token := token.(type) {
		case xml.StartElement:
			out.WriteString("(" + token.Name.Local)
			for _, attr := range token.Attr {
				out.WriteString("|" + attr.Name.Local + "=" + attr.Value)
			}
		case xml.EndElement:
			out.WriteString(")")
		}
	}
}

// FuzzScanner checks that what the scanner accepts survives being written, and
// that encoding/xml accepts it too and reads the same.
func FuzzScanner(f *testing.F) {
	for _, test := range wellFormed {
		f.Add(test.text)
	}
	for _, test := range malformed {
		f.Add(test.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		root, err := parse(text)
		if err != nil {
			Line(text, err.Offset) // panics if it is out of range
			return
		}
		written := format(t, root)
		if _, err := parse(written); err != nil {
			t.Fatalf("wrote %q: %v", written, err)
		}
		// The two differ over namespaces, the names that XML's fifth edition
		// added, and how closely they check declarations.
		agreed := !strings.Contains(text, "<?xml") && !strings.Contains(text, "<!DOCTYPE") &&
			!strings.ContainsFunc(text, func(r rune) bool { return r == ':' || r > '~' && r != 'é' })
		if !agreed {
			return
		}
		want, oracleErr := outline(text)
		if oracleErr != nil {
			t.Fatalf("accepted, but: %v", oracleErr)
		}
		if got, _ := outline(written); got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func format(t *testing.T, root *Element) string {
	t.Helper()
	var text strings.Builder
	if err := Write(&text, root, nil); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestCopyPrintsWhatTheTreeWould(t *testing.T) {
	const text = `<a><b x='"&amp;'><!-- c --><d></d>e &lt; f<g><h/></g></b><b/><b> </b></a>`
	s := NewScanner(text)
	root := s.Element(s.Next())
	want := format(t, root)
	deferred := Deferred{}
	for _, b := range root.Children {
		b.Children, deferred[b] = nil, func(p *Printer) { p.Copy(text, b.Offset) }
	}
	var got strings.Builder
	if err := Write(&got, root, deferred); err != nil || got.String() != want {
		t.Errorf("got %v and\n%s\nwant\n%s", err, &got, want)
	}
}
