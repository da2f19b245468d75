package cli

import (
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/pacesim/pacesim/internal/pacemaker/value"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/pengine"
)

func (f *eventFlags) registerDate(flags *pflag.FlagSet) {
	flags.StringVarP(&f.date, "set-datetime", "t", "", "set the cluster's clock to `DATE` (ISO 8601)")
}

// options returns what the engine must know of the flags, and of the real time.
func (f *eventFlags) options(cluster *model.Cluster, now time.Time) []pengine.Option {
	clock, _ := f.clock(cluster, now)
	options := []pengine.Option{pengine.WithTime(clock), pengine.WithStamp(now)}
	if f.has(model.NodeUp{}) {
		options = append(options, pengine.WithNodeCreation())
	}
	return options
}

// clock returns the cluster's time, and a line that says where it came from
// unless that is the real clock.
func (f *eventFlags) clock(cluster *model.Cluster, now time.Time) (clock time.Time, origin string) {
	switch {
	case f.date != "":
		clock, ok := value.Date(f.date, now)
		if !ok {
			clock = now
		}
		return clock, "Setting effective cluster time: " + f.date
	case cluster.Status != nil && cluster.Status.Time != 0:
		clock = time.Unix(cluster.Status.Time, 0)
		return clock, "Using the original execution date of: " + clock.UTC().Format(time.DateTime) + "Z"
	}
	return now, ""
}

func (f *eventFlags) badDate(now time.Time) bool {
	_, ok := value.Date(f.date, now)
	return !ok && f.date != ""
}

func (f *eventFlags) warnOfDate(cmd *cobra.Command, now time.Time) {
	if f.badDate(now) {
		warnf(cmd, "%q is not an ISO 8601 date: using the present time", f.date)
	}
}
