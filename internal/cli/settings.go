package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/pacesim/pacesim/internal/engine/config"
	"github.com/pacesim/pacesim/internal/engine/edit"
	"github.com/pacesim/pacesim/internal/text/suggest"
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
	if known := edit.OptionNames(); !slices.Contains(known, name) {
		return model.Attr{}, fmt.Errorf("there is no cluster option %q%s", name, suggest.Hint(name, known))
	}
	if !config.ValidOption(name, setting) {
		return model.Attr{}, fmt.Errorf("%q is not a value for %s", setting, name)
	}
	return model.Pair(name, setting), nil
}
