package report

// phrases stores each distinct text once, which keeps a large page small.
type phrases struct {
	list  []string
	index map[string]phrase
	size  int // in bytes
}

// phrase is an index in a page's phrases. Zero is the empty text.
type phrase int

func (p *phrases) add(text string) phrase {
	if p.index == nil {
		p.list, p.index = []string{""}, map[string]phrase{"": 0}
	}
	i, ok := p.index[text]
	if !ok {
		i = phrase(len(p.list))
		p.index[text], p.list, p.size = i, append(p.list, text), p.size+len(text)
	}
	return i
}
