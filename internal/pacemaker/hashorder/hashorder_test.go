package hashorder

import (
	"slices"
	"strconv"
	"strings"
	"testing"
)

// The orders are those in which crm_simulate -U prints utilization names.
func TestArrange(t *testing.T) {
	for keys, want := range map[string]string{
		"":                "",
		"cpu memory disk": "cpu disk memory",
		"x y z w":         "w y x z",
		// These make the table grow twice.
		"a b c d e f g h i j cpu memory ram gpu net io disk": "c net f i io a d cpu g j ram gpu b e h memory disk",
	} {
		if got := strings.Join(Arrange(strings.Fields(keys), func(key string) string { return key }), " "); got != want {
			t.Errorf("%q is arranged as %q, want %q", keys, got, want)
		}
	}
}

func TestHash(t *testing.T) {
	// Bytes are signed, and the two smallest hashes are reserved.
	for key, want := range map[string]uint32{"ab": 97*31 + 98, "\xff": 1<<32 - 1, "": 2, "\x01": 2} {
		if got := Hash(key); got != want {
			t.Errorf("Hash(%q) = %d, want %d", key, got, want)
		}
	}
}

func TestCopiedSkipsAhead(t *testing.T) {
	changes := 0
	for size := range int32(40) {
		var table Table
		for i := range size {
			table.Insert(Hash("node"+strconv.Itoa(int(i*i))), i)
		}
		stepwise := table
		for times := range uint64(20) {
			if at := table.Copied(times); !slices.Equal(at.Items(), stepwise.Items()) {
				t.Fatalf("%d keys, %d copies: got %v at once, and %v one by one", size, times, at.Items(), stepwise.Items())
			}
			next := stepwise.Copied(1)
			if !slices.Equal(next.Items(), stepwise.Items()) {
				changes++
			}
			stepwise = next
		}
	}
	if changes == 0 {
		t.Error("no copy changed the order, so nothing was tested")
	}
}
