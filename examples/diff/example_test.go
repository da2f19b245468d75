// This example reviews a change to a cluster before it is made.
package diff_test

import (
	"context"
	"fmt"
	"log"

	"github.com/pacesim/pacesim/load"
	"github.com/pacesim/pacesim/whatif"
)

func Example() {
	current, _, err := load.File("../clusters/database.crm")
	if err != nil {
		log.Fatal(err)
	}
	proposed, _, err := load.File("proposed.crm")
	if err != nil {
		log.Fatal(err)
	}
	difference, err := whatif.Diff(context.Background(), current, proposed, whatif.DiffOptions{Sweep: &whatif.SweepOptions{}})
	if err != nil {
		log.Fatal(err)
	}
	for _, edit := range difference.Edits {
		fmt.Println(edit)
	}
	fmt.Println("disturbed:", difference.Disturbed)
	for _, regression := range difference.Regressions {
		fmt.Println(regression.Scenario.Name, "and now loses", regression.Lost)
	}
	// Output:
	// primitive address changed
	// location cli-ban-database-on-db1 added
	// disturbed: [address postgres reports]
	// db2 fails and now loses [reports filesystem address postgres]
}
