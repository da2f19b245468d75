package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pacesim/pacesim/internal/pacemaker/vocab"
	"github.com/pacesim/pacesim/model"
)

// registerSet adds --set, which gathers cluster options.
func registerSet(cmd *cobra.Command, settings *[]model.Attr) {
	cmd.Flags().Func("set", "set a cluster option first, as in `NAME=VALUE`", func(text string) error {
		setting, err := parseSetting(text)
		*settings = append(*settings, setting)
		return err
	})
}

func parseSetting(text string) (model.Attr, error) {
	name, setting, _ := strings.Cut(text, "=")
	if name == "" || setting == "" {
		return model.Attr{}, errors.New("the form is NAME=VALUE, as in stonith-enabled=false")
	}
	if err := vocab.CheckOption(name, setting); err != nil {
		return model.Attr{}, err
	}
	return model.Pair(name, setting), nil
}
