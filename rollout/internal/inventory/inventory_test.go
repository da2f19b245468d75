package inventory

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/rollout/internal/files"
)

func parse(file, text string) (*Inventory, error) {
	inv := newInventory()
	if err := inv.parse(file, text); err != nil {
		return nil, err
	}
	return inv, inv.finish()
}

func selected(inv *Inventory, text string) string {
	live := inv.Start()
	selection, err := live.Select(ParsePattern(text), nil)
	if err != nil {
		return "error"
	}
	var names []string
	for _, id := range selection.Hosts {
		names = append(names, live.Hosts[id])
	}
	return strings.Join(names, " ")
}

const site = `; two racks and a quorum device
stray
b1
[racks:children]
south
north
[south:vars]
x=1
[north]  # comes first, as it is defined first
n2 note="two words"
n1:22
[south]
b[1:2]
n1
[quorum]
qdevice
[qdevice]
hidden
[all]
admin
`

func TestSelect(t *testing.T) {
	inv, err := parse("hosts.ini", site)
	if err != nil {
		t.Fatal(err)
	}
	for pattern, want := range map[string]string{
		"all":                   "admin stray qdevice hidden n2 n1 b1 b2",
		"ungrouped":             "stray admin",
		"racks":                 "n2 n1 b1 b2",
		"south north":           "b1 b2 n1 n2",
		"!n2:racks:&north":      "n1",
		"!racks, !ungrouped":    "qdevice hidden",
		"quorum,north:south":    "qdevice",
		"qdevice":               "qdevice",
		"*th":                   "b1 b2 n1 n2",
		"?1":                    "b1 n1",
		"[!b]2":                 "n2",
		"N*:nothing":            "",
		"localhost:127.0.0.1":   "localhost",
		"localhost:&all":        "",
		"racks[0]":              "n2",
		"racks[-1]":             "b2",
		"racks[2:]":             "b1 b2",
		"racks[4]":              "error",
		"absent[0]":             "",
		"racks[0]:&south":       "",
		"~(n|b)1":               "b1 n1",
		"~1":                    "",
		"racks[1:2]":            "n1 b1",
		"racks:!~^n":            "b1 b2",
		"quorum:localhost:!b*":  "qdevice localhost",
		"racks:&south:!north:b": "b1 b2",
	} {
		if got := selected(inv, pattern); got != want {
			t.Errorf("%s: got %q, want %q", pattern, got, want)
		}
	}
}

func TestFormats(t *testing.T) {
	for _, test := range []struct{ file, text, want string }{
		{"h.ini", "n[08:10]\nm[1:5:2]x\nk[y:B]\n[:1]z", "n08 n09 n10 m1x m3x m5x ky kz kA kB 0z 1z"},
		{"h.ini", "r[1:2]-[a:b]:22", "r1-a r1-b r2-a r2-b"},
		{"h.ini", "10.0.0.1:22\nfe80::1\n[fe80::2]:22", "10.0.0.1 fe80::1 fe80::2"},
		{"h.ini", "[g]\r\n a ; first\r\nb # second\rc", "a b c"},
		{"h.yml", "g:\n  children:\n    k:\n      hosts: {a: , 'b[1:2]:22': }\n  hosts: c\nall:\n  hosts: {d: }", "d c a b1 b2"},
		{"h.json", `{"g": {"hosts": {"a": null}}}`, "a"},
		{"hosts", "g:\n  hosts:\n    a:\n", "a"},
		{"hosts", "[g]\na\n", "a"},
		{"hosts", "a x='y: z'\n", "a"},
	} {
		inv, err := parse(test.file, test.text)
		if err != nil {
			t.Errorf("%q: %v", test.text, err)
		} else if got := selected(inv, "all"); got != test.want {
			t.Errorf("%q: got %q, want %q", test.text, got, test.want)
		}
	}
}

func TestCommaLists(t *testing.T) {
	inv, err := Read(files.Of(fstest.MapFS{}), " b ,a:22,,b,n[1:2]", "c,")
	if err != nil {
		t.Fatal(err)
	}
	if got, want := selected(inv, "ungrouped"), "b a n[1:2] c"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestErrors(t *testing.T) {
	for _, test := range []struct{ file, text, want string }{
		{"h.ini", "a\n[g", `h.ini:2: the header lacks its "]"`},
		{"h.ini", "[my group]", "h.ini:1: \"my group\" is not a group's name"},
		{"h.ini", "[g] a", `h.ini:1: unexpected "a" after the header`},
		{"h.ini", "[g:childern]", `(did you mean "children"?)`},
		{"h.ini", "a b", `h.ini:1: unexpected "b" after "a"`},
		{"h.ini", "a x='", "h.ini:1: a quote is not closed"},
		{"h.ini", "x=1", `h.ini:1: "x=1" is not a host`},
		{"h.ini", "all:\n  hosts:", "its name must end in .yml"},
		{"h.ini", "[all:vars]\nx", "h.ini:2: expected name=value"},
		{"h.ini", "[north]\n[g:children]\nnorht", `h.ini:3: no section defines the group "norht" (did you mean "north"?)`},
		{"h.ini", "[g:vars]", `h.ini:1: no section defines the group "g"`},
		{"h.ini", "[g:children]\nk\n[k:children]\ng", `h.ini:4: group "g" would contain itself`},
		{"h.ini", "[g:children]\nall", `h.ini:2: "all" cannot be the child`},
		{"h.ini", "n[3:1]", "ends before it starts"},
		{"h.ini", "n[01:100]", "the same number of digits"},
		{"h.ini", "n[1:c]", "two numbers or two letters"},
		{"h.ini", "n[1:3:0]", "step"},
		{"h.ini", "n[1-3]", "[first:last]"},
		{"h.ini", "n[0:9223372036854775807]", "limit of 100000 hosts"},
		{"h.ini", "n[1:999][1:999][1:999]", "limit of 100000 hosts"},
		{"h.ini", "a[1:60000]\nb[1:60000]", "h.ini:2: more than the limit of 100000 hosts"},
		{"hosts", "#!/bin/sh\n", "this is a script"},
		{"h.yml", "plugin: aws_ec2", "h.yml:1: this configures a dynamic inventory"},
		{"h.yml", "- a", "h.yml:1: an inventory maps"},
		{"h.yml", "g:\n  host:\n    a:", `h.yml:2: group "g" has "host", but only hosts, children and vars belong there (did you mean "hosts"?)`},
		{"h.yml", "g:\n  hosts:\n  - a", "h.yml:3: hosts must be a mapping"},
		{"h.yml", "g:\n  hosts:\n    a\n    b", "h.yml:3: hosts must be a mapping"},
	} {
		if _, err := parse(test.file, test.text); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%q: got %v, want %s", test.text, err, test.want)
		}
	}
}

// fuzzFormat checks that a file gives a placed error, or a group "all" with every host.
func fuzzFormat(f *testing.F, file string) {
	f.Fuzz(func(t *testing.T, text string) {
		inv, err := parse(file, text)
		if err != nil {
			if _, ok := errors.AsType[*model.ReadError](err); !ok {
				t.Errorf("the error has no place: %v", err)
			}
			return
		}
		members := inv.Start().membersOf(all)
		if len(members) != len(inv.Hosts) {
			t.Errorf("all holds %d of %d hosts", len(members), len(inv.Hosts))
		}
	})
}

func FuzzINI(f *testing.F) {
	f.Add(site)
	fuzzFormat(f, "hosts.ini")
}

func FuzzYAML(f *testing.F) {
	f.Add("all:\n  children:\n    g: &g\n      hosts:\n        n[1:3]:\n    k: *g\n")
	fuzzFormat(f, "hosts.yml")
}

func FuzzPattern(f *testing.F) {
	inv, err := parse("hosts.ini", site)
	if err != nil {
		f.Fatal(err)
	}
	f.Add("racks:&s*:![bn]1,localhost")
	f.Fuzz(func(t *testing.T, text string) {
		selection, _ := inv.Start().Select(ParsePattern(text), nil)
		ids := selection.Hosts
		if len(slices.Compact(slices.Sorted(slices.Values(ids)))) != len(ids) {
			t.Errorf("%q repeats a host: %v", text, ids)
		}
	})
}
