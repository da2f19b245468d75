package pasted

import (
	"strings"
	"testing"

	"github.com/pacesim/pacesim/model"
)

func TestLines(t *testing.T) {
	for name, test := range map[string]struct{ text, want string }{
		"line endings":        {"a\r\nb\rc\r\r\n\nd \\ \r\n", "a\nb\nc\n\nd \\\n"},
		"colors":              {"\x1b[1;32mnode\x1b[0m\x1b[K a \x1b[", "node a \x1b["},
		"invisible":           {"\ufeffno\u200bde", "node"},
		"odd spaces":          {"a\u00a0b=\"c\u00a0d\"", `a b="c d"`},
		"odd space in value":  {"a b=\"c\u00a0d\"", "a b=\"c\u00a0d\""},
		"curly quotes":        {"a=“b c” d=”10″ ‘e=“f”’", `a="b c" d="10" 'e="f"'`},
		"quotes in value":     {`a="it’s “so” – \" ”"`, `a="it’s “so” – \" ”"`},
		"odd quote":           {"# it's\na=“b”", "# it's\na=\"b\""},
		"continued value":     {"a=\"b \\\n“c”\"", "a=\"b \\\n“c”\""},
		"dashes":              {"–inf: −5 a‑b x=–INFINITY –group —force –f", "-inf: -5 a-b x=-INFINITY --group --force -f"},
		"mail":                {"> > a \\\n>> \tb\n>\n>c", "a \\\n\tb\n\nc"},
		"prompts":             {"> [root@n1 ~]# a\ncrm(live)# b", "a\nb"},
		"quoted-printable":    {"=09params ip=3D\"1=\n0\" \\\nop a=3Db=\nc\nd", "\tparams ip=\"10\" \\\n\\\nop a=bc\n\nd"},
		"hex is left":         {"uuid=3D41 id=3D", "uuid=3D41 id=3D"},
		"HTML":                {"&nbsp; meta a=&quot;b&quot; \\<br>\n&gt; c", "  meta a=\"b\" \\\nc"},
		"entities are left":   {`<a b="x=&quot;&nbsp;"/>`, `<a b="x=&quot;&nbsp;"/>`},
		"a blog's quote":      {"a=”b&#8221; &#8211;group", `a="b" --group`},
		"archived spaces":     {"? ? op a=\"? ?\"\nip?? (x):? ?Started\nWhy?", "    op a=\"? ?\"\nip   (x):   Started\nWhy?"},
		"archived unit":       {"systemd:vpn at home at last", "systemd:vpn@home at last"},
		"links":               {"a.b <http://a.b> c=\"see <http://d.e>\"", "a.b c=\"see <http://d.e>\""},
		"bold":                {"> *node a*\n* Node a: *\n*** b ***", "node a\n* Node a: *\n*** b ***"},
		"margins":             {" 9 node a\n10 primitive b C\n| d", "node a\nprimitive b C\nd"},
		"markup":              {"<pre>node a\nb=c</pre>\n[code]d[/code]\nIt: ```node e\nf```\n```text\n> ```\n`node g`", "node a\nb=c\nd\nnode e\nf\n```text\n```\nnode g"},
		"escapes":             {`Online: \[ a\_b \]`, "Online: [ a_b ]"},
		"Latin-1":             {"Â\u00a0Â op", "  op"},
		"arrows":              {"a=b  <-- this\nc \\ <<<< d\ne=\"f <-- g\" <<< \"h\" <<-E", "a=b\nc \\\ne=\"f <-- g\" <<< \"h\" <<-E"},
		"listed commands":     {"1. pcs a\n * `crm b`\n* pcsd", "pcs a\n crm b\n* pcsd"},
		"bytes are left":      {"a=\xe9", "a=\xe9"},
		"comments are left":   {"# pcs status", "# pcs status"},
		"escaped escape ends": {`a="\\" “b”`, `a="\\" "b"`},
	} {
		var texts []string
		for _, line := range Lines(test.text) {
			texts = append(texts, line.Text)
		}
		if got := strings.Join(texts, "\n"); got != test.want {
			t.Errorf("%s: %q became %q, want %q", name, test.text, got, test.want)
		}
	}
}

func TestPrompts(t *testing.T) {
	for _, want := range []Line{
		{Prefix: "[root@n1 ~]# ", Text: "ls", Prompt: ShellPrompt},
		{Prefix: "[me@n1 my dir]$ ", Text: "ls", Prompt: ShellPrompt},
		{Prefix: "root@n1:~# ", Text: "ls", Prompt: ShellPrompt},
		{Prefix: "n1:/etc # ", Text: "ls", Prompt: ShellPrompt},
		{Prefix: "[ALL]# ", Text: "ls", Prompt: ShellPrompt},
		{Prefix: "[A] # ", Text: "ls", Prompt: ShellPrompt},
		{Prefix: "~]# ", Text: "ls", Prompt: ShellPrompt},
		{Prefix: "n1 ~]# ", Text: "ls", Prompt: ShellPrompt},
		{Prefix: "(venv) [root@n1 ~]# ", Text: "ls", Prompt: ShellPrompt},
		{Prefix: "[root@n1 ~]#", Text: "ls", Prompt: ShellPrompt},
		{Prefix: "root@n1:~#", Text: "ls", Prompt: ShellPrompt},
		{Prefix: "root@n1 ~ # ", Text: "ls", Prompt: ShellPrompt},
		{Prefix: "n1 ~ $ ", Text: "ls", Prompt: ShellPrompt},
		{Prefix: "root # ", Text: "ls", Prompt: ShellPrompt},
		{Text: "[a b] # c"},
		{Text: "cd /etc # c"},
		{Text: "ls me@n1 # c"},
		{Prefix: "n1#", Prompt: ShellPrompt},
		{Prefix: "  $ ", Text: "ls", Prompt: ShellPrompt},
		{Prefix: "crm(live/n1)configure# ", Text: "show", Prompt: CRMPrompt, Level: "configure"},
		{Prefix: "> ", Text: "op monitor"},
		{Text: "$id=a"},
		{Text: "commit # now"},
		{Text: "pattern:node1$ sbd"},
		{Text: "n1: ipmi # first"},
		{Text: "[ a b ]# c"},
	} {
		if got := Lines(want.Prefix + want.Text)[0]; got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestSource(t *testing.T) {
	source := &Source{File: "web.crm"}
	source.Define("db", 3)
	source.Warn(model.Warning{Message: "ignored"})
	if got := source.Locate("db").String() + " " + source.Locate("other").String(); got != "web.crm:3 web.crm" {
		t.Errorf("located at %q", got)
	}
	if got := source.Warnings(); len(got) != 1 || got[0].Message != "ignored" {
		t.Errorf("warnings = %v", got)
	}
}
