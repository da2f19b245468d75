package assemble

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/read/cibxml"
	"github.com/pacesim/pacesim/internal/read/listing"
	"github.com/pacesim/pacesim/internal/read/pasted"
	"github.com/pacesim/pacesim/internal/read/post"
	"github.com/pacesim/pacesim/internal/read/rebuild"
	"github.com/pacesim/pacesim/model"
)

// form is all the parts of a post that one reader takes.
type form struct {
	parts []*post.Part
	// size is the number of primitives that they define.
	size int
	read reader
}

// reader returns what some parts configure, and how much of the whole that is.
type reader func(parts []*post.Part) (*model.Cluster, rebuild.Whole, error)

// configure reads the configuration.
func (a *assembly) configure() error {
	forms := slices.DeleteFunc([]form{a.document(), a.listings(), a.crmText(), a.pcsText()}, func(f form) bool { return len(f.parts) == 0 })
	if len(forms) == 0 {
		return a.noConfiguration()
	}
	if forms[0].parts[0].Kind != post.CIB {
		slices.SortStableFunc(forms, func(x, y form) int { return y.size - x.size })
	}
	basis := forms[0]
	// Commands that come after all that is shown are proposals, or what was tried next.
	if shown := slices.DeleteFunc(slices.Clone(basis.parts), isTyped); definitions(shown) > 0 {
		a.configuredAt = shown[len(shown)-1].Last
		basis.parts = slices.DeleteFunc(basis.parts, a.isAfterAll)
	}
	cluster, whole, err := basis.read(basis.parts)
	if err != nil && basis.size == 0 && isTyped(basis.parts[0]) && a.state.report != nil {
		return a.noConfiguration() // they change resources that nothing defines
	}
	if err != nil {
		return err
	}
	a.take(cluster)
	if len(cluster.Nodes) == 0 && a.state.report == nil && a.state.hana == nil {
		a.cluster.Nodes = numbered(a.nodeNames())
	}
	a.use(basis.parts...)
	a.whole, a.configuredAt = whole, basis.parts[len(basis.parts)-1].Last
	for _, other := range forms[1:] {
		a.supplement(other)
	}
	// People cut a listing short without saying so. Outside a post, the sign of that is a
	// constraint on what is missing, which pcs would not have left.
	if a.shows != nil && !a.state.isApart && a.lacksShown() && (a.HasProse || len(undefinedIn(a.cluster)) > 0) {
		a.whole.Resources, a.whole.Devices = false, false
	}

	if len(a.cluster.Resources)+len(a.cluster.Constraints) == 0 && !a.whole.Resources {
		return a.noConfiguration()
	}
	return nil
}

func isTyped(part *post.Part) bool { return part.Kind == post.Command || part.Kind == post.Shell }

// isAfterAll reports whether a part was typed after the configuration and the status
// were both shown.
func (a *assembly) isAfterAll(part *post.Part) bool {
	return isTyped(part) && a.configuredAt < a.state.last() && a.state.last() < part.First
}

// definitions returns the number of primitives that some parts define.
func definitions(parts []*post.Part) (n int) {
	for _, part := range parts {
		switch part.Kind {
		case post.Listing:
			n += part.Listing.Size()
		case post.CIB, post.Fragment:
			n += strings.Count(part.Text, "<primitive")
		default:
			if keyword, _ := subjectOf(part); keyword == "primitive" {
				n++
			}
		}
	}
	return n
}

func (a *assembly) noConfiguration() error {
	return &model.ReadError{Position: model.Position{File: a.Name}, Err: &NoConfigurationError{Report: a.state.report, Has: describe(a.Parts)}}
}

// document is the last whole CIB.
func (a *assembly) document() form {
	documents := a.Of(post.CIB)
	return form{parts: documents[max(len(documents)-1, 0):], read: func(parts []*post.Part) (*model.Cluster, rebuild.Whole, error) {
		// Whoever disguises a CIB for the public seldom leaves it valid.
		cluster, err := cibxml.Parse(a.Name, layOut(parts), cibxml.Options{Lenient: true})
		return cluster, rebuild.Whole{Nodes: true, Resources: true, Devices: true, Options: true}, err
	}}
}

// listings is the listings of pcs, with the pieces of XML that they are so much like.
func (a *assembly) listings() form {
	parts := a.Of(post.Listing, post.Fragment)
	return form{parts: parts, size: definitions(parts), read: a.readListings}
}

func (a *assembly) readListings(parts []*post.Part) (*model.Cluster, rebuild.Whole, error) {
	source := &pasted.Source{File: a.Name}
	var (
		listings  []*listing.Listing
		fragments []*element
	)
	for _, part := range parts {
		if part.Kind == post.Listing {
			listings = append(listings, part.Listing)
			continue
		}
		root, err := fragment(part, a.Name)
		if err != nil {
			return nil, rebuild.Whole{}, err
		}
		if state := root.Child("status").Child("node_state"); state != nil {
			source.Warn(model.Warning{
				Kind: model.Ignored, Position: model.Position{File: a.Name, Line: state.Offset},
				Message: "the status of this CIB is left out, because parts of the CIB are missing",
			})
		}
		fragments = append(fragments, root)
	}
	merged := listing.Merge(listings)
	elements, err := merged.Elements(a.state.hints(), source)
	if err != nil {
		return nil, rebuild.Whole{}, err
	}
	cluster, err := decode(append(elements, fragments...), source)
	if err != nil {
		return nil, rebuild.Whole{}, err
	}
	cluster.Corosync = merged.Quorum
	if merged.Quorum != nil {
		cluster.Corosync.Position.File = a.Name
	}
	if len(listings) > 0 && a.cluster == nil {
		a.shows = &merged.Shows
	}
	isWhole := merged.IsWhole()
	return cluster, rebuild.Whole{
		Nodes: isWhole, Resources: isWhole, Devices: isWhole, Options: merged.Shows&listing.Properties != 0,
	}, nil
}

// supplement adds to the cluster what another form shows besides. Its commands are
// left for [assembly.operate].
func (a *assembly) supplement(other form) {
	parts := slices.DeleteFunc(other.parts, func(part *post.Part) bool {
		return isTyped(part) || a.whole.Resources && part.First < a.configuredAt
	})
	if len(parts) == 0 {
		return
	}
	cluster, whole, err := other.read(parts)
	if err == nil {
		err = checkMergeable(cluster)
	}
	if err != nil {
		a.leaveOut(parts[0], err)
		return
	}
	a.use(parts...)
	a.source.layers = append(a.source.layers, cluster.Source)
	a.whole.Options = a.whole.Options || whole.Options
	a.cluster = merged(a.cluster, cluster, parts[0].First > a.configuredAt)
	a.cluster.Corosync = cmp.Or(a.cluster.Corosync, cluster.Corosync)
}
