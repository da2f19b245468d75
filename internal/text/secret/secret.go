// Package secret is the one rule for what no output may show, unless it is the
// cluster itself or the user has asked for values.
//
// The parameters of resources and operations are never shown, since any of them may
// hold a password. Every other setting, such as a node attribute, is shown through
// [Value]. Text that comes from the user's files goes through [Text], and an agent's
// reason for a failure, which may repeat any parameter, through [Values.Reason].
package secret

import (
	"slices"
	"strings"
	"unicode"

	"github.com/pacesim/pacesim/model"
)

// Hidden stands in place of a value.
const Hidden = "<hidden>"

// IsName reports whether a name suggests that its value is a credential.
func IsName(name string) bool {
	// These go on with the ID of a resource, which says nothing of the value.
	for _, prefix := range [...]string{"fail-count-", "last-failure-", "master-"} {
		if strings.HasPrefix(name, prefix) && !strings.HasSuffix(name, "password") {
			return false
		}
	}
	name = strings.ToLower(name)
	for _, part := range [...]string{"passw", "passphrase", "secret", "token", "credential", "apikey", "authkey", "privkey", "pwd"} {
		if strings.Contains(name, part) {
			return true
		}
	}
	previous := ""
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return !unicode.IsLetter(r) }) {
		switch word {
		case "pass", "dbpass", "pw", "psk", "community":
			return true
		case "key":
			if slices.Contains([]string{"access", "account", "api", "auth", "encryption", "license", "priv", "private", "shared"}, previous) {
				return true
			}
		}
		previous = word
	}
	return false
}

// Value returns what may be shown of a setting that is not a parameter.
func Value(name, value string) string {
	if value != "" && IsName(name) {
		return Hidden
	}
	return Text(value)
}

// Attrs applies [Value] to each pair. It copies the list only if that changes it.
func Attrs(attrs []model.Attr) []model.Attr {
	shown, copied := attrs, false
	for i, attr := range attrs {
		value := Value(attr.Name, attr.Value)
		if value == attr.Value {
			continue
		}
		if !copied {
			shown, copied = slices.Clone(attrs), true
		}
		shown[i].Value = value
	}
	return shown
}

// IsMasked reports whether a value is what the tools that make support bundles put in
// place of a password.
func IsMasked(value string) bool {
	return len(value) > 2 && strings.Trim(value, "*") == ""
}
