package secret_test

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/pacesim/pacesim/internal/text/secret"
	"github.com/pacesim/pacesim/model"
)

func TestIsName(t *testing.T) {
	for want, names := range map[bool]string{
		true:  "passwd db_password PGPASSWORD client-secret api_key apiKey admin_pass snmp_community ansible_become_pass master-password",
		false: "pingd bypass passive key_file site master-token-server fail-count-secrets#start_0 last-failure-passwd-sync#monitor_10000",
	} {
		for name := range strings.FieldsSeq(names) {
			if secret.IsName(name) != want {
				t.Errorf("IsName(%q) = %t", name, !want)
			}
		}
	}
}

func TestText(t *testing.T) {
	for _, form := range []string{
		`params user=app passwd=%s ip=192.0.2.1`,
		`unexpected "passwd=%s" here`,
		`passwd="%s" x`, `passwd='%s' x`, `"passwd=\"%s\" x"`,
		`options="ro,password=%s"`,
		`mysql --password %s -h db`,
		`pcs host auth n1 n2 -u hacluster -p %s`,
		`crm resource param db set passwd %s`,
		`crm_attribute -N n1 -n db_password -v %s`,
		`rule 100: db_password eq %s and site eq a`,
		`  ansible_password: %s`, `{"password": "%s", "port": 1}`,
		`cannot reach postgres://app:%s@db/shop`,
	} {
		if got, want := secret.Text(fmt.Sprintf(form, "S3,cr@t")), fmt.Sprintf(form, secret.Hidden); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
	for _, text := range []string{"", "passwd=", "token-server: there is no such node", "target-role=Stopped", "see https://example.com:8080/"} {
		if got := secret.Text(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestAttrsLeavesItsInputAlone(t *testing.T) {
	attrs := []model.Attr{model.Pair("site", "a"), model.Pair("db_password", "x"), model.Pair("url", "db://u:x@h")}
	got := secret.Attrs(attrs)
	if got[0].Value != "a" || got[1].Value != secret.Hidden || got[2].Value != "db://u:<hidden>@h" || attrs[1].Value != "x" {
		t.Errorf("got %v from %v", got, attrs)
	}
}

func TestError(t *testing.T) {
	for line, want := range map[string]string{
		`<nvpair name="passwd" value="S3cret" <nvpair name="ip" value="1"/>`: `<nvpair name="passwd" value="******" <nvpair name="ip" value="1"/>`,
		`<nvpair value='S3cret' name='passwd'`:                               `<nvpair value='******' name='passwd'`,
		`  "value": "S3cret"`:                                                `  "value": "******"`,
		`<lrm_rsc_op exit-reason="S3cret"`:                                   `<lrm_rsc_op exit-reason="******"`,
		`primitive db params passwd=S3cret op`:                               `primitive db params passwd=****** op`,
	} {
		cause := fmt.Errorf(`%w after "S3cret"`, io.ErrUnexpectedEOF)
		err := secret.Error(fmt.Errorf("reading: %w", &model.ReadError{Position: model.Position{File: "f", Line: 2}, Column: 3, Excerpt: line, Err: cause}))
		read, _ := errors.AsType[*model.ReadError](err)
		if read.Excerpt != want || err.Error() != `reading: f:2:3: unexpected EOF after "<hidden>"` || !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("%s\ngot %v\n%s", line, err, read.Excerpt)
		}
	}
	if secret.Error(nil) != nil {
		t.Error("an error from none")
	}
}

func TestReason(t *testing.T) {
	pair := model.Pair
	db := model.Primitive{
		ID: "db", Template: "base",
		Params:     model.Set(pair("user", "app"), pair("passwd", "app-S3cret"), pair("host", "node1"), pair("options", "ro,password=Mount3d,soft")),
		Operations: []model.Operation{{Name: model.Monitor, Params: model.Set(pair("login", "Watch3r"))}},
	}
	values := secret.Of(nil, &model.Cluster{
		Nodes:     []model.Node{{Name: "node1", Attributes: model.Set(pair("db_password", "OnTheN0de"))}},
		Templates: []model.Primitive{{ID: "base", Params: model.Set(pair("dir", "/srv/db"))}},
		Resources: []model.Resource{
			&model.Clone{ID: "c", Params: model.Set(pair("realm", "shop")), Of: &model.Group{ID: "g", Members: []model.Primitive{db}}},
			&model.Bundle{ID: "b", Container: model.Container{Options: new("-e DB_PASSWORD=C0ntained")}},
			(*model.Group)(nil),
		},
	})
	filler := strings.Repeat(".", 120)
	for reason, want := range map[string]string{
		"login as app with app-S3cret failed": "login as <user> with <passwd> failed",
		"mysql -papp-S3cret on node1":         "mysql -p<passwd> on node1",
		"the application is down":             "the application is down",
		"Watch3r cannot read /srv/db in shop": "<login> cannot read <dir> in <realm>",
		"OnTheN0de, Mount3d, C0ntained":       "<db_password>, <options>, <options>",
		"tried password=Form3r":               "tried password=<hidden>",
		filler + "app-S3c":                    filler + "<passwd>",
	} {
		got := values.Reason("db:0", reason)
		if again := values.Reason("db", got); got != want || again != want {
			t.Errorf("%q became %q and then %q, want %q", reason, got, again, want)
		}
	}

	status := &model.Status{Nodes: []model.NodeState{{History: []model.ResourceHistory{{ID: "db", Entries: []model.HistoryEntry{{ExitReason: "app-S3cret"}}}}}}}
	reasonIn := func(s *model.Status) string { return s.Nodes[0].History[0].Entries[0].ExitReason }
	if got := reasonIn(values.Status(status)); got != "<passwd>" || reasonIn(status) != "app-S3cret" {
		t.Errorf("got %q, and left %q", got, reasonIn(status))
	}
}

func FuzzText(f *testing.F) {
	f.Add(`"passwd=\"a b\" x" --token 'y db://u:p@h <nvpair value="1" name="pw"`, 5)
	f.Fuzz(func(t *testing.T, text string, column int) {
		secret.Of().Reason("db", secret.Text(text))
		read, _ := errors.AsType[*model.ReadError](secret.Error(&model.ReadError{Column: column, Excerpt: text, Err: io.EOF}))
		if got, want := len([]rune(read.Excerpt)), len([]rune(text)); got != want && want < 1000 {
			t.Errorf("a line of %d characters now has %d", want, got)
		}
	})
}
