package cli

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/pacesim/pacesim/render"
	"github.com/pacesim/pacesim/whatif"
)

func historyCommand() *cobra.Command {
	var (
		options = whatif.HistoryOptions{Location: time.Local}
		asJSON  bool
	)
	cmd := &cobra.Command{
		Use:   "history DIR",
		Short: "Tell the story of a folder of pe-input files",
		Long: `History reads the pe-input, pe-warn and pe-error files in and below a folder, such
as an unpacked support bundle. For each transition that did something it shows, in
order of time, what was new in its input, what the cluster decided, and why.

Times are shown, and date rules read, in the local time zone; set TZ to the
cluster's. A file that cannot be read is reported, and the rest are still shown.
The values of resource parameters are hidden, since they may be passwords.`,
		Example: `  pacesim history /var/lib/pacemaker/pengine
  TZ=Europe/Berlin pacesim history crm_report/ --resource db`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("history takes one folder")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			bar := progressBarOn(cmd.ErrOrStderr())
			options.Progress = bar.draw
			timeline, err := whatif.History(cmd.Context(), args[0], options)
			if bar.erase(); err != nil {
				return err
			}
			for _, file := range timeline.Unreadable {
				warnf(cmd, "left out %s", file.Error)
			}
			if asJSON {
				return render.HistoryJSON(cmd.OutOrStdout(), timeline)
			}
			return timeline.WriteText(cmd.OutOrStdout())
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&options.Resource, "resource", "", "show only the decisions about `RESOURCE`")
	flags.BoolVar(&options.All, "all", false, "also show the transitions that did nothing")
	flags.BoolVar(&options.ShowValues, "show-values", false, "show the values of resource parameters, and agents' reasons for failures")
	flags.BoolVar(&asJSON, "json", false, "print JSON")
	registerSet(cmd, &options.Set)
	return cmd
}
