package load_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pacesim/pacesim/cib"
	"github.com/pacesim/pacesim/load"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
	"github.com/pacesim/pacesim/whatif"
)

const (
	crmConfig = `node 1: n1
node 2: n2
primitive fence stonith:fence_sbd
primitive ip IPaddr2 \
	params ip=192.0.2.1 \
	op monitor interval=10s
primitive site apache
group web ip site
rsc_defaults resource-stickiness=1
`
	pcsListing = `Resources:
 Group: web
  Resource: ip (class=ocf provider=heartbeat type=IPaddr2)
   Attributes: ip=192.0.2.1
   Operations: monitor interval=10s (ip-monitor)
  Resource: site (class=ocf provider=heartbeat type=apache)
Stonith Devices:
 Resource: fence (class=stonith type=fence_sbd)
Resources Defaults:
 resource-stickiness: 1
`
	pcsCommands = `pcs stonith create fence fence_sbd
pcs resource create ip IPaddr2 ip=192.0.2.1 --group web
pcs resource create site apache --group web
pcs resource defaults resource-stickiness=1
`
	xmlPieces = `<primitive id="fence" class="stonith" type="fence_sbd"/>
...
<group id="web">
  <meta_attributes id="m"><nvpair id="s" name="resource-stickiness"
value="1"/></meta_attributes>
  <primitive id="ip" class="ocf" provider="heartbeat" type="IPaddr2">
  [snip]
  <primitive id="site" class="ocf" provider="heartbeat" type="apache"/>
`
)

// running returns a status with the group on a node.
func running(node string) string {
	return fmt.Sprintf(`Current DC: n1 - partition with quorum
Online: [ n1 n2 ]
Full list of resources:
 fence (stonith:fence_sbd): Started n1
 Resource Group: web
     ip (ocf::heartbeat:IPaddr2): Started %s
     site (ocf::heartbeat:apache): Started %[1]s
`, node)
}

func read(t *testing.T, text string, opts ...load.Option) *model.Cluster {
	t.Helper()
	cluster, _, err := load.Reader(strings.NewReader(text), "t", opts...)
	if err != nil {
		t.Fatalf("%v, in:\n%s", err, text)
	}
	return cluster
}

// outcome tells where things run, and what the cluster is about to do.
func outcome(t *testing.T, cluster *model.Cluster) string {
	t.Helper()
	result, err := pengine.Simulate(cluster)
	if err != nil {
		t.Fatal(err)
	}
	var facts []string
	for r := range result.Before.All() {
		if r.Kind == pengine.Primitive && r.Agent.Class != "stonith" {
			facts = append(facts, r.ID+"@"+strings.Join(r.Nodes, ","))
		}
	}
	for _, change := range result.Changes {
		facts = append(facts, change.String())
	}
	return strings.Join(facts, "; ")
}

func constraintIDs(cluster *model.Cluster) (ids []string) {
	for _, constraint := range cluster.Constraints {
		ids = append(ids, constraint.ConstraintID())
	}
	return ids
}

func assumes(cluster *model.Cluster, words string) bool {
	return slices.ContainsFunc(cluster.Assumptions(), func(a model.Assumption) bool { return strings.Contains(a.Message, words) })
}

func TestEveryFormGoesWithAStatus(t *testing.T) {
	const talk = "Hi all,\n\ngroup members are started in order, and\nnode fails\n\norder matters here:\n"
	statusFile := filepath.Join(t.TempDir(), "status.txt")
	if err := os.WriteFile(statusFile, []byte(running("n2")), 0o600); err != nil {
		t.Fatal(err)
	}
	for name, configuration := range map[string]string{"crm": crmConfig, "listing": pcsListing, "pcs": pcsCommands, "xml": xmlPieces} {
		t.Run(name, func(t *testing.T) {
			for _, cluster := range []*model.Cluster{
				read(t, talk+configuration+"\ngroup web starts fine on n1\n\nprimitive resources:\nlocation constraint used: none\nIt's like this now:\n"+running("n2")+"\nThanks\n"),
				read(t, "``` text\n"+running("n2")+"```\n======\n```\n"+configuration+"```"),
				read(t, configuration, load.StatusFile(statusFile)),
			} {
				if got, want := outcome(t, cluster), "ip@n2; site@n2"; got != want || len(cluster.Nodes) != 2 {
					t.Errorf("got %q on %v, want %q", got, cluster.Nodes, want)
				}
				if warnings := cluster.Source.Warnings(); len(warnings) > 0 {
					t.Errorf("warnings: %v", warnings)
				}
			}
		})
	}
}

// wrap breaks lines at blanks, as a mailer does.
func wrap(text string, width int) string {
	var lines []string
	for line := range strings.SplitSeq(text, "\n") {
		for len(line) > width && strings.LastIndexByte(line[:width], ' ') > width/2 {
			at := strings.LastIndexByte(line[:width], ' ')
			lines, line = append(lines, line[:at]), line[at+1:]
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

func TestAPostReadsAlikeHoweverItWasSent(t *testing.T) {
	example, err := os.ReadFile("../examples/post.txt")
	if err != nil {
		t.Fatal(err)
	}
	long := strings.Replace(crmConfig, "group web", `primitive files Filesystem params device="/dev/disk/by-label/shop" directory="/srv/shop/web pages" fstype=xfs \
	op monitor interval=20s timeout=40s
colocation files-stay-with-the-address-of-the-shop-whatever-happens inf: files ip
group web`, 1) + "\nThe status is:\n" + running("n1")
	for _, text := range []string{string(example), long} {
		want := written(t, read(t, text))
		for name, sent := range map[string]string{
			"CRLF":            strings.ReplaceAll(text, "\n", " \r\n"),
			"wrapped":         wrap(text, 70),
			"quoted":          "> > " + strings.ReplaceAll(wrap(text, 70), "\n", "\n> > "),
			"double spaced":   strings.ReplaceAll(text, "\n", "\n\n"),
			"not indented":    regexp.MustCompile(`(?m)^[ \t]+`).ReplaceAllString(text, ""),
			"archived":        strings.ReplaceAll(text, "root@", "root at "),
			"root's prompt":   strings.ReplaceAll(text, "[root@alpha ~]", ""),
			"without prompts": strings.ReplaceAll(text, "[root@alpha ~]# ", ""),
		} {
			if diff := cmp.Diff(want, written(t, read(t, sent))); diff != "" {
				t.Errorf("%s (-want +got):\n%s", name, diff)
			}
		}
	}
}

func written(t *testing.T, cluster *model.Cluster) string {
	t.Helper()
	var text strings.Builder
	if err := cib.Write(&text, cluster); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestAccount(t *testing.T) {
	const rest = `totem {
  token: 5000
}
quorum {
  provider: corosync_votequorum
  two_node: 1

Mar  3 22:41:09 n1 pengine: info: native_print: a line that was too long, so:
ip (ocf::heartbeat:IPaddr2): Stopped
Mar  3 22:41:10 n1 pengine: notice: done

native_color: ip allocation score on n1: 0
# crm resource stop web
`
	cluster := read(t, crmConfig+running("n1")+running("n2")+rest)
	want := []string{
		"t: used the crm configuration (lines 1-9), the status (lines 17-23) and the corosync.conf (lines 24-29)",
		"t: did not use the status (lines 10-16), the log (lines 31-33), the score dump (line 35) and the command (line 36); " +
			"of several statuses, the last counts; a command counts only if a status follows it",
	}
	if diff := cmp.Diff(want, load.Account(cluster)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if c := cluster.Corosync; c == nil || c.Token != 5000 || !*c.TwoNode {
		t.Errorf("corosync.conf: got %+v", c)
	}
	if got := outcome(t, cluster); got != "ip@n2; site@n2" {
		t.Errorf("got %s", got)
	}
	if account := load.Account(read(t, pcsListing)); len(account) > 0 {
		t.Errorf("a plain listing: got %q", account)
	}
}

func TestAQuorumStatusTellsWhetherANodeMayFail(t *testing.T) {
	const form = `[root@n1 ~]# pcs quorum status
Quorum information
------------------
Nodes:            2
Quorate:          Yes

Votequorum information
----------------------
Expected votes:   %d
Quorum:           2
Flags:            %s

Membership information
----------------------
    Nodeid      Votes    Qdevice Name
         1          %d    A,V,NMW n1 (local)
         2          1         NR n2
%s`
	for name, test := range map[string]struct {
		expected, votes int
		flags, device   string
		keepsQuorum     bool
	}{
		"two_node":              {2, 1, "2Node Quorate WaitForAll", "", true},
		"without it":            {2, 1, "Quorate", "", false},
		"a device":              {3, 1, "Quorate Qdevice", "0 1 Qdevice", true},
		"one that gives none":   {3, 1, "Quorate Qdevice", "0 0 Qdevice (votes 1)", false},
		"a node with two votes": {3, 2, "Quorate", "", true},
	} {
		shown := fmt.Sprintf(form, test.expected, test.flags, test.votes, test.device)
		for _, cluster := range []*model.Cluster{
			read(t, crmConfig+shown+"\n"+running("n2")),
			read(t, crmConfig, load.StatusReader(strings.NewReader(running("n2")+shown), "s")),
		} {
			settled, err := whatif.Settle(t.Context(), cluster, []model.Event{model.NodeFail{Node: "n2"}})
			if err != nil {
				t.Fatal(err)
			}
			if warnings := cluster.Source.Warnings(); settled.After.Quorum != test.keepsQuorum || len(warnings) > 0 {
				t.Errorf("%s: quorum is %t, with the warnings %v", name, settled.After.Quorum, warnings)
			}
		}
	}
}

func TestDRBDsStatusTellsWhetherAReplicaCanTakeOver(t *testing.T) {
	const (
		configuration = `node n1
node n2
primitive f stonith:fence_sbd
primitive disk ocf:linbit:drbd params drbd_resource=r0
clone disks disk meta promotable=true notify=true
`
		resources = "f (stonith:fence_sbd): Started n2\nClone Set: disks [disk] (promotable):\n"
		led       = "Online: [ n1 n2 ]\n" + resources + "  Promoted: [ n1 ]\n  Unpromoted: [ n2 ]\n\n"
		alone     = "Online: [ n2 ]\nOFFLINE: [ n1 ]\n" + resources + "  Unpromoted: [ n2 ]\n\n"
		sound     = "r0 role:Primary\n  disk:UpToDate\n  n2 role:Secondary\n    peer-disk:UpToDate\n"
		apart     = " role:Primary\n  disk:UpToDate\n  n2 connection:StandAlone\n"
	)
	for shown, takesOver := range map[string]bool{
		led + sound:                true,
		led + "r0" + apart:         false,
		led + "r0" + apart + sound: true,
		led + sound + "r1" + apart: true,
		led + strings.Replace(sound, "peer-disk:UpToDate", "replication:SyncSource peer-disk:Inconsistent done:4.2", 1): false,
		led + " 0: cs:Connected ro:Primary/Secondary ds:UpToDate/UpToDate C r-----\n    ns:0 nr:0 dw:0\n":               true,
		led + " 0: cs:WFConnection ro:Primary/Unknown ds:UpToDate/Outdated C r-----\n":                                  false,
		led + " 0:r0/0  StandAlone Primary/Unknown UpToDate/DUnknown /srv ext4\n":                                       false,
		alone + " 0: cs:WFConnection ro:Secondary/Unknown ds:UpToDate/DUnknown C r-----\n":                              true,
		alone + " 0: cs:WFConnection ro:Secondary/Unknown ds:Outdated/DUnknown C r-----\n":                              false,
	} {
		cluster := read(t, configuration+shown)
		settled, err := whatif.Settle(t.Context(), cluster, []model.Event{model.NodeStandby{Node: "n1"}})
		if err != nil {
			t.Fatal(err)
		}
		_, promoted := settled.After.Where("disk")
		if warnings := cluster.Source.Warnings(); slices.Contains(promoted, "n2") != takesOver || len(warnings) > 0 {
			t.Errorf("it is promoted on %v, with the warnings %v, after:\n%s", promoted, warnings, shown)
		}
	}
}

func TestCommandsForQuorumAndSBDCountInAPost(t *testing.T) {
	const shown = "Online: [ n1 n2 ]\nip (ocf::heartbeat:IPaddr2): Started n1\n"
	for _, text := range []string{
		"Hello, I did this.\n# pcs cluster setup c n1 n2\n# pcs quorum update auto_tie_breaker=1\n# pcs resource create ip IPaddr2\n" + shown,
		pcsListing + "[root@n1 ~]# pcs quorum update auto_tie_breaker=1\n" + running("n1"),
		"[root@n1 ~]# pcs quorum update auto_tie_breaker=1\n[root@n1 ~]# pcs config\n" + pcsListing,
		crmConfig + "n1:~ # crm corosync set quorum.auto_tie_breaker 1\n" + running("n1"),
	} {
		if c := read(t, text).Corosync; c == nil || c.AutoTieBreaker == nil || !*c.AutoTieBreaker {
			t.Errorf("got %+v from:\n%s", c, text)
		}
	}
}

func TestFencingThatIsShownToFailFailsAgain(t *testing.T) {
	const (
		refused = "[root@n2 ~]# pcs stonith fence n1\nError: unable to fence 'n1'\n"
		logged  = "Jan  8 10:00:00 n2 pacemaker-controld[1]: notice: Peer n1 was not terminated (reboot) by n2 on behalf of pacemaker-controld.1: Error\n"
	)
	for shown, works := range map[string]bool{
		"":      true,
		refused: false,
		logged:  false,
		refused + "[root@n2 ~]# pcs stonith fence n1\nNode: n1 fenced\n":           true,
		"[root@n2 ~]# stonith_admin --reboot n1\nCommand failed: No such device\n": false,
	} {
		cluster := read(t, "pcs cluster setup c n1 n2\npcs stonith create f fence_xvm\npcs resource create a Dummy\n"+shown)
		settled, err := whatif.Settle(t.Context(), cluster, []model.Event{model.NodeFail{Node: "n1"}})
		if err != nil {
			t.Fatal(err)
		}
		if slices.Contains(settled.Fenced, "n1") != works {
			t.Errorf("%v are fenced after:\n%s", settled.Fenced, shown)
		}
	}
}

func TestRareStatementsCountInAPost(t *testing.T) {
	const setUp = "pcs cluster setup c n1 n2\npcs stonith create f fence_sbd\npcs resource create config Dummy\n"
	for _, text := range []string{
		"node n1 rack=r1\nprimitive f stonith:fence_sbd\nprimitive a Dummy\nmonitor a 30s:20s\n",
		"crm configure node n1\ncrm configure primitive f stonith:fence_sbd\ncrm configure rename f g\ncrm maintenance on\n",
		setUp + "pcs resource disable config\npcs resource group add status config\n",
		setUp + "pcs node standby --all\npcs property set batch-limit=3\n",
	} {
		posted := read(t, "Hello, this is what I have.\n\n"+text, load.As(load.Post))
		if diff := cmp.Diff(written(t, read(t, text)), written(t, posted)); diff != "" {
			t.Errorf("(-script +post):\n%s", diff)
		}
	}
}

func TestAnExcerptOfCorosyncConfTurnsNothingOff(t *testing.T) {
	if c := read(t, crmConfig+"totem {\ntoken: 3000\n}\n").Corosync; c.TwoNode != nil {
		t.Errorf("two_node is %t", *c.TwoNode)
	}
}

func TestCommandsBetweenStatuses(t *testing.T) {
	for command, want := range map[string][]string{
		"[root@n1 ~]# pcs resource move web n2":       {"cli-prefer-web"},
		"n1:~ # crm resource migrate web":             {"cli-ban-web-on-n1"},
		"# crm_resource -M -r web -N n2":              {"cli-prefer-web"},
		"Then I ran `pcs resource ban web`, and got:": {"cli-ban-web-on-n1"},
		"# pcs constraint location web avoids n1":     {"location-web-n1--INFINITY"},
		"# crm configure location home web 50: n2":    {"home"},

		"# pcs resource move web n2\n# pcs resource clear web":                                    nil,
		"# pcs resource move web n2\nError: no such node":                                         nil,
		"# pcs resource move web n2\nLocation constraint to move resource 'web' has been removed": nil,
	} {
		for _, configuration := range []string{crmConfig, pcsListing, pcsCommands} {
			cluster := read(t, configuration+"\n"+running("n1")+command+"\n"+running("n2"))
			if got := constraintIDs(cluster); !slices.Equal(got, want) {
				t.Errorf("%s, after %.12q: got %v, want %v", command, configuration, got, want)
			}
		}
	}
}

func TestAnyChangeIsAppliedToAListing(t *testing.T) {
	for commands, want := range map[string]string{
		"# pcs resource update site meta target-role=Stopped":                 "ip@n1; site@n1; Stop site (n1) due to node availability",
		"# pcs resource create db Dummy\n# pcs resource group add web db":     "ip@n1; site@n1; db@; Start db (n1)",
		"# pcs constraint location web avoids n1\n# pcs resource cleanup web": "ip@n1; site@n1; Move ip (n1 -> n2); Move site (n1 -> n2)",
	} {
		if got := outcome(t, read(t, pcsListing+commands+"\n"+running("n1"))); got != want {
			t.Errorf("%s: got %q, want %q", commands, got, want)
		}
	}
	// It was typed before the listing, which does not show properties.
	if cluster := read(t, "# pcs property set no-quorum-policy=freeze\n"+pcsListing); len(cluster.Options) != 1 || len(cluster.Nodes) != 2 {
		t.Errorf("got %v and %v", cluster.Options, cluster.Nodes)
	}
}

func TestPostsThatAreCutShort(t *testing.T) {
	const ip = "primitive ip IPaddr2 params ip=192.0.2.1\n"
	for _, test := range []struct{ name, text, want, assumption string }{
		{"no headings or nodes", ip + "ip (ocf::heartbeat:IPaddr2): Started n2\n", "ip@n2", "there is a fence device"},
		{"a full list with no device", ip + "Online: [ n1 n2 ]\nFull list of resources:\nip (ocf::heartbeat:IPaddr2): Started n1\n", "ip@n1", "fencing is off"},
		{"members that were cut out", ip + "group web ip site\n" + running("n2"), "ip@n2; site@n2", "site, which the text does not define"},
		{"members that nothing shows", "node n1\nproperty maintenance-mode=true\n" + ip + "[...]\ngroup web ip site\n", "ip@; site@", "site, which the text does not define"},
		{"a disguised value", strings.Replace(pcsCommands, "192.0.2.1", "<our address>", 1) + running("n2"), "ip@n2; site@n2", "probed"},
		{"a node that only a constraint names", ip + "location l ip 9: n1\nip (ocf::heartbeat:IPaddr2): Started n2\n", "ip@n2; Move ip (n2 -> n1)", "no node but n2 and n1"},
		{"resources that are only counted", crmConfig + "5 resources configured\n" + running("n1"), "ip@n1; site@n1", "the 2 resource instances"},
		{"one member alone", "Resource: ip (class=ocf provider=heartbeat type=IPaddr2)\n" + running("n2"), "ip@n2; site@n2", "which only the status shows"},
		{
			"constraints alone", running("n1") + "Location Constraints:\n  Resource: web\n    Disabled on: n1 (score:-INFINITY)\n",
			"ip@n1; site@n1; Move ip (n1 -> n2); Move site (n1 -> n2)", "which only the status shows",
		},
		{
			"the start of crm_simulate", crmConfig + "Current cluster status:\nOnline: [ n1 ]\nOFFLINE: [ n2 ]\n ip (ocf::heartbeat:IPaddr2): Started n1\n" +
				"Transition Summary:\n * Start site (n1)\nRevised cluster status:\nOnline: [ n1 ]\n site (ocf::heartbeat:apache): Started n1\n",
			"ip@n1; site@; Start fence (n1); Start site (n1)", "the cluster has quorum",
		},
		{
			"a flag that the configuration lacks", crmConfig + strings.Replace(running("n1"), "apache): Started n1", "apache): Stopped (disabled)", 1),
			"ip@n1; site@", "site is disabled",
		},
		{
			"an excerpt of a later status", crmConfig + running("n1") + "And later it is:\nNode n1: standby\n",
			"ip@n1; site@n1; Move fence (n1 -> n2); Move ip (n1 -> n2); Move site (n1 -> n2)", "probed",
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			cluster := read(t, test.text)
			if warnings := cluster.Source.Warnings(); len(warnings) > 0 {
				t.Errorf("warnings: %v", warnings)
			}
			if got := outcome(t, cluster); got != test.want || !assumes(cluster, test.assumption) {
				t.Errorf("got %q, assuming %q\nwant %q, assuming %q", got, cluster.Assumptions(), test.want, test.assumption)
			}
		})
	}
}

func TestWhatIsCutInTheMiddleIsLeftOut(t *testing.T) {
	for name, text := range map[string]string{
		"a statement":    crmConfig + "location l web \\\n",
		"a listed rule":  pcsListing + "Location Constraints:\n  Resource: web\n    Constraint: l\n      Rule: score=-INFINITY\n",
		"a listed owner": strings.Replace(pcsListing, "  Resource: site", "   Attributes: ip=other\n   Meta Attrs: target-role=Stopped\n  Resource: site", 1),
		"XML":            xmlPieces + "<operations>\n...\n<nvpair id='x' name='a' value='b'/>\n<rsc_location id='l' rsc='web'>\n",
	} {
		cluster := read(t, text+"\nThe status is:\n"+running("n2"))
		if got := outcome(t, cluster); got != "ip@n2; site@n2" || len(cluster.Source.Warnings()) != 1 {
			t.Errorf("%s: got %q, with the warnings %v", name, got, cluster.Source.Warnings())
		}
	}
}

func TestAConfigurationInSeveralForms(t *testing.T) {
	cluster := read(t, "# nodes: n1 n2\n"+pcsListing+"\nI have also added:\n\npcs constraint order web then fence\npcs property set no-quorum-policy=freeze\n\n"+
		`<rsc_location id="home" rsc="web" node="n2" score="5"/>`)
	if got, want := constraintIDs(cluster), []string{"home", "order-web-fence-mandatory"}; !slices.Equal(got, want) || len(cluster.Options) != 1 {
		t.Errorf("got %v and %v, want %v", got, cluster.Options, want)
	}
	if len(cluster.Nodes) != 2 {
		t.Errorf("nodes: got %v", cluster.Nodes)
	}
}

func TestAConfigurationShownTwice(t *testing.T) {
	cluster := read(t, "It was:\n"+crmConfig+"location old web 5: n1\n\nIt is now:\n"+crmConfig+"location new web 5: n2\n")
	if got := constraintIDs(cluster); !slices.Equal(got, []string{"new"}) {
		t.Errorf("got %v", got)
	}
}

func TestWhatCannotBeReadIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		"totem {\n}\n": "has only the corosync.conf (lines 1-2)",
		"Cluster Properties:\n no-quorum-policy: freeze\n":        "defines no resources",
		"# pcs resource update ip ip=192.0.2.2\n" + running("n1"): "a status lacks the configuration",
		running("n1"):                   "a status lacks the configuration",
		crmConfig + "Online: [ a b ]\n": `t:10: the status does not go with the configuration: there is no node "a"`,
		"Here it is:\nprimitive ip IPaddr2 op monitor timeout=1 bogus\nnode n1\nlocation l ip rule 5: nonsense\n": "t:4",
	} {
		if _, _, err := load.Reader(strings.NewReader(text), "t"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
	for shown, want := range map[string]string{
		"hello": "s: not a status",
		strings.Replace(running("n1"), "site (", "sites (", 1): `s:7: the status does not go with the configuration: there is no resource "sites" (did you mean "site"?)`,
	} {
		_, _, err := load.Reader(strings.NewReader(crmConfig), "t", load.StatusReader(strings.NewReader(shown), "s"))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", shown, err, want)
		}
	}
	garbled := read(t, pcsListing+"Ordering Constraints:\n  start ip so start site (kind:Mandatory)\n")
	if warnings := garbled.Source.Warnings(); len(warnings) != 1 || warnings[0].Line != 12 {
		t.Errorf("a garbled line: got %v", warnings)
	}
}

func TestStatusOnly(t *testing.T) {
	text := strings.Replace(running("n1"), "apache): Started n1", "apache): Stopped", 1) +
		"Failed Actions:\n* site_start_0 on n2 'not installed' (5): call=3, status=complete, exitreason='no httpd',\n"
	_, _, err := load.Reader(strings.NewReader(text), "t")
	bare, ok := errors.AsType[*load.StatusOnlyError](err)
	if !ok || !errors.Is(err, load.ErrUnknownFormat) {
		t.Fatalf("got %v", err)
	}
	amiss := []string{"site is stopped", "The start of site failed on n2 (not installed): no httpd"}
	for name, want := range map[string][]string{
		"": amiss, "site": amiss, "ip": {"ip is started on n1"}, "web": append([]string{"ip is started on n1"}, amiss...), "x": {"Nothing by the name of x"},
	} {
		if got := bare.Shows(name); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", name, got, want)
		}
	}
}

func TestAStatusKeepsTheRestOfACIB(t *testing.T) {
	text := strings.Replace(xmlText, "<constraints/>", "<constraints/><!-- kept -->", 1)
	cluster := read(t, text, load.StatusReader(strings.NewReader("Online: [ n1 ]\nweb (systemd:nginx): Started n1"), "s"))
	if got := written(t, cluster); !strings.Contains(got, "<!-- kept -->") || !strings.Contains(got, `operation="start"`) {
		t.Errorf("got %s", got)
	}
}

func TestLimitOnAPost(t *testing.T) {
	_, _, err := load.Reader(strings.NewReader(running("n1")+strings.Repeat("\n", 600_000)), "t")
	if err == nil || !strings.Contains(err.Error(), "at most") {
		t.Errorf("got %v", err)
	}
}

// largePost returns a post with a listing and a status of some groups.
func largePost(groups int) string {
	var listing, status, constraints strings.Builder
	for i := range groups {
		fmt.Fprintf(&listing, " Group: g%d\n", i)
		fmt.Fprintf(&status, "  * Resource Group: g%d:\n", i)
		for _, name := range []string{"ip", "site"} {
			fmt.Fprintf(&listing, "  Resource: %s%d (class=ocf provider=heartbeat type=Dummy)\n   Attributes: a=1 b=2\n   Operations: monitor interval=10s (%[1]s%[2]d-monitor)\n", name, i)
			fmt.Fprintf(&status, "    * %s%d (ocf:heartbeat:Dummy): Started n%d\n", name, i, i%3)
		}
		fmt.Fprintf(&constraints, "  Resource: g%d\n    Enabled on: n%d (score:50)\n", i, i%3)
	}
	return "Here is what we have:\nResources:\n" + listing.String() + "Location Constraints:\n" + constraints.String() +
		"\nAnd this is its status:\nNode List:\n  * Online: [ n0 n1 n2 ]\nFull List of Resources:\n" + status.String()
}

// BenchmarkPost shows that time and memory grow in step with a post's size.
func BenchmarkPost(b *testing.B) {
	for _, groups := range []int{10, 100, 1000} {
		text := largePost(groups)
		b.Run(fmt.Sprintf("resources=%d", 2*groups), func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			for b.Loop() {
				if _, _, err := load.Reader(strings.NewReader(text), "t"); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// FuzzPost wants a located error, or a cluster that can be written and simulated.
func FuzzPost(f *testing.F) {
	for _, configuration := range []string{crmConfig, pcsListing, pcsCommands, xmlPieces, xmlText + "\n", "quorum {\ntwo_node: 1\n", crmConfig + "Expected votes: 3\nFlags: Qdevice\n1 1 n1\n0 1 Qdevice\nr0 role:Primary\n disk:Outdated\n"} {
		f.Add("It is:\n" + configuration + running("n1") + "# pcs resource move web\n" + running("n2"))
	}
	f.Add(largePost(1) + "  * Clone Set: c [r] (promotable):\n    * Promoted: [ n1 ]\n  * r2 (ocf:a:b): FAILED n1 (blocked)\n")
	f.Fuzz(func(t *testing.T, text string) {
		cluster, _, err := load.Reader(strings.NewReader(text), "t", load.As(load.Post))
		if bare, ok := errors.AsType[*load.StatusOnlyError](err); ok {
			bare.Shows("")
		}
		if _, isLocated := errors.AsType[*model.ReadError](err); err != nil && !isLocated {
			t.Fatalf("%v is a %T", err, err)
		}
		if err != nil {
			return
		}
		if err := cluster.Check(); err != nil {
			t.Fatal(err)
		}
		cluster.Source.Locate("web")
		_ = cib.Write(&strings.Builder{}, cluster) // it may refuse, but not panic
	})
}

func TestWhatAScriptHandsOnIsAmongTheAssumptions(t *testing.T) {
	if cluster := read(t, "pcs resource create a Dummy\nssh n2 pcs node standby\n"); !assumes(cluster, "line 2, which is not followed") {
		t.Errorf("got %v", cluster.Assumptions())
	}
}
