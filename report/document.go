package report

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"html/template"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pacesim/pacesim/internal/base/release"
	"github.com/pacesim/pacesim/internal/text/secret"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/render"
)

//go:embed assets/*.html assets/*.css assets/*.js assets/dagre/dagre.min.js assets/dagre/LICENSE
var assets embed.FS

// document is all of a page that is written out, and needs no script.
type document struct {
	Title    string
	Heading  heading
	Notes    []string
	Findings []finding
	// A story has an Outcome, and a sweep has Failures.
	Outcome  *outcome
	Failures []failureRow

	Assumptions, Warnings []string
	Evidence              render.Evidence
	Version, Clock        string
}

// heading is the top of a page: the question, and its answer.
type heading struct {
	Question string
	Tone     tone
	Answer   string
	// Details are the rest of the verdict, and Causes say why.
	Details, Causes []sentence
}

// sentence is a line of a heading. It may lead to the explanation of a resource.
type sentence struct {
	Mark           mark
	Text, Resource string
}

func (h *heading) tell(m mark, text string) {
	h.Details = append(h.Details, sentence{Mark: m, Text: text})
}

// tone is how good an answer is.
type tone string

const (
	calm    tone = "calm"
	busy    tone = "busy"
	harmful tone = "harmful"
)

// documentOf fills in what every page has.
func documentOf(opts Options, clock time.Time, assumptions []string, warnings []model.Warning) *document {
	d := &document{
		Title: opts.Title, Notes: slices.Clone(opts.Notes), Assumptions: assumptions,
		Evidence: opts.Evidence, Version: release.Version(), Clock: clock.Format(timeLayout),
	}
	for _, w := range warnings {
		if w.Kind != model.Deprecated {
			w.File = withoutFolders(w.File)
			d.Warnings = append(d.Warnings, secret.Text(w.String()))
		}
	}
	return d
}

// withoutFolders is for a page that leaves the machine, whose folders need not.
func withoutFolders(file string) string { return either(file == "", "", filepath.Base(file)) }

// pageKind names the assets of one kind of page.
type pageKind struct {
	template        string
	styles, scripts []string
}

var (
	storyPage = pageKind{"report.html", []string{"page.css", "report.css"}, []string{
		"dagre/LICENSE", "dagre/dagre.min.js", "page.js", "views.js",
		"cluster.js", "placement.js", "dependencies.js", "constraints.js", "transition.js", "why.js", "report.js",
	}}
	sweepPage = pageKind{"sweep.html", []string{"page.css", "sweep.css"}, []string{"page.js", "views.js", "sweep.js"}}
)

// The scripts add to the page from the data, and set only text, never markup. The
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
%s
<script id="data" type="application/json">%s</script>
<script>%s</script>
</body>
</html>
`

// writeDocument writes a page, with data for its scripts.
func writeDocument[T any](w io.Writer, d *document, data T, kind pageKind) error {
	// This escapes "<", so nothing in it can end the element.
	encoded, err := json.Marshal(struct {
		Looks []look `json:"looks"`
		Data  T      `json:"data"`
	}{looks, data})
	if err != nil {
		return err
	}
	functions := template.FuncMap{"count": count}
	markup, err := template.New(kind.template).Funcs(functions).ParseFS(assets, "assets/page.html", "assets/"+kind.template)
	if err != nil {
		return err
	}
	var body bytes.Buffer
	if err := markup.Execute(&body, d); err != nil {
		return err
	}

	style, script := bundle(kind.styles), bundle(kind.scripts)
	title := strings.TrimPrefix(d.Title+" · pacesim", " · ")
	_, err = fmt.Fprintf(w, skeleton, digest(style), digest(script), html.EscapeString(title), style, body.Bytes(), encoded, script)
	return err
}

// bundle joins assets. A browser hashes a script with Unix line ends, whatever
// those of the checkout were.
func bundle(names []string) string {
	var all strings.Builder
	for _, name := range names {
		content, _ := assets.ReadFile("assets/" + name) // embedded, and every test reads them
		if strings.HasSuffix(name, "LICENSE") {
			content = fmt.Appendf(nil, "/* %s\n\n%s*/\n", name, content)
		}
		all.Write(content)
	}
	return strings.ReplaceAll(all.String(), "\r\n", "\n")
}

func digest(content string) string {
	sum := sha256.Sum256([]byte(content))
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}
