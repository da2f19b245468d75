package yamldoc

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/pacesim/pacesim/model"
)

func TestFieldsMergeAndRepeat(t *testing.T) {
	document, err := Parse("f.yml", "a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc:\n  w: 0\n  <<: [*a, *b]\n  x: 3\n  w: 4\n")
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, field := range document.Fields().Get("c").Fields() {
		got = append(got, field.Key.Text()+field.Value.Text())
	}
	if want := "[y1 z2 x3 w4]"; fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestErrors(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 30; i++ {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 10))
	}
	for _, test := range []struct{ text, want string }{
		{"- a: 1\n  b: 2\n  c: 3\n d: 4\n- e\n", "f.yml:4: invalid YAML: did not find expected"},
		{"a: 1\nb: \"open\nc: 3\n", "f.yml:2: invalid YAML"},
		{"a: 1\nb: *nothing\nc: 3\n", "f.yml:2: invalid YAML: unknown anchor"},
		{"a:\n\tb: 1\n", "f.yml:2: invalid YAML: the line is indented with a tab"},
		{"```yaml\na: 1\n```\n", "f.yml:1: invalid YAML: the line is a Markdown fence"},
		{"a: 1\nb:\u00a02\nc: 3\n", "no-break space"},
		{"a: 1\n---\nb: 2\n", "f.yml:3: a second YAML document"},
		{"a: &a [*a]\n", "f.yml:1: alias *a is inside"},
		{bomb, "f.yml:6: aliases stand for more than the limit"},
		{strings.Repeat(" ", MaxSize+1), "f.yml: the file is larger than the limit"},
	} {
		if _, err := Parse("f.yml", test.text); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%.40q: got %v, want %s", test.text, err, test.want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("a: &a {b: [1, ~]}\nc:\n  <<: *a\n---\n")
	f.Fuzz(func(t *testing.T, text string) {
		value, err := Parse("f.yml", text)
		if _, ok := errors.AsType[*model.ReadError](err); err != nil && !ok {
			t.Errorf("the error has no place: %v", err)
		}
		if value.Canonical() == "" {
			t.Error("the value has no canonical form")
		}
	})
}
