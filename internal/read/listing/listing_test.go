package listing_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pacesim/pacesim/internal/read/listing"
	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/internal/read/xmldoc"
)

// outline returns elements as `name(attr=value ...){children}`, one to a line.
func outline(elements []*xmldoc.Element) (lines []string) {
	for _, e := range elements {
		if len(e.Attrs)+len(e.Children) == 0 {
			continue
		}
		var attrs []string
		for _, attr := range e.Attrs {
			attrs = append(attrs, attr.Name+"="+attr.Value)
		}
		line := e.Name + "(" + strings.Join(attrs, " ") + ")"
		if len(e.Children) > 0 {
			line += "{" + strings.Join(outline(e.Children), " ") + "}"
		}
		lines = append(lines, line)
	}
	return lines
}

var layouts = []struct{ name, command, text, want string }{
	{
		"old resources", "", `
 Master: ms
  Meta Attrs: notify=true
  Resource: db (class=ocf provider=x type=Db)
   Attributes: a="say "hi" twice" b=
   Operations: monitor interval=10s role=Master OCF_CHECK_LEVEL=10 (m)
               start interval=0s (s)`,
		`master(id=ms){meta_attributes(){nvpair(name=notify value=true)} primitive(id=db class=ocf provider=x type=Db){` +
			`instance_attributes(){nvpair(name=a value=say "hi" twice) nvpair(name=b value=)} operations(){` +
			`op(name=monitor interval=10s id=m role=Master){instance_attributes(){nvpair(name=OCF_CHECK_LEVEL value=10)}} op(name=start interval=0s id=s)}}}`,
	},
	{
		"new resources, with a device that comes twice", "", `
Resources:
  Group: g
    Resource: f (class=stonith type=fence_x)
      Attributes: set
        a='x "y"'
      Operations:
        monitor: m
          interval=5 enabled=0
Stonith Devices:
  Resource: f (class=stonith type=fence_x)`,
		`group(id=g){primitive(id=f class=stonith type=fence_x){instance_attributes(id=set){nvpair(name=a value=x "y")} ` +
			`operations(){op(name=monitor interval=5 id=m enabled=false)}}}`,
	},
	{
		"a bundle", "", `
Bundle: b
  Podman: image=i replicas=2
  Network: control-port=3121
  Port Mapping:
    port=80 (p)
  Storage Mapping:
    source-dir=/a target-dir=/b (s)`,
		`bundle(id=b){podman(image=i replicas=2) network(control-port=3121){port-mapping(port=80 id=p)} storage(){storage-mapping(source-dir=/a target-dir=/b id=s)}}`,
	},
	{
		"old constraints", "", `
Location Constraints:
  Resource: a
    Disabled on: n1 (score:-INFINITY) (role: Started)
    Constraint: l
      Rule: boolean-op=or score=5
        Expression: not_defined up
        Expression: up lt integer 1
Ordering Constraints:
  promote a then start b (kind:Optional) (non-symmetrical)
Colocation Constraints:
  Resource Sets:
    set a b sequential=false (id:s) set c
setoptions score=10 (id:k)`,
		`rsc_location(rsc=a node=n1 score=-INFINITY role=Started id=cli-ban-a-on-n1)
rsc_location(rsc=a id=l){rule(boolean-op=or score=5){expression(operation=not_defined attribute=up) expression(attribute=up operation=lt type=integer value=1)}}
rsc_order(first-action=promote first=a then-action=start then=b kind=Optional symmetrical=false id=order-a-b-Optional)
rsc_colocation(score=10 id=k){resource_set(sequential=false id=s){resource_ref(id=a) resource_ref(id=b)} resource_set(){resource_ref(id=c)}}`,
	},
	{
		"new constraints, wrapped by pcs", "", `
Location Constraints:
  resource 'a' avoids node 'n1' with score 50 (id: keep-
      away)
Colocation Constraints:
  resource 'a' with Promoted resource 'b' (id: k)
    score=100
Ticket Constraints:
  resource 'a' depends on ticket 't' (id: d)
    loss-policy=fence`,
		`rsc_location(rsc=a node=n1 score=-50 id=keep-away)
rsc_colocation(rsc=a with-rsc-role=Promoted with-rsc=b score=100 id=k)
rsc_ticket(rsc=a ticket=t id=d loss-policy=fence)`,
	},
	{"defaults that only their command names", "resource op defaults", "timeout: 20s", `op_defaults(){meta_attributes(){nvpair(name=timeout value=20s)}}`},
	{"levels without a heading", "", " Target: rack=1\n   Level 1 - a,b", `fencing-level(target-attribute=rack target-value=1 index=1 devices=a,b)`},
	{"tags", "tag", "front\n  a\n  b", `tag(id=front){obj_ref(id=a) obj_ref(id=b)}`},
	{"nodes", "", "Corosync Nodes:\n b a\nPacemaker Nodes:\n a b", "node(id=2 uname=a)\nnode(id=1 uname=b)"},
}

func TestLayouts(t *testing.T) {
	for _, test := range layouts {
		t.Run(test.name, func(t *testing.T) {
			lines := pasted.Lines(strings.TrimPrefix(test.text, "\n") + "\n\nThat is all there is.")
			l := listing.After(strings.Fields(test.command))
			if end := l.Read(lines, 0); end != len(lines)-2 {
				t.Errorf("read %d lines of %d", end, len(lines)-2)
			}
			elements, err := listing.Merge([]*listing.Listing{l}).Elements(listing.Hints{}, &pasted.Source{})
			if diff := cmp.Diff(test.want, strings.Join(outline(elements), "\n")); diff != "" || err != nil {
				t.Errorf("%v (-want +got):\n%s", err, diff)
			}
		})
	}
}

func TestWhatAListingHides(t *testing.T) {
	read := func(text string) (*pasted.Source, error) {
		l, source := &listing.Listing{}, &pasted.Source{File: "f"}
		l.Read(pasted.Lines(text), 0)
		_, err := l.Elements(listing.Hints{}, source)
		return source, err
	}
	source, _ := read("Order Set Constraints:\n  Set Constraint:\n    Resource Set:\n      Resources: 'a', 'b'")
	if assumed := source.Assumptions(); len(assumed) != 1 || !strings.Contains(assumed[0].Message, "alphabetical") {
		t.Errorf("a sorted set: got %v", assumed)
	}
	source, _ = read("Location Constraints:\n  Resource:\n    Enabled on: n1 (score:1)")
	if warnings := source.Warnings(); len(warnings) != 1 || warnings[0].Line != 2 {
		t.Errorf("a location with sets: got %v", warnings)
	}
	if _, err := read("Resource: a (template=t)"); err == nil || !strings.HasPrefix(err.Error(), "f:1: a has no agent") {
		t.Errorf("a template: got %v", err)
	}
}

// FuzzRead wants any text to be read to its end, into elements that can be walked.
func FuzzRead(f *testing.F) {
	for _, test := range layouts {
		f.Add(test.text)
	}
	f.Add("A0 :\n\v")
	f.Fuzz(func(t *testing.T, text string) {
		lines := pasted.Lines(text)
		var pieces []*listing.Listing
		for i := pasted.NextFilled(lines, 0); i < len(lines); {
			l := &listing.Listing{}
			end := l.Read(lines, i)
			if end < i || end > len(lines) {
				t.Fatalf("from line %d, read to %d of %d", i, end, len(lines))
			}
			pieces, i = append(pieces, l), pasted.NextFilled(lines, max(end, i+1))
		}
		if elements, err := listing.Merge(pieces).Elements(listing.Hints{}, &pasted.Source{}); err == nil {
			outline(elements)
		}
	})
}
