// Package rollout predicts an Ansible rolling upgrade: the batches, how far each
// host gets when some of them fail, and whether and where the run stops.
//
// It reads real playbooks and inventories and runs nothing. The prediction is
// what ansible-core 2.20 does, oddities included. It works out whatever the files
// and the options decide. What it has to assume is in [Result.Notes], and the plays
// that it cannot predict are in [Result.NotPredicted].
//
// [Predict] takes a [Playbook] and an [Inventory]. [Assess] plays its [Result]
// out on a Pacemaker cluster, and tells what moves and what is lost as each batch
// goes down. A [Report] writes both as text or JSON.
package rollout

import (
	"errors"
	"io/fs"
	"slices"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/rollout/internal/files"
	"github.com/pacesim/pacesim/rollout/internal/inventory"
	"github.com/pacesim/pacesim/rollout/internal/playbook"
)

// Playbook is a playbook with its imports, roles and ansible.cfg. It may be used for
// many predictions, from many goroutines. A file that only a run can name, such as an
// include with a template, is read by the first that needs it.
type Playbook struct {
	project *playbook.Project
	// minimal marks the one that nobody wrote, whose plays are of no interest.
	minimal bool
}

// ReadPlaybook reads the playbook at path, and the ansible.cfg that Ansible would. Each
// of extraVars is what ansible-playbook takes after -e, such as "batch=4"; the last to
// set a name wins. A mistake in a file is reported as a *model.ReadError.
func ReadPlaybook(path string, extraVars ...string) (*Playbook, error) {
	return ReadPlaybooks([]string{path}, extraVars...)
}

// ReadPlaybooks is like [ReadPlaybook], for several that run one after the other.
func ReadPlaybooks(paths []string, extraVars ...string) (*Playbook, error) {
	return readPlaybooks(files.OS(), paths, extraVars)
}

// ReadPlaybookFS is like [ReadPlaybook], with the root of fsys as the current folder.
// It reads nothing else, not even the environment.
func ReadPlaybookFS(fsys fs.FS, path string, extraVars ...string) (*Playbook, error) {
	if fsys == nil {
		return nil, errNoFS
	}
	return readPlaybooks(files.Of(fsys), []string{path}, extraVars)
}

var errNoFS = errors.New("there is no file system to read from")

func readPlaybooks(tree *files.Tree, paths, extraVars []string) (*Playbook, error) {
	project, err := playbook.Open(tree, paths, extraVars)
	if err != nil {
		return nil, err
	}
	return &Playbook{project: project}, nil
}

// DefaultInventory returns the sources that ansible.cfg names, for use when the command
// line names none.
func (p *Playbook) DefaultInventory() []string {
	if p == nil || p.project == nil {
		return nil
	}
	return slices.Clone(p.project.Config.Inventory)
}

// UpgradeTask is the only task of [MinimalPlaybook].
const UpgradeTask = "Upgrade"

// MinimalPlaybook returns a playbook that runs [UpgradeTask] on all hosts, one at
// a time unless [Options.Serial] says otherwise.
func MinimalPlaybook() *Playbook {
	return &Playbook{project: playbook.Minimal(UpgradeTask), minimal: true}
}

// Inventory is a set of hosts and groups. It may be used for many predictions,
// from many goroutines.
type Inventory struct{ hosts inventory.Inventory }

// ReadInventory combines sources, each what ansible-playbook takes after -i: an INI or
// YAML file, a folder of them, or a list of hosts with commas. Its errors are like
// those of [ReadPlaybook].
func ReadInventory(sources ...string) (*Inventory, error) { return readInventory(files.OS(), sources) }

// ReadInventoryFS is like [ReadInventory], with the root of fsys as the current folder.
func ReadInventoryFS(fsys fs.FS, sources ...string) (*Inventory, error) {
	if fsys == nil {
		return nil, errNoFS
	}
	return readInventory(files.Of(fsys), sources)
}

func readInventory(tree *files.Tree, sources []string) (*Inventory, error) {
	hosts, err := inventory.Read(tree, sources...)
	if err != nil {
		return nil, err
	}
	return &Inventory{*hosts}, nil
}

// ClusterInventory returns an inventory of a cluster's nodes, in the order of its
// configuration. It leaves out remote and guest nodes.
func ClusterInventory(cluster *model.Cluster) (*Inventory, error) {
	if err := cluster.Check(); err != nil {
		return nil, err
	}
	var names []string
	for _, node := range cluster.Nodes {
		if !node.Remote {
			names = append(names, node.Name)
		}
	}
	hosts, err := inventory.Of(names)
	if err != nil {
		return nil, err
	}
	return &Inventory{*hosts}, nil
}

// Predict tells what ansible-playbook would do. It changes none of its arguments.
func Predict(book *Playbook, inv *Inventory, options Options) (*Result, error) {
	return predict(book, inv, options, variation{})
}

// variation is how an assessment has a run predicted again.
type variation struct {
	// cluster, if not nil, is given each command to it.
	cluster commanded
	// serial replaces that of the plays with these indexes.
	serial int
	plays  []int
}

func predict(book *Playbook, inv *Inventory, options Options, v variation) (*Result, error) {
	if book == nil || book.project == nil || inv == nil {
		return nil, errors.New("a prediction needs a playbook and an inventory")
	}
	r, err := newRun(book, inv, options)
	if err != nil {
		return nil, err
	}
	r.variation = v
	return r.predict()
}
