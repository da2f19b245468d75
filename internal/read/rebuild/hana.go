package rebuild

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/engine/edit"
	"github.com/pacesim/pacesim/internal/engine/journal"
	"github.com/pacesim/pacesim/internal/pacemaker/agentspec"
	"github.com/pacesim/pacesim/internal/pacemaker/vocab"
	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/internal/read/status"
	"github.com/pacesim/pacesim/model"
)

// hanaAttributes returns the node attributes that the tables stand for. Hana may be nil.
func hanaAttributes(hana *status.Hana, cluster *model.Cluster, source *pasted.Source) (attributes []status.Attribute) {
	if hana == nil {
		return nil
	}
	database, sid := hanaDatabase(cluster, hana.SID)
	if database == "" {
		source.Warn(model.Warning{
			Kind: model.Ignored, Position: model.Position{File: source.File, Line: hana.Line},
			Message: "the tables of SAPHanaSR-showAttr are left out, because the configuration has no such HANA database",
		})
		return nil
	}
	for _, cell := range hana.Cells {
		switch {
		case cell.Name == "node_state", cell.Name == "standby", cell.Name == "maintenance":
			continue // Pacemaker's own, which a status shows better
		case cell.Name == "score":
			cell.Name = vocab.PromotionScore(database)
		case !strings.HasPrefix(cell.Name, "lpa_"):
			cell.Name = agentspec.HANAAttribute(sid, cell.Name)
		}
		attributes = append(attributes, cell)
	}
	source.Assume(model.Assumption{
		Kind: model.AssumedPromotionScores, Subjects: []string{database},
		Message: fmt.Sprintf("%s has the scores that SAPHanaSR-showAttr shows (its agent will change them after a failure)", database),
	})
	return attributes
}

// hanaDatabase finds the primitive that runs a system or, if sid is empty, any.
func hanaDatabase(cluster *model.Cluster, sid string) (id, itsSID string) {
	for resource := range cluster.AllResources() {
		primitive, isPrimitive := resource.(*model.Primitive)
		if !isPrimitive || !agentspec.Of(primitive.Agent).IsHANA() {
			continue
		}
		itsSID = sid
		for _, set := range primitive.Params {
			if i := slices.IndexFunc(set.Attrs, func(a model.Attr) bool { return a.Name == "SID" }); i >= 0 {
				itsSID = set.Attrs[i].Value
			}
		}
		if strings.EqualFold(cmp.Or(sid, itsSID), itsSID) {
			return primitive.ID, itsSID
		}
	}
	return "", ""
}

// WithHana is [Cluster] for tables that come without a report. They do not say what
// runs where, so the cluster keeps the status that it has. If it has none, the
// attributes are configured, for it to be started with.
func WithHana(cluster *model.Cluster, hana *status.Hana, source *pasted.Source) (*model.Cluster, error) {
	for _, attribute := range hanaAttributes(hana, cluster, source) {
		at := model.Position{File: source.File, Line: hana.Line}
		i := slices.IndexFunc(cluster.Nodes, func(n model.Node) bool { return strings.EqualFold(n.Name, attribute.Node) })
		if i < 0 {
			return nil, &model.ReadError{Position: at, Err: errors.New("the tables do not go with the configuration, which has no node " + attribute.Node)}
		}
		configured := cluster.Nodes[i]
		if cluster.Status == nil || len(cluster.Status.Nodes) == 0 {
			cluster = edit.NodeAttribute(cluster, configured.Name, attribute.Name, attribute.Value)
			continue
		}
		changes := journal.Open(cluster, 0, false)
		n, err := changes.Node(configured.Name, configured.ID)
		if err != nil {
			return nil, &model.ReadError{Position: at, Err: err}
		}
		n.SetAttribute(attribute.Name, attribute.Value)
		cluster = changes.Cluster
	}
	return cluster, nil
}
