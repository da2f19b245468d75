package load_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/pacesim/pacesim/cib"
	"github.com/pacesim/pacesim/crmsh"
	"github.com/pacesim/pacesim/load"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pcs"
)

const (
	xmlText = `<cib validate-with="pacemaker-4.0" admin_epoch="0" epoch="1" num_updates="0"><configuration><crm_config/>
<nodes><node id="1" uname="n1"/></nodes>
<resources><primitive id="web" class="systemd" type="nginx"/></resources><constraints/></configuration></cib>`
	jsonText = `{"format_version": 1,
"nodes": [{"name": "n1"}],
"resources": [{"primitive": {"id": "web", "agent": {"class": "systemd", "type": "nginx"}}}]}`
	crmText = "# pcs resource create old Dummy\nnode n1\nprimitive web systemd:nginx\n"
	pcsText = "# crm configure primitive old Dummy\npcs cluster setup c n1\npcs resource create web systemd:nginx\n"
)

func TestFile(t *testing.T) {
	for want, text := range map[load.Format]string{load.XML: xmlText, load.JSON: jsonText, load.CRM: crmText, load.PCS: pcsText} {
		var packed bytes.Buffer
		w := gzip.NewWriter(&packed)
		if _, err := w.Write([]byte("\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"))); err != nil || w.Close() != nil {
			t.Fatal(err)
		}
		path := filepath.Join(t.TempDir(), "cluster.txt")
		if err := os.WriteFile(path, packed.Bytes(), 0o600); err != nil {
			t.Fatal(err)
		}
		cluster, format, err := load.File(path)
		if err != nil || format != want {
			t.Fatalf("%s: got %s, %v", want, format, err)
		}
		for id, line := range map[string]int{"n1": 2, "web": 3, "absent": 0} {
			if got := cluster.Source.Locate(id); got != (model.Position{File: path, Line: line}) {
				t.Errorf("%s: %s is at %s, want line %d", want, id, got, line)
			}
		}
	}
}

func TestEachReaderOpensFilesAndStreams(t *testing.T) {
	for text, reader := range map[string]struct {
		file   func(string) (*model.Cluster, error)
		stream func(io.Reader) (*model.Cluster, error)
	}{crmText: {crmsh.ReadFile, crmsh.Read}, pcsText: {pcs.ReadFile, pcs.Read}} {
		path := filepath.Join(t.TempDir(), "cluster")
		if _, err := reader.file(path); !errors.Is(err, fs.ErrNotExist) || !errors.As(err, new(*model.ReadError)) {
			t.Errorf("no file: got %v", err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if c, err := reader.file(path); err != nil || c.Source.Locate("web") != (model.Position{File: path, Line: 3}) {
			t.Errorf("file: got %v, %v", c, err)
		}
		if c, err := reader.stream(strings.NewReader(text)); err != nil || len(c.Resources) != 1 {
			t.Errorf("stream: got %v, %v", c, err)
		}
	}
}

func TestFormatFromContent(t *testing.T) {
	for text, want := range map[string]load.Format{
		"\n  " + xmlText:                           load.XML,
		"[me@n1 ~]$ pcs cluster cib\n" + xmlText:   load.XML,
		"$ cat c.json\n" + jsonText:                load.JSON,
		"{ pcs resource create a Dummy; }":         load.PCS,
		"P=pcs\n$P resource create a Dummy":        load.PCS,
		"order matters\n# pcs property set a=b":    load.PCS,
		"> $ sudo /sbin/pcs status":                load.PCS,
		"crm(live)configure# show":                 load.CRM,
		"# crm configure show\nnode n1":            load.CRM,
		"pcs status\ncrm configure property a=b":   load.CRM,
		"node n1\nprimitve a Dummy":                load.CRM,
		"Dear all,\nmy cluster will not fail over": "",
	} {
		if _, got, _ := load.Reader(strings.NewReader(text), "t"); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestPastedDocuments(t *testing.T) {
	for _, document := range []string{xmlText, jsonText} {
		for _, text := range []string{
			"[root@n1 ~]# cat cluster\n" + document + "\n[root@n1 ~]# ",
			"# crm configure show xml\n" + document,
			">\n> " + strings.ReplaceAll(document, "\n", "\n> "),
			"```\n" + strings.NewReplacer(" ", "\u00a0", `"n1"`, "“n1”").Replace(document) + "\n```",
		} {
			cluster, _, err := load.Reader(strings.NewReader(text), "t")
			if err != nil {
				t.Errorf("%s: %v", text, err)
			} else if line := cluster.Source.Locate("n1").Line; line != 3 {
				t.Errorf("%s: n1 is on line %d, want 3", text, line)
			}
		}
	}
	_, _, err := load.Reader(strings.NewReader("$ cibadmin -Q\n"+strings.Replace(xmlText, "</nodes>", "</node>", 1)), "t")
	if err == nil || !strings.HasPrefix(err.Error(), "t:3:") {
		t.Errorf("a fault behind a prompt: got %v", err)
	}
}

func TestOptions(t *testing.T) {
	if _, format, err := load.Reader(strings.NewReader(pcsText), "t", load.As(load.XML)); format != load.XML || !errors.Is(err, cib.ErrMalformed) {
		t.Errorf("As: got %s, %v", format, err)
	}
	invalid := strings.Replace(xmlText, "<constraints/>", `<constraints><rsc_order id="o" first="web" then="gone"/></constraints>`, 1)
	if _, _, err := load.Reader(strings.NewReader(invalid), "t"); !errors.Is(err, cib.ErrInvalid) {
		t.Errorf("strict: got %v", err)
	}
	if _, _, err := load.Reader(strings.NewReader(invalid), "t", load.Lenient()); err != nil {
		t.Errorf("Lenient: got %v", err)
	}
}

func TestErrors(t *testing.T) {
	if _, _, err := load.File(filepath.Join(t.TempDir(), "absent")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("no file: got %v", err)
	}
	for text, cause := range map[string]string{"hello": "no CIB XML", "\n": "empty", "$ pcs status\nCurrent DC: n1": "cibadmin --query"} {
		if _, _, err := load.Reader(strings.NewReader(text), "t"); !errors.Is(err, load.ErrUnknownFormat) || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %v", text, err)
		}
	}
	if _, _, err := load.Reader(strings.NewReader("null\n"), "t", load.As(load.JSON)); err == nil {
		t.Error("null was read as a cluster")
	}
	_, _, err := load.Reader(strings.NewReader("\n"+strings.Replace(jsonText, "name", "uname", 1)), "t")
	located, ok := errors.AsType[*model.ReadError](err)
	if !ok || !strings.HasPrefix(err.Error(), `t:3:12: unknown field "uname"`) || located.Excerpt != `"nodes": [{"uname": "n1"}],` {
		t.Errorf("JSON: got %#v", err)
	}
}

// FuzzReader wants a located error, or a cluster that a writer copes with.
func FuzzReader(f *testing.F) {
	everyField, err := os.ReadFile("../model/testdata/version1.json")
	if err != nil {
		f.Fatal(err)
	}
	for _, text := range []string{xmlText, jsonText, crmText, pcsText, strings.Join(strings.Fields(string(everyField)), "")} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		cluster, _, err := load.Reader(strings.NewReader(text), "t")
		if err == nil {
			cluster.Source.Locate("web")
			_ = cib.Write(io.Discard, cluster) // it may refuse, but not panic
		} else if _, ok := errors.AsType[*model.ReadError](err); !ok {
			t.Errorf("%v is a %T", err, err)
		}
	})
}

func TestALifetimeCountsFromTheClustersClock(t *testing.T) {
	const status = "Last updated: Mon Mar  3 10:00:00 2031\n"
	for _, text := range []string{crmConfig + "crm resource ban web n1 PT1H\n", pcsCommands + "pcs resource ban web n1 lifetime=PT1H\n"} {
		later := load.At(time.Date(2040, 1, 1, 0, 0, 0, 0, time.UTC))
		for end, cluster := range map[string]*model.Cluster{
			"2025-01-01 01:00:00Z": read(t, text),
			"2040-01-01 01:00:00Z": read(t, text, later),
			"2031-03-03 11:00:00Z": read(t, text+status+running("n2"), later),
			"2031-03-03 11:00:00":  read(t, text, later, load.StatusReader(strings.NewReader(status+running("n2")), "s")),
		} {
			if got := written(t, cluster); !strings.Contains(got, `end="`+end) {
				t.Errorf("want the end %s in %s", end, got)
			}
		}
	}
}
