package cibxml

import (
	"strconv"

	"github.com/pacesim/pacesim/internal/read/xmldoc"
	"github.com/pacesim/pacesim/model"
)

// debugOrigin signs the status elements that are written here, with the word
// that tools know from Pacemaker's own simulations.
const debugOrigin = "crm_simulate"

// addStatus adds the status section, and the attributes of root that go with it.
func (enc *encoder) addStatus(root *element, s *model.Status) {
	status := xmldoc.New("status")
	root.Add(status)
	if s == nil {
		return
	}
	root.With("have-quorum", strconv.FormatBool(s.Quorum), "dc-uuid", s.DC,
		"no-quorum-panic", textIf(s.QuorumPanic, "1"), "execution-date", countText(s.Time))
	status.Add(each(s.Nodes, enc.nodeState)...).Add(section("tickets", each(s.Tickets, encodeTicket)))
}

func (enc *encoder) nodeState(n model.NodeState) *element {
	e := xmldoc.New("node_state", "id", n.ID, "uname", n.Name, "in_ccm", n.Member, "crmd", n.Controller,
		"join", string(n.Join), "expected", string(n.Expected), "remote_node", textIf(n.Remote, "true"),
		"node_fenced", textIf(n.Fenced, "1"), "node_in_maintenance", textIf(n.Maintenance, "1"))
	if sets := append(enc.sets("instance_attributes", n.Attributes), enc.sets("utilization", n.Utilization)...); len(sets) > 0 {
		e.Add(xmldoc.New("transient_attributes", "id", n.ID).Add(sets...))
	}
	if len(n.History) > 0 {
		list := xmldoc.New("lrm_resources")
		e.Add(xmldoc.New("lrm", "id", n.ID).Add(list))
		if enc.lists != nil {
			enc.lists[list] = n.History
		} else {
			list.Children = each(n.History, func(h model.ResourceHistory) *element { return new(recordEncoder).encode(h) })
		}
	}
	return e
}

func encodeTicket(t model.TicketState) *element {
	return xmldoc.New("ticket_state", "id", t.ID, "granted", strconv.FormatBool(t.Granted), "standby", strconv.FormatBool(t.Standby))
}

// recordEncoder encodes records, each in the memory of the one before.
type recordEncoder struct {
	record  element
	entries []*element
}

func (enc *recordEncoder) encode(h model.ResourceHistory) *element {
	for i := range h.Entries {
		if i == len(enc.entries) {
			enc.entries = append(enc.entries, &element{Name: "lrm_rsc_op", Attrs: make([]xmldoc.Attr, 0, maxEntryAttrs)})
		}
		encodeEntry(enc.entries[i], &h.Entries[i])
	}
	enc.record = element{Name: "lrm_resource", Attrs: enc.record.Attrs[:0], Children: enc.entries[:len(h.Entries)]}
	return enc.record.With("id", h.ID, "class", h.Agent.Class, "provider", h.Agent.Provider, "type", h.Agent.Type,
		"container", h.Container, "shutdown-lock", countText(h.ShutdownLock))
}

const maxEntryAttrs = 23

// encodeEntry replaces the attributes of e.
func encodeEntry(e *element, h *model.HistoryEntry) {
	decimal := func(n int64) string { return strconv.FormatInt(n, 10) }
	recorded := func(n int64) string { return textIf(n != model.NotRecorded, decimal(n)) }
	e.Attrs = e.Attrs[:0]
	e.With(
		"id", h.ID, "operation_key", h.Key, "operation", string(h.Operation),
		"crm-debug-origin", debugOrigin, "crm_feature_set", h.FeatureSet,
		"transition-key", h.TransitionKey, "transition-magic", h.TransitionMagic)
	if h.ExitReason != "" || !h.NoExitReason {
		e.Set("exit-reason", h.ExitReason)
	}
	e.With(
		"on_node", h.Node, "call-id", decimal(int64(h.CallID)), "rc-code", recorded(int64(h.Code)),
		"op-status", textIf(h.Status != model.ExecUnknown, decimal(int64(h.Status))), "interval", decimal(int64(h.Interval)),
		"last-rc-change", recorded(h.Time), "exec-time", recorded(int64(h.ExecTime)), "queue-time", recorded(int64(h.QueueTime)),
		"migrate_source", h.MigrateSource, "migrate_target", h.MigrateTarget, "op-digest", h.Digest,
		"op-force-restart", h.RestartParams, "op-restart-digest", h.RestartDigest,
		"op-secure-params", h.SecureParams, "op-secure-digest", h.SecureDigest)
}
