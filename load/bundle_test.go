package load_test

import (
	"archive/tar"
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/pacesim/pacesim/load"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

// savedCIB has a resource that was started with a password, which has since been masked.
func savedCIB(node, attributes string, hasStatus bool) *fstest.MapFile {
	status := ""
	if hasStatus {
		status = `<node_state id="1" uname="` + node + `" in_ccm="true" crmd="online" join="member" expected="member"><lrm id="1"><lrm_resources>
<lrm_resource id="db" class="ocf" provider="heartbeat" type="Dummy"><lrm_rsc_op id="db_last_0" operation_key="db_start_0" operation="start"
transition-key="1:1:0:x" call-id="2" rc-code="0" op-status="0" interval="0" op-digest="0123" op-force-restart=" passwd " op-restart-digest="4567"/>
</lrm_resource></lrm_resources></lrm></node_state>`
	}
	return &fstest.MapFile{Data: fmt.Appendf(nil, `<cib validate-with="pacemaker-3.9" admin_epoch="0" have-quorum="1" %s><configuration>
<crm_config><cluster_property_set id="o"><nvpair id="f" name="stonith-enabled" value="false"/></cluster_property_set></crm_config>
<nodes><node id="1" uname="%s"/></nodes><resources><primitive id="db" class="ocf" provider="heartbeat" type="Dummy">
<instance_attributes id="p"><nvpair id="w" name="passwd" value="****"/></instance_attributes></primitive></resources><constraints/>
</configuration><status>%s</status></cib>`, attributes, node, status)}
}

func supportBundle() fstest.MapFS {
	return fstest.MapFS{
		"r/ash/cib.xml":       savedCIB("ash", `epoch="9" num_updates="0"`, false),
		"r/ash/cib.xml.live":  savedCIB("ash", `epoch="9" num_updates="7"`, true),
		"r/ash/corosync.conf": {Data: []byte("totem {\ntoken: 1000\n}\n")},
		"r/ash/pe-input-9":    savedCIB("ash", `epoch="9" num_updates="1" execution-date="1700000000"`, true),
		"r/elm/cib.xml.live":  savedCIB("ash", `epoch="9" num_updates="8"`, true),
		"r/elm/corosync.conf": {Data: []byte("totem {\ntoken: 2000\n}\n")},
		"r/elm/pe-input-0":    savedCIB("ash", `epoch="9" num_updates="2" execution-date="1700000060"`, true),
	}
}

func TestAStatusTextStandsInForThatOfTheCIB(t *testing.T) {
	const standby = "Node ash: standby\ndb (ocf::heartbeat:Dummy): Stopped\n"
	for name, test := range map[string]struct {
		shown, says string
		cibHasOwn   bool
		inStandby   bool
	}{
		"it is used":              {shown: standby, says: "and r/pcs_status_--full", inStandby: true},
		"the CIB's own is better": {shown: standby, says: "used r/cib.xml", cibHasOwn: true},
		"it shows nothing":        {shown: "Error: cluster is not currently running on this node\n", says: "left out r/pcs_status_--full"},
	} {
		cluster, _, err := load.FS(fstest.MapFS{
			"r/cib.xml":           savedCIB("ash", `epoch="9" num_updates="0"`, test.cibHasOwn),
			"r/pcs_status_--full": {Data: []byte(test.shown)},
		}, "r")
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		result, err := pengine.Simulate(cluster)
		if err != nil {
			t.Fatal(err)
		}
		if account := strings.Join(load.Account(cluster), "\n"); result.Before.Node("ash").Standby != test.inStandby || !strings.Contains(account, test.says) {
			t.Errorf("%s: got %+v, and the account %q", name, result.Before.Node("ash"), account)
		}
	}
}

func TestBundleInEveryForm(t *testing.T) {
	var archive bytes.Buffer
	folder := t.TempDir()
	w := tar.NewWriter(&archive)
	for _, err := range []error{w.AddFS(supportBundle()), w.Close(), os.CopyFS(folder, supportBundle())} {
		if err != nil {
			t.Fatal(err)
		}
	}
	for name, open := range map[string]func() (*model.Cluster, load.Format, error){
		"FS":     func() (*model.Cluster, load.Format, error) { return load.FS(supportBundle(), "r") },
		"folder": func() (*model.Cluster, load.Format, error) { return load.File(filepath.Join(folder, "r")) },
		"stream": func() (*model.Cluster, load.Format, error) { return load.Reader(&archive, "r.tar") },
	} {
		cluster, format, err := open()
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if format != load.Bundle || cluster.Revision.Updates != 8 || cluster.Corosync.Token != 2000 {
			t.Errorf("%s: got a %s of %+v with %+v", name, format, cluster.Revision, cluster.Corosync)
		}
		result, err := pengine.Simulate(cluster)
		if err != nil || len(result.Changes) > 0 || !strings.Contains(fmt.Sprint(cluster.Assumptions()), "masked") {
			t.Errorf("%s: the masked password gives %v, %v, assuming %v", name, result.Changes, err, cluster.Assumptions())
		}
	}
}

func TestBundleFallsBack(t *testing.T) {
	files := supportBundle()
	for _, step := range []struct{ remove, want string }{
		{"r/elm/cib.xml.live", "used r/ash/cib.xml.live and r/ash/corosync.conf"},
		{"r/ash/cib.xml.live", "used r/elm/pe-input-0 and r/elm/corosync.conf"},
		{"r/elm/pe-input-0", "used r/ash/pe-input-9"},
		{"r/ash/pe-input-9", "used r/ash/cib.xml and"},
		{"r/ash/cib.xml", "has no CIB"},
	} {
		delete(files, step.remove)
		cluster, _, err := load.FS(files, "r")
		got := fmt.Sprint(load.Account(cluster), err)
		if !strings.Contains(got, step.want) {
			t.Errorf("without %s: got %s, want %s", step.remove, got, step.want)
		}
	}
}

func TestBundleWithFaults(t *testing.T) {
	files := supportBundle()
	files["r/elm/cib.xml.live"] = &fstest.MapFile{Data: []byte("<cib epoch=")}
	cluster, _, err := load.FS(files, "r")
	if err != nil || !strings.Contains(fmt.Sprint(load.Account(cluster)), "left out r/elm/cib.xml.live") {
		t.Errorf("a damaged CIB: got %v, %v", load.Account(cluster), err)
	}
	_, _, err = load.FS(fstest.MapFS{"r/pe-input-1": files["r/ash/pe-input-9"], "r/pe-input-2": files["r/elm/cib.xml.live"]}, "r")
	if err == nil || !strings.Contains(err.Error(), "name the one to use") {
		t.Errorf("a damaged input: got %v", err)
	}
	files["r/other.xml"] = savedCIB("oak", `epoch="1" num_updates="1"`, true)
	_, _, err = load.FS(files, "r")
	if err == nil || !strings.Contains(err.Error(), "more than one cluster") {
		t.Errorf("two clusters: got %v", err)
	}
	_, _, err = load.FS(fstest.MapFS{"r/other.xml": files["r/other.xml"]}, "r")
	if err == nil || !strings.Contains(err.Error(), "not a support bundle") {
		t.Errorf("any folder: got %v", err)
	}
}

func TestBundleTellsOfFencingThatFailed(t *testing.T) {
	files := supportBundle()
	files["r/elm/pacemaker.log"] = &fstest.MapFile{Data: []byte("Mar  3 10:00:00 elm pacemaker-controld[7]: warning: Too many failures (10) to fence ash, giving up\n")}
	cluster, _, err := load.FS(files, "r")
	if err != nil {
		t.Fatal(err)
	}
	isWanted := func(a model.Assumption) bool { return a.Kind == model.AssumedFencingFailure && a.Subjects[0] == "ash" }
	if !slices.ContainsFunc(cluster.Assumptions(), isWanted) {
		t.Errorf("assumed only %v", cluster.Assumptions())
	}
}
