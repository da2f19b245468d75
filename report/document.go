package report

import (
	"bufio"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"strings"
)

//go:embed assets/*.css assets/*.js assets/dagre/dagre.min.js assets/dagre/LICENSE
var assets embed.FS

// heading is the top of a page: the question, and its answer.
type heading struct {
	Title    string `json:"title"`
	Question string `json:"question"`
	Tone     tone   `json:"tone"`
	Answer   string `json:"answer"`
	// Details follow the answer, and Notes say what was assumed.
	Details []sentence `json:"details"`
	Notes   []string   `json:"notes,omitempty"`
}

// sentence is a line of a heading. It may lead to the explanation of a resource.
type sentence struct {
	Mark     mark   `json:"mark"`
	Text     string `json:"text"`
	Resource string `json:"resource,omitempty"`
}

// tone is how good an answer is.
type tone string

const (
	calm    tone = "calm"
	busy    tone = "busy"
	harmful tone = "harmful"
)

// The scripts build the page from the data, and set only text, never markup. The
// policy makes the browser hold them to that: it runs and loads nothing else.
const skeleton = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; base-uri 'none'; img-src data:; style-src '%s'; script-src '%s'; require-trusted-types-for 'script'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<link rel="icon" href="data:,">
<title>%s</title>
<style>%s</style>
</head>
<body>
<noscript>%s<p>The rest of this report needs JavaScript.</p></noscript>
<script id="data" type="application/json">%s</script>
<script>%s</script>
</body>
</html>
`

// writeDocument writes a page whose scripts show data.
func writeDocument[T any](w io.Writer, h heading, data T, style, script string) error {
	encoded, err := json.Marshal(data) // escapes "<", so nothing in it can end the element
	if err != nil {
		return err
	}
	plain := "<p>" + html.EscapeString(h.Question) + "</p><h1>" + html.EscapeString(h.Answer) + "</h1>"
	for _, s := range h.Details {
		plain += "<p>" + html.EscapeString(s.Text) + "</p>"
	}
	title := strings.TrimPrefix(h.Title+" · pacesim", " · ")
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, skeleton, digest(style), digest(script), html.EscapeString(title), style, plain, encoded, script)
	return out.Flush()
}

// bundle joins assets. A browser hashes a script with Unix line ends, whatever
// those of the checkout were.
func bundle(names ...string) string {
	var all strings.Builder
	for _, name := range names {
		content, _ := assets.ReadFile("assets/" + name) // embedded, and every test reads them
		all.Write(content)
	}
	return strings.ReplaceAll(all.String(), "\r\n", "\n")
}

func digest(content string) string {
	sum := sha256.Sum256([]byte(content))
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}

// phrases stores each distinct text once, which keeps a large page small.
type phrases struct {
	list  []string
	index map[string]phrase
	size  int // in bytes
}

// phrase is an index in a page's phrases. Zero is the empty text.
type phrase int

func (p *phrases) add(text string) phrase {
	if p.index == nil {
		p.list, p.index = []string{""}, map[string]phrase{"": 0}
	}
	i, ok := p.index[text]
	if !ok {
		i = phrase(len(p.list))
		p.index[text], p.list, p.size = i, append(p.list, text), p.size+len(text)
	}
	return i
}
