package files

import (
	"errors"
	"strings"

	"github.com/pacesim/pacesim/internal/read/yamldoc"
	"github.com/pacesim/pacesim/internal/text/secret"
	"github.com/pacesim/pacesim/model"
)

// IsSecret reports whether a variable's name suggests that its value is a credential.
// Ansible's users also call those vault_NAME and NAME_key.
func IsSecret(name string) bool {
	return secret.IsName(name) || strings.HasPrefix(name, "vault_") || strings.HasSuffix(name, "_key")
}

// Excerpt returns what an error may show of a line: all that comes before the value of
// its first secret.
func Excerpt(line string) string {
	shown := 0
	for _, word := range strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t=:,\"'{", r) }) {
		shown += strings.Index(line[shown:], word) + len(word)
		if IsSecret(word) && shown < len(line) {
			return line[:shown] + "..."
		}
	}
	return line
}

// ParseYAML reads a document. Its error shows no secret.
func ParseYAML(path, text string) (yamldoc.Value, error) {
	document, err := yamldoc.Parse(path, text)
	if problem, ok := errors.AsType[*model.ReadError](err); ok && Excerpt(problem.Excerpt) != problem.Excerpt {
		// The parser's message may quote the value too.
		problem.Excerpt, problem.Err = Excerpt(problem.Excerpt), errors.New("invalid YAML: check the indentation, and put the value in quotes")
	}
	return document, err
}
