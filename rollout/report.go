package rollout

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"slices"

	"golang.org/x/exp/maps"

	"github.com/pacesim/pacesim/internal/text/jsondoc"
)

var errNoResult = errors.New("there is no prediction")

// Report is a prediction, with whatever else was asked of it.
type Report struct {
	*Result
	// Advice, which may be nil, is from [Result.Tolerate].
	Advice []Advice `json:"tolerate,omitzero"`
	// Impact, which may be nil, is from [Assess].
	Impact *Impact `json:"cluster,omitzero"`
	// Full makes the text give every play and assumption, however long that is.
	Full bool `json:"-"`
}

// revised returns the report with the prediction that the cluster's answers lead to.
func (r Report) revised() Report {
	if r.Impact != nil && r.Impact.Revised != nil {
		r.Result = r.Impact.Revised
	}
	return r
}

// IsComplete reports whether every play was predicted and, on a cluster, every command
// followed until it came to rest. If not, the report is no verdict.
func (r Report) IsComplete() bool {
	return r.Result != nil && len(r.revised().NotPredicted) == 0 && (r.Impact == nil || r.Impact.isComplete())
}

// WriteJSON writes the report as one line of JSON, after a "format_version".
// It is faster than
// [json.Marshal] and needs less memory, because it encodes a list of tasks once
// for all the hosts in a row that share it.
func (r Report) WriteJSON(w io.Writer) error {
	if r.Result == nil {
		return errNoResult
	}
	r = r.revised()
	rest, err := json.Marshal(struct {
		jsondoc.Header
		Report
		Ran struct{} `json:"ran,omitzero"` // hides the result's own
	}{Header: jsondoc.Current(), Report: r})
	if err != nil {
		return err
	}
	out := bufio.NewWriterSize(w, 64<<10)
	out.Write(rest[:len(rest)-len("}")])
	out.WriteString(`,"ran":{`)
	var tasks []string
	encoded := []byte("[]")
	hosts := maps.Keys(r.Ran)
	slices.Sort(hosts)
	for i, host := range hosts {
		if i > 0 {
			out.WriteByte(',')
		}
		if !slices.Equal(r.Ran[host], tasks) {
			tasks = r.Ran[host]
			encoded, _ = json.Marshal(tasks) // Strings always encode.
		}
		name, _ := json.Marshal(host)
		out.Write(name)
		out.WriteByte(':')
		out.Write(encoded)
	}
	out.WriteString("}}\n")
	return out.Flush()
}
