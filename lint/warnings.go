package lint

import (
	"slices"

	"github.com/pacesim/pacesim/model"
)

// relay reports the reader's and the engine's warnings of some kinds.
func (c *checker) relay(fix string, kinds ...model.WarningKind) {
	var fromReader []model.Warning
	if c.cluster.Source != nil {
		fromReader = c.cluster.Source.Warnings()
	}
	for _, w := range c.result.Warnings {
		// The reader and the engine both stumble on a missing resource.
		repeated := w.Kind == model.UnknownReference && slices.Contains(fromReader, w) && slices.ContainsFunc(c.result.Warnings, func(other model.Warning) bool {
			return other.Kind == w.Kind && other.Element == w.Element && !slices.Contains(fromReader, other)
		})
		if slices.Contains(kinds, w.Kind) && !repeated {
			// What a reader skips is seldom a mistake: an ACL, a command that only shows.
			skipped := w.Kind == model.Ignored && slices.Contains(fromReader, w)
			d := c.report(w.Element, "%s", model.Warning{Element: w.Element, Message: w.Message})
			d.fix("%s", fix).lowerIf(skipped || w.Kind == model.NewerVersion, Note).Position = w.Position
		}
	}
}

func ignoredSettings(c *checker) {
	c.relay("correct it, or remove it", model.Ignored, model.Conflict)
	c.relay("confirm important answers with that release's crm_simulate", model.NewerVersion)
}

func deprecatedForms(c *checker) {
	c.relay("use the current form before a later release drops this one", model.Deprecated)
}
