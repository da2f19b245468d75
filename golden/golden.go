// Package golden compares results with files that were saved earlier, in one line
// of a Go test:
//
//	golden.Plan(t, "testdata/failover.plan", cluster, model.NodeFail{Node: "node1"})
//	golden.Scenarios(t, "testdata/scenarios")
//	golden.Text(t, "testdata/failover.txt", output)
//	golden.Value(t, "testdata/failover.json", result.Changes)
//
// To write the files instead of comparing with them, set PACESIM_UPDATE:
//
//	PACESIM_UPDATE=1 go test ./...
//
// A test package that defines a boolean flag called "update" can use that as
// well. A file that is missing fails the test, unless it is being updated. A byte
// order mark and Windows line endings make no difference.
package golden

import (
	"encoding/json"
	"errors"
	"flag"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/pacesim/pacesim/internal/show/goldenfile"
	"github.com/pacesim/pacesim/internal/text/textdiff"
)

const howToUpdate = "If the new result is right, run the test with PACESIM_UPDATE=1."

// Text fails the test, with the lines that differ, unless the file at path holds got.
func Text(t testing.TB, path, got string) {
	t.Helper()
	check(t, path, got, func(want string) (string, error) {
		return textdiff.Unified(want, goldenfile.Normal(got)), nil
	})
}

// Value fails the test, with the parts that differ, unless the file at path holds
// got as JSON. Only what [json.Marshal] writes is compared; the layout of the
// file and the order of its keys do not matter.
func Value[T any](t testing.TB, path string, got T) {
	t.Helper()
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(got); err != nil {
		t.Errorf("%s: %v", path, err)
		return
	}
	check(t, path, text.String(), func(want string) (string, error) {
		return cmp.Diff(tree(want), tree(text.String())), nil
	})
}

// tree returns JSON as maps and slices, with numbers kept exact. Text that is not
// JSON becomes the reason why, which differs from every value.
func tree(text string) (value any) {
	if err := json.Unmarshal([]byte(text), new(json.RawMessage)); err != nil {
		return invalidJSON(err.Error())
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	_ = decoder.Decode(&value) // valid, as checked above
	return value
}

type invalidJSON string

// check compares a file with a result, or stores the result's text in it.
func check(t testing.TB, path, text string, diff func(want string) (string, error)) {
	t.Helper()
	want, err := goldenfile.Read(path)
	missing, difference := errors.Is(err, fs.ErrNotExist), ""
	if err == nil {
		difference, err = diff(want)
	}
	switch {
	case err != nil && !missing:
		t.Errorf("%s: %v", path, err)
	case !missing && difference == "":
	case updating():
		if err := goldenfile.Write(path, text); err != nil {
			t.Error(err)
			return
		}
		t.Logf("updated %s", path)
	case missing:
		t.Errorf("%s does not exist. To write it, run the test with PACESIM_UPDATE=1.", path)
	default:
		t.Errorf("%s differs (-want +got):\n%s%s", path, difference, howToUpdate)
	}
}

// updating reports whether files are to be written. The package defines no flag
// of its own, since a test that has one of the same name would panic.
func updating() bool {
	on, _ := strconv.ParseBool(os.Getenv("PACESIM_UPDATE"))
	update := flag.Lookup("update")
	return on || update != nil && update.Value.String() == "true"
}
