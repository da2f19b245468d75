package rollout

import "github.com/pacesim/pacesim/rollout/internal/jinja"

// progress tells templates which hosts a play has.
type progress struct {
	hosts []*host
	batch *batch
	// These are worked out when they are needed.
	all, active, inBatch jinja.List
}

// follow is called when a batch starts, and when hosts may have dropped out of it.
func (p *progress) follow(b *batch) { p.batch, p.active, p.inBatch = b, nil, nil }

func (p *progress) All() jinja.List {
	if p.all == nil {
		p.all = hostValues(p.hosts, func(*host) bool { return true })
	}
	return p.all
}

func (p *progress) Active() jinja.List {
	if p.active == nil {
		going := p.going()
		p.active = hostValues(p.hosts, func(h *host) bool {
			isGoing, inBatch := going[h.id]
			return isGoing || !inBatch && !h.out && !h.lost
		})
	}
	return p.active
}

func (p *progress) Batch() jinja.List {
	if p.inBatch == nil {
		going := p.going()
		p.inBatch = hostValues(p.hosts, func(h *host) bool { return going[h.id] })
	}
	return p.inBatch
}

// going tells, for each host of the batch, whether it is still in the run.
func (p *progress) going() map[int]bool {
	going := map[int]bool{}
	for i := 0; p.batch != nil && i < len(p.batch.members); i++ {
		m := &p.batch.members[i]
		going[m.id] = m.active() && !m.ahead.failed
	}
	return going
}

func hostValues(hosts []*host, wanted func(*host) bool) jinja.List {
	list := jinja.List{}
	for _, h := range hosts {
		if wanted(h) {
			list = append(list, jinja.Str(h.name))
		}
	}
	return list
}
