package secret

import "github.com/pacesim/pacesim/model"

// Event returns an event with only such a value as may be shown.
func Event(event model.Event) model.Event {
	kind, args := model.Describe(event)
	switch {
	case args.Value == "":
		return event
	case kind.Form == model.OfParameter:
		args.Value = Hidden
	default:
		args.Value = Value(args.Name, args.Value)
	}
	return kind.New(args)
}
