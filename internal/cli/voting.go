package cli

import (
	"errors"

	"github.com/spf13/pflag"

	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/whatif"
)

// registerVotes adds the flags that override Corosync's settings.
func registerVotes(flags *pflag.FlagSet, voting *whatif.Voting) {
	flags.IntVar(&voting.ExtraVotes, "extra-votes", 0, "count `N` votes for a quorum device")
	flags.BoolFunc("two-node", "let either node of a pair keep quorum (default true)", func(text string) error {
		on, err := parseBool(text)
		voting.NoTwoNode = !on
		return err
	})
}

// registerQuorum adds --quorum to a command that fails nodes by itself. Elsewhere that is
// an event.
func registerQuorum(flags *pflag.FlagSet, voting *whatif.Voting) {
	flags.Func("quorum", "whatever the votes say, losing a node leaves quorum `BOOL`", func(text string) error {
		present, err := parseBool(text)
		voting.Quorum = &present
		return err
	})
}

func parseBool(text string) (bool, error) {
	value, valid := model.Bool(text).Value()
	if !valid {
		return false, errors.New("it must be true or false")
	}
	return value, nil
}
