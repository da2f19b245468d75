// The folder pengine holds made-up inputs, as a two-node web cluster would save them
// in one bad night.
package history_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/pacesim/pacesim/whatif"
)

func Example() {
	timeline, err := whatif.History(context.Background(), "pengine", whatif.HistoryOptions{Resource: "apache"})
	if err != nil {
		log.Fatal(err)
	}
	for _, entry := range timeline.Entries {
		fmt.Println(entry.Time.Format(time.TimeOnly), entry.Decisions)
	}
	// Output:
	// 02:14:07 [Recover apache (node1)]
	// 02:31:40 [Fence (reboot) node1 Move apache (node1 -> node2)]
	// 08:05:12 [Move apache (node2 -> node1)]
}
