package docs_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pacesim/pacesim/model"
)

func TestReferenceHasEveryEvent(t *testing.T) {
	page := read(t, "reference.md")
	for _, kind := range model.EventKinds() {
		var wanted []string
		if kind.Usage != "" {
			wanted = append(wanted, "`--"+kind.Name)
		}
		if !kind.NoKey {
			wanted = append(wanted, "`"+kind.Name+": ")
		}
		if len(wanted) > 0 {
			wanted = append(wanted, "`"+strings.TrimPrefix(fmt.Sprintf("%T", kind.New(model.EventArgs{})), "model.")+"`")
		}
		for _, text := range wanted {
			if !strings.Contains(page, text) {
				t.Errorf("the table of events lacks %s", text)
			}
		}
	}
}
