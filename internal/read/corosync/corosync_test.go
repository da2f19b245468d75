package corosync

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pacesim/pacesim/model"
)

const sample = `# Written by hand.
totem {
	token: 1000
	token:   5000
	token_coefficient: 0
	interface {
		token: ignored
	}
}
nodelist {
	node {
		ring0_addr: fd00::1
		name: a
		nodeid: 1
	}
	node{
		ring0_addr: b
		nodeid: 2
		quorum_votes: 0
	}
}
quorum {
	provider: corosync_votequorum
	wait_for_all: 0
	device {
		model: net
		net {
			algorithm: lms
			tie_breaker: highest
		}
	}
}
`

func TestParse(t *testing.T) {
	want := &model.Corosync{
		Nodes: []model.CorosyncNode{
			{Name: "a", Address: "fd00::1", ID: 1, Line: 11},
			{Address: "b", ID: 2, Votes: new(0), Line: 16},
		},
		Token: 5000, TokenCoefficient: new(model.Millis),
		TwoNode: new(false), AutoTieBreaker: new(false), WaitForAll: new(false),
		Device:   &model.QuorumDevice{Algorithm: model.LastManStanding, TieBreaker: model.TieBreaker{Highest: true}},
		Position: model.Position{File: "c.conf", Line: 10},
	}
	for name, text := range map[string]string{"LF": sample, "CRLF and blanks": strings.ReplaceAll(sample, "\n", " \t\r\n")} {
		got, err := Parse("c.conf", text)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestDeviceWithoutModelIsOff(t *testing.T) {
	got, err := Parse("", "quorum {\ntwo_node: 1\nauto_tie_breaker_node: 3 1\ndevice {\nvotes: 1\n}\n}")
	if err != nil || got.Device != nil || !*got.TwoNode || !cmp.Equal(got.TieBreaker.IDs, []int{3, 1}) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestFaultsHaveLineAndCause(t *testing.T) {
	for text, want := range map[string]string{
		"":                                     "c: not a corosync.conf",
		"<cib/>":                               "c:1: not a line of corosync.conf",
		"totem\n{\n}":                          "c:1: not a line of corosync.conf",
		"totem {\n{\n}":                        "c:2: a section's name",
		"totem { token: 1 }":                   "c:1: Corosync allows nothing after",
		"totem {\n}\n}":                        "c:3: this } closes no section",
		"totem {\n}\nquorum {\n":               "c:3: the section quorum is never closed",
		"totem {\ntoken: 5s\n}":                `c:2: totem.token must be a whole number, not "5s"`,
		"quorum {\ntwo_node: yes\n}":           "c:2: quorum.two_node must be 0 or 1",
		"quorum {\ntwo_node: 1 # a pair\n}":    "only at the start of a line",
		"quorum {\nauto_tie_breaker_node:a\n}": "c:2: quorum.auto_tie_breaker_node must be lowest",
		strings.Repeat("a {\n", 40):            "c:33: sections are nested",
		"quorum {\ntwo_node: 1\ndevice {\nmodel: net\n}\n}": "c:2: two_node cannot be used with a quorum device",
	} {
		if _, err := Parse("c", text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Fuzz(func(t *testing.T, text string) {
		_, err := Parse("c", text)
		if _, located := errors.AsType[*model.ReadError](err); err != nil && !located {
			t.Errorf("%v has no position", err)
		}
	})
}
