package cibxml

import (
	"cmp"
	"math"

	"github.com/pacesim/pacesim/internal/base/hugepage"
	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/internal/read/xmldoc"
	"github.com/pacesim/pacesim/model"
)

// pool is memory that has been set aside for slices.
type pool[T any] []T

// newPools divides room for count items among n pools.
func newPools[T any](count, n int) []pool[T] {
	block, pools := hugepage.Make[T](count), make([]pool[T], n)
	for i := range pools {
		pools[i] = block[i*count/n : (i+1)*count/n]
	}
	return pools
}

// clone returns a copy of items, or nil if there are none. It has no spare
// capacity, so clusters that share it can each append.
func (p *pool[T]) clone(items []T) []T {
	n := len(items)
	if n == 0 {
		return nil
	}
	if len(*p) < n {
		*p = make([]T, max(n, 32))
	}
	clone := (*p)[:n:n]
	*p = (*p)[n:]
	copy(clone, items)
	return clone
}

// history scans the content of an lrm element. Only its first list counts.
func (p *statusPart) history() []model.ResourceHistory {
	s := p.scanner
	p.records = p.records[:0]
	for seen := false; s.Child(); {
		if seen || s.Name != "lrm_resources" {
			s.Skip()
			continue
		}
		for seen = true; s.Child(); {
			if s.Name == "lrm_resource" {
				p.records = append(p.records, p.record())
			} else {
				s.Skip()
			}
		}
	}
	return p.recordPool.clone(p.records)
}

func (p *statusPart) record() (record model.ResourceHistory) {
	s := p.scanner
	for _, attr := range s.Attrs {
		switch attr.Name {
		case "id":
			record.ID = attr.Value
		case "class":
			record.Agent.Class = attr.Value
		case "provider":
			record.Agent.Provider = attr.Value
		case "type":
			record.Agent.Type = attr.Value
		case "container":
			record.Container = attr.Value
		case "shutdown-lock":
			record.ShutdownLock, _ = value.Int(attr.Value)
		}
	}
	p.entries = p.entries[:0]
	for s.Child() {
		if s.Name == "lrm_rsc_op" {
			p.entries = append(p.entries, model.HistoryEntry{})
			fillEntry(&p.entries[len(p.entries)-1], s.Attrs)
		}
		s.Skip()
	}
	record.Entries = p.entryPool.clone(p.entries)
	return record
}

// fillEntry sets the fields of a zero entry.
func fillEntry(e *model.HistoryEntry, attrs []xmldoc.Attr) {
	const absent = model.NotRecorded
	e.CallID, e.Status, e.Code = absent, model.ExecUnknown, absent
	e.Time, e.ExecTime, e.QueueTime, e.NoExitReason = absent, absent, absent, true
	for _, attr := range attrs {
		switch text := attr.Value; attr.Name {
		case "id":
			e.ID = text
		case "operation_key":
			e.Key = text
		case "operation":
			e.Operation = model.Action(text)
		case "interval":
			e.Interval = model.Millis(number(text, 0, math.MaxUint32, 0))
		case "on_node":
			e.Node = text
		case "call-id":
			e.CallID = int32(number(text, math.MinInt32, math.MaxInt32, absent))
		case "op-status":
			e.Status = model.ExecStatus(number(text, int64(model.ExecPending), int64(model.ExecNoSecrets), int64(model.ExecUnknown)))
		case "rc-code":
			e.Code = model.ExitCode(number(text, 0, math.MaxInt16, absent))
		case "last-rc-change":
			e.Time = number(text, 0, math.MaxInt64, absent)
		case "exec-time":
			e.ExecTime = int32(number(text, 0, math.MaxInt32, absent))
		case "queue-time":
			e.QueueTime = int32(number(text, 0, math.MaxInt32, absent))
		case "exit-reason":
			e.ExitReason, e.NoExitReason = text, false
		case "transition-key":
			e.TransitionKey = text
		case "transition-magic":
			e.TransitionMagic = text
		case "crm_feature_set":
			e.FeatureSet = text
		case "op-digest":
			e.Digest = text
		case "op-restart-digest":
			e.RestartDigest = text
		case "op-force-restart":
			e.RestartParams = cmp.Or(text, " ")
		case "op-secure-digest":
			e.SecureDigest = text
		case "op-secure-params":
			e.SecureParams = cmp.Or(text, " ")
		case "migrate_source":
			e.MigrateSource = text
		case "migrate_target":
			e.MigrateTarget = text
		}
	}
}

// number reads an integer, or returns fallback if there is none within bounds.
func number(text string, low, high, fallback int64) int64 {
	// Plain digits, too few to overflow, are read without the general routine.
	n, ok := int64(0), text != "" && len(text) <= 18
	for i := 0; ok && i < len(text); i++ {
		digit := text[i] - '0'
		n, ok = n*10+int64(digit), digit <= 9
	}
	if !ok {
		n, ok = value.Int(text)
	}
	if !ok || n < low || n > high {
		return fallback
	}
	return n
}
