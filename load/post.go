package load

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/read/assemble"
	"github.com/pacesim/pacesim/internal/read/post"
	"github.com/pacesim/pacesim/internal/read/rebuild"
	"github.com/pacesim/pacesim/model"
)

// The limits on a post or a status text, far above real use.
const (
	maxPost      = 16 << 20
	maxPostLines = 500_000
)

// Account says, in a line or two, which parts of a post a cluster was made of, and
// which were not used. It is empty for a text that is all of one kind.
func Account(cluster *model.Cluster) []string {
	if cluster == nil {
		return nil
	}
	if source, wasAssembled := cluster.Source.(*assemble.Source); wasAssembled {
		return slices.Clone(source.Account)
	}
	if source, isOfBundle := cluster.Source.(*bundleSource); isOfBundle {
		return slices.Clone(source.account)
	}
	return nil
}

// reading is one text on its way to being a cluster.
type reading struct {
	options
	name, text string
	// parts is the text taken apart, once that has been needed, and shown the status text.
	parts, shown *post.Post
}

func split(name, text string) (*post.Post, error) {
	if len(text) > maxPost || max(strings.Count(text, "\n"), strings.Count(text, "\r")) > maxPostLines {
		return nil, inFile(name, fmt.Errorf("a post, listing or status may have at most %d MiB and %d lines", maxPost>>20, maxPostLines))
	}
	return post.Split(name, text), nil
}

func (r *reading) readStatus() error {
	if r.status == nil {
		return nil
	}
	name, text, err := r.status()
	if err == nil {
		r.shown, err = split(name, text)
	}
	return err
}

// byContent reads a file in its one format if it has one, since a slip in it must be
// an error, and not be taken for prose.
func (r *reading) byContent() (*model.Cluster, Format, error) {
	format := detect(r.text)
	isDocument := format == JSON || strings.HasPrefix(strings.TrimSpace(r.text), "<")
	var tooLarge error
	if !isDocument && !strings.HasPrefix(r.text, "#!") {
		r.parts, tooLarge = split(r.name, r.text)
		if r.has(post.Listing, post.Status, post.Hana, post.Votes, post.Corosync) || r.showsFailedFencing() {
			return r.asPost()
		}
	}
	cluster, format, err := r.as(format)
	if err != nil && isDocument {
		r.parts, tooLarge = split(r.name, r.text)
	}
	switch {
	case format == "" && tooLarge != nil:
		return nil, "", tooLarge
	case r.parts == nil || !r.mayBePost():
		return cluster, format, err
	}
	// The readers of transcripts pass over what has no prompt, so a post may have more.
	assembled, postFormat, postErr := r.asPost()
	knowsMore := postErr == nil && (r.parts.IsCut || slices.ContainsFunc(assembled.Assumptions(), isFencingFailure))
	isBetter := postErr == nil && (err != nil || sizeOf(assembled) > sizeOf(cluster) || knowsMore && sizeOf(assembled) == sizeOf(cluster))
	saysMore := err != nil && len(r.parts.Parts) > 0 && (!errors.Is(postErr, ErrUnknownFormat) || format != XML || r.parts.HasProse || r.has(post.Status))
	if isBetter || saysMore {
		return assembled, postFormat, postErr
	}
	return cluster, format, err
}

func (r *reading) has(kinds ...post.Kind) bool {
	return r.parts != nil && len(r.parts.Of(kinds...)) > 0
}

func (r *reading) showsFailedFencing() bool {
	return r.parts != nil && slices.ContainsFunc(r.parts.Parts, func(p *post.Part) bool { return p.FenceTarget() != "" && p.Failed() })
}

func isFencingFailure(a model.Assumption) bool { return a.Kind == model.AssumedFencingFailure }

// mayBePost tells a post from a file with a fault in it, such as a CIB that is cut short.
func (r *reading) mayBePost() bool {
	isLoose := func(p *post.Part) bool { return !strings.HasPrefix(p.Text, "<cib") }
	return r.parts.HasProse || r.parts.IsCut || r.has(post.Listing, post.Status, post.Votes, post.Corosync, post.Log, post.Scores, post.Prediction) ||
		slices.ContainsFunc(r.parts.Of(post.Fragment), isLoose) && !strings.Contains(r.text, "<cib")
}

func sizeOf(cluster *model.Cluster) int {
	return len(slices.Collect(cluster.AllResources())) + len(cluster.Constraints)
}

// as reads the text in one format, and gives it the status that is shown.
func (r *reading) as(format Format) (*model.Cluster, Format, error) {
	text, isScript := r.text, format == CRM || format == PCS
	if r.shown != nil && isScript {
		text, r.now = assemble.ForStatus(text, r.now, r.shown)
	}
	cluster, err := r.parseAs(format, r.name, text)
	if err != nil || r.shown == nil {
		return cluster, format, err
	}
	// Those who write a configuration down often leave fencing out of it.
	whole := rebuild.Whole{Nodes: true, Resources: true, Devices: !isScript, Options: !isScript, Current: true}
	if cluster, err = assemble.WithStatus(cluster, whole, r.shown); err == nil && format == XML && !hasState(cluster) {
		format = Post // for a CIB, no state would mean that every node is offline
	}
	return cluster, format, err
}

func hasState(cluster *model.Cluster) bool {
	return cluster.Status != nil && len(cluster.Status.Nodes) > 0
}

func (r *reading) asPost() (cluster *model.Cluster, format Format, err error) {
	if r.parts == nil {
		if r.parts, err = split(r.name, r.text); err != nil {
			return nil, Post, err
		}
	}
	cluster, err = assemble.Cluster(r.parts, r.shown, r.now)
	lacking, ok := errors.AsType[*assemble.NoConfigurationError](err)
	switch {
	case !ok:
		return cluster, Post, err
	case lacking.Report != nil:
		return nil, Post, inFile(r.name, &StatusOnlyError{report: lacking.Report, usesPcs: r.usesPcs()})
	}
	return nil, Post, inFile(r.name, fmt.Errorf(`%w: %w; add the output of "pcs config", "crm configure show" or "cibadmin --query"`, ErrUnknownFormat, lacking))
}

func (r *reading) usesPcs() bool {
	return strings.Contains(r.text, "pcs ") && !strings.Contains(r.text, "crm ")
}
