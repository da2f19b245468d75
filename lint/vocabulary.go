package lint

import (
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/vocab"
)

// place is a kind of name/value set.
type place uint8

const (
	clusterOptions place = iota
	resourceMeta
	resourceParams
	operationMeta
	operationParams
	nodeAttributes
	amounts
)

func (p place) String() string {
	return [...]string{
		"cluster option", "meta-attribute", "parameter", "operation option", "operation parameter", "node attribute", "utilization value",
	}[p]
}

// vocabulary returns the names that Pacemaker reads in a place. Anything else
// may stand there too, and means nothing to it.
func (p place) vocabulary() vocab.Table {
	switch p {
	case clusterOptions:
		return vocab.ClusterOptions
	case resourceMeta:
		return vocab.MetaAttributes
	case resourceParams:
		return vocab.FenceParameters
	case operationMeta:
		return vocab.OperationOptions
	case nodeAttributes:
		return vocab.NodeAttributes
	}
	return nil
}

func (p place) knows(name string) bool { return p.vocabulary().Has(name) }

// takes reports whether a name is that of a setting of this place with one kind of value.
func (p place) takes(name string, kind vocab.Kind) bool {
	setting := p.vocabulary().Find(name)
	return setting != nil && setting.Kind == kind
}

func readOnlyOnClones(name string) bool {
	setting := vocab.MetaAttributes.Find(name)
	return setting != nil && setting.CloneOnly
}

// distinctive reports whether no agent is likely to have a parameter with the
// name of this option. Single words, such as priority, are anyone's.
func distinctive(name string) bool {
	return strings.Contains(name, "-") && !strings.HasPrefix(name, "remote-") || name == "interleave" || name == "promotable"
}
