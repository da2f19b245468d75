package value

import (
	"slices"
	"testing"
	"time"

	"github.com/pacesim/pacesim/model"
)

func TestScore(t *testing.T) {
	colors := Colors{Red: -7}
	for text, want := range map[string]model.Score{
		"INFINITY": model.Infinity, "-INFINITY": -model.Infinity, " 10abc": 10, "1.9": 1, "RED": -7,
		"99999999999999999999999": model.Infinity,
	} {
		if got, ok := colors.Score(text); !ok || got != want {
			t.Errorf("Score(%q) = %v, %v; want %v", text, got, ok, want)
		}
	}
	for _, text := range []string{"", "inf", "infinity", "-"} {
		if _, ok := colors.Score(text); ok {
			t.Errorf("Score(%q) is valid", text)
		}
	}
}

func TestInterval(t *testing.T) {
	for text, want := range map[string]model.Millis{
		"": 0, "10": 10_000, "1.9m": 60_000, "7 hours": 25_200_000, "1month": 60_000, "1500us": 1, "20ms": 20,
		"P1D": 0, "P2D": 86_400_000, "P1DT5S": 5000, "PT2M": 120_000, "P1W": 6 * 86_400_000, "9999h": 1<<32 - 1,
	} {
		if got, ok := Interval(text); !ok || got != want {
			t.Errorf("Interval(%q) = %v, %v; want %v", text, got, ok, want)
		}
	}
	for _, text := range []string{"3d", "-1", "PT0S", "P1.5D", "soon"} {
		if _, ok := Interval(text); ok {
			t.Errorf("Interval(%q) is valid", text)
		}
	}
}

func TestNumber(t *testing.T) {
	for text, want := range map[string]float64{"1.5e2x": 150, "0x10": 16, "0.0": 0, " -2": -2} {
		if got, ok := Number(text); !ok || got != want {
			t.Errorf("Number(%q) = %v, %v; want %v", text, got, ok, want)
		}
	}
	for _, text := range []string{"", "x", "-0.0", "1e999", "1e-999"} {
		if _, ok := Number(text); ok {
			t.Errorf("Number(%q) is valid", text)
		}
	}
}

func TestCompareNames(t *testing.T) {
	want := []string{"a", "n7", "n007", "node", "node2", "Node10", "node10a"}
	got := slices.Clone(want)
	slices.Reverse(got)
	slices.SortFunc(got, CompareNames)
	if !slices.Equal(got, want) {
		t.Errorf("sorted %v, want %v", got, want)
	}
}

func TestCompareVersions(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want int
	}{{"1.2", "1.2.0", 0}, {"1.10", "1.9", 1}, {"", "0", -1}, {"1.2", "1.2a", 0}, {"1-1", "1", -1}} {
		if got := CompareVersions(c.a, c.b); got != c.want {
			t.Errorf("CompareVersions(%q, %q) = %d, want %d", c.a, c.b, got, c.want)
		}
	}
}

func TestDate(t *testing.T) {
	now := time.Date(2020, 5, 6, 0, 0, 0, 0, time.FixedZone("", 3600))
	for text, want := range map[string]string{
		"2005-01-20":                 "2005-01-20T00:00:00Z",
		"20050120":                   "2005-01-20T00:00:00Z",
		"2005-020T12:30":             "2005-01-20T11:30:00Z",
		"2005-W03-4":                 "2005-01-20T00:00:00Z",
		"2005-01-20 24:00:00Z":       "2005-01-21T00:00:00Z",
		"2005-01-20 10:00:00 -05:00": "2005-01-20T15:00:00Z",
		"2005-01-20T10:00:00+05:00":  "2005-01-20T09:00:00Z",
		"T1230":                      "2020-05-06T11:30:00Z",
		"epoch":                      "1970-01-01T00:00:00Z",
	} {
		if got, ok := Date(text, now); !ok || got.UTC().Format(time.RFC3339) != want {
			t.Errorf("Date(%q) = %v, %v; want %s", text, got, ok, want)
		}
	}
	for _, text := range []string{"", "2005", "2005-02-30", "2005-366", "2005-01-20 25:00", "soon"} {
		if _, ok := Date(text, now); ok {
			t.Errorf("Date(%q) is valid", text)
		}
	}
}

func TestSplitOperationKey(t *testing.T) {
	for _, operation := range []model.Action{"monitor", "migrate_to", "confirmed-pre_notify_start"} {
		key := OperationKey("my_db:1", operation, 5000)
		if r, op, ms, ok := SplitOperationKey(key); !ok || r != "my_db:1" || op != operation || ms != 5000 {
			t.Errorf("SplitOperationKey(%q) = %q, %q, %d, %v", key, r, op, ms, ok)
		}
	}
}
