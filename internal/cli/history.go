package cli

import (
	"errors"
	"fmt"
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
		Use:   "history BUNDLE",
		Short: "Tell what a cluster did, from a support bundle or its pe-input files",
		Long: `History reads the pe-input files, logs and CIBs in a folder or a tar archive, such
as crm_report's or a sosreport. For each incident it shows what was new, what the
cluster decided and why, what then happened, and where the services ended up. It
ends with a summary of the failures, the fencing and each service's outages.

Times are shown, and date rules read, in the local time zone; set TZ to the
cluster's. A file that cannot be read is reported, and the rest are still shown.
The values of resource parameters are hidden, since they may be passwords.`,
		Example: `  pacesim history /var/lib/pacemaker/pengine
  pacesim history report.tar.bz2 --since "2025-03-04 02:00" --node node1
  TZ=Europe/Berlin pacesim history sosreports/ --resource db`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("history takes one folder or archive")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			bar := progressBarOn(cmd.ErrOrStderr())
			options.Progress, options.Location = bar.draw, time.Local // which TZ has replaced by now
			timeline, err := whatif.History(cmd.Context(), args[0], options)
			bar.erase()
			if err != nil {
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
	flags.StringVar(&options.Resource, "resource", "", "show only what concerns `RESOURCE`")
	flags.StringVar(&options.Node, "node", "", "show only what concerns `NODE`")
	flags.Func("since", "show only the incidents from `TIME` on, such as 2025-03-04 or \"2025-03-04 02:00\"", func(text string) (err error) {
		options.Since, _, err = parsePeriod(text, time.Local)
		return err
	})
	flags.Func("until", "show only the incidents up to the end of `TIME`", func(text string) (err error) {
		_, options.Until, err = parsePeriod(text, time.Local)
		return err
	})
	flags.BoolVar(&options.All, "all", false, "also show the transitions that did nothing")
	flags.BoolVar(&options.ShowValues, "show-values", false, "show the values of resource parameters, and agents' reasons for failures")
	flags.BoolVar(&asJSON, "json", false, "print JSON")
	registerSet(cmd, &options.Set)
	return cmd
}

// parsePeriod returns the first and the last moment of a day, a minute or a second.
func parsePeriod(text string, location *time.Location) (first, last time.Time, err error) {
	day, err := time.ParseInLocation(time.DateOnly, text, location)
	if err == nil {
		return day, day.AddDate(0, 0, 1).Add(-time.Nanosecond), nil
	}
	for clock, length := range map[string]time.Duration{"15:04": time.Minute, time.TimeOnly: time.Second} {
		for _, layout := range []string{" " + clock, "T" + clock, " " + clock + "Z07:00", "T" + clock + "Z07:00"} {
			first, err = time.ParseInLocation(time.DateOnly+layout, text, location)
			if err == nil {
				return first, first.Add(length - time.Nanosecond), nil
			}
		}
	}
	return first, last, fmt.Errorf("write a time like 2025-03-04, %q or 2025-03-04T02:00:30+01:00", "2025-03-04 02:00")
}
