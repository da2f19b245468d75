package cli

import (
	"os"
	"strings"
	"testing"
)

func TestCompletion(t *testing.T) {
	t.Chdir(t.TempDir())
	const cluster = `node east
node west
primitive db Dummy
primitive web Dummy
clone web-clone web
rsc_ticket db-needs-site site: db
`
	if err := os.WriteFile("c.crm", []byte(cluster), 0o600); err != nil {
		t.Fatal(err)
	}
	// The last word is the one being typed, and the number tells the shell what else to do.
	for line, want := range map[string]string{
		"simulate c.crm --node-fail ":     "east west :4",
		"simulate -x c.crm -d w":          "west :4",
		"simulate c.crm --ticket-grant ":  "site :4",
		"simulate c.crm -i ":              "db_ web_ :6",
		"simulate c.crm -F db_start_0@e":  "db_start_0@east= :6",
		"simulate absent.xml --node-up ":  ":4",
		"simulate - --node-up ":           ":4",
		"why c.crm w":                     "web web-clone west :4",
		"why c.crm db --node ":            "east west :4",
		"why c.crm db ":                   ":0",
		"why c.crm --ban d":               "db :4",
		"why c.crm --ban db@":             "db@east db@west :4",
		"why c.crm --promotion-score d":   "db@ :6",
		"why c.crm --node-attr rack@w":    "rack@west= :6",
		"why c.crm --maintenance e":       "east :4",
		"graph c.crm db web-":             "web-clone :4",
		"rollout --cluster c.crm --fail ": "east west :4",
		"lint c.crm ":                     ":0",
		"simulate ":                       ":0",
		"convert c.crm --to j":            "xml crm json :4",
	} {
		var out, log strings.Builder
		status := Main(strings.Split("pacesim __completeNoDesc "+line, " "), nil, &out, &log)
		if got := strings.Join(strings.Fields(out.String()), " "); status != 0 || got != want {
			t.Errorf("%q: got %q with status %d, want %q", line, got, status, want)
		}
	}
}
