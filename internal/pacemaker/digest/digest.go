// Package digest computes the hashes by which Pacemaker notices that a
// resource's parameters have changed since an operation ran.
package digest

import (
	"crypto/md5"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/model"
)

// Of returns the hash of some parameters: the MD5 of an XML element that has
// them as attributes. It sorts params.
func Of(params []model.Attr) string {
	slices.SortFunc(params, func(a, b model.Attr) int { return strings.Compare(a.Name, b.Name) })
	text := append(make([]byte, 0, 256), " <parameters"...)
	for _, param := range params {
		text = append(append(append(text, ' '), param.Name...), `="`...)
		text = append(appendEscaped(text, param.Value), '"')
	}
	sum := md5.Sum(append(text, "/>\n"...))
	return hex.EncodeToString(sum[:])
}

// appendEscaped escapes exactly what Pacemaker does, which is not what
// encoding/xml does.
func appendEscaped(text []byte, value string) []byte {
	const digits = "0123456789ABCDEF"
	for i := range len(value) {
		switch c := value[i]; {
		case c == '&':
			text = append(text, "&amp;"...)
		case c == '<':
			text = append(text, "&lt;"...)
		case c == '>':
			text = append(text, "&gt;"...)
		case c == '"':
			text = append(text, "&quot;"...)
		case c < ' ' || c == 0x7f:
			text = append(text, '&', '#', 'x', digits[c>>4], digits[c&15], ';')
		default:
			text = append(text, c)
		}
	}
	return text
}

// Kind says which parameters a digest covers.
type Kind uint8

// The kinds of digest.
const (
	// All covers every parameter, and the timeout of a recurring operation.
	All Kind = iota
	// Recorded is All as an executed action has it, with the operation's own
	// parameters outranking the resource's.
	Recorded
	// Restart covers only the listed parameters.
	Restart
	// Secure covers all but the listed parameters and the timeout.
	Secure
	// OldSecure is Secure before feature set 3.16.0. It also leaves out the
	// operation's own parameters, and those that the fencer reads.
	OldSecure
)

// TimeoutParam is the name under which a timeout enters a digest.
const TimeoutParam = "CRM_meta_timeout"

// Scope selects the parameters of a digest.
type Scope struct {
	Kind Kind
	// List has a space on both sides of each name.
	List string
}

// Covers reports whether a parameter is within the scope.
func (s Scope) Covers(name string, fenceDevice bool) bool {
	listed := s.List != "" && strings.Contains(s.List, " "+name+" ")
	switch s.Kind {
	case Restart:
		return listed
	case Secure, OldSecure:
		return !listed && name != TimeoutParam && (s.Kind == Secure || !fenceDevice || !readByFencer(name))
	}
	return true
}

// Reserved reports whether a name is Pacemaker's own, and never in a digest.
func Reserved(name string) bool {
	switch name {
	case "id", "crm_feature_set", "op-digest", "on_node", "on_node_uuid", "pcmk_external_ip":
		return true
	}
	return strings.HasPrefix(name, "CRM_meta_")
}

func readByFencer(name string) bool {
	switch name {
	case "provides", "stonith-timeout", "pcmk_action_limit", "pcmk_delay_base", "pcmk_delay_max",
		"pcmk_host_argument", "pcmk_host_check", "pcmk_host_list", "pcmk_host_map":
		return true
	}
	rest, ok := strings.CutPrefix(name, "pcmk_")
	_, setting, _ := strings.Cut(rest, "_")
	return ok && (setting == "action" || setting == "timeout" || setting == "retries")
}

// SecureScope returns the scope of the secure digests of a feature set.
func SecureScope(featureSet, private string) Scope {
	if value.CompareVersions(featureSet, "3.16.0") < 0 {
		return Scope{OldSecure, private}
	}
	return Scope{Secure, private}
}
