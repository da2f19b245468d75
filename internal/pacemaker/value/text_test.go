package value

import (
	"math"
	"testing"

	"github.com/pacesim/pacesim/model"
)

func TestIntAndCount(t *testing.T) {
	for _, test := range []struct {
		text  string
		want  int64
		valid bool
		count int
	}{
		{" +12 nodes", 12, true, 12},
		{"0x10", 0, true, 0},
		{"-3", -3, true, 0},
		{"3000000000", 3_000_000_000, true, math.MaxInt32},
		{"INFINITY", 0, false, 0},
		{"99999999999999999999", 0, false, 0},
	} {
		if got, valid := Int(test.text); valid != test.valid || valid && got != test.want || Count(test.text) != test.count {
			t.Errorf("%q: Int is %d, %t, and Count is %d", test.text, got, valid, Count(test.text))
		}
	}
}

func TestRange(t *testing.T) {
	for text, want := range map[string][2]int64{"5": {5, 5}, "9-16": {9, 16}, "22-3": {22, 3}, "9-": {9, math.MaxInt64}, "-16": {math.MinInt64, 16}} {
		if low, high, ok := Range(text); !ok || [2]int64{low, high} != want {
			t.Errorf("Range(%q) = %d, %d, %t", text, low, high, ok)
		}
	}
	for _, text := range []string{"", "-", "1,2", "9-16h"} {
		if _, _, ok := Range(text); ok {
			t.Errorf("Range(%q) is valid", text)
		}
	}
}

func TestIsTrue(t *testing.T) {
	for text, want := range map[string]bool{"true": true, "ON": true, "y": true, "1": true, "off": false, "2": false, "": false} {
		if IsTrue(text) != want {
			t.Errorf("IsTrue(%q) = %t", text, !want)
		}
	}
}

func TestWritingIntervals(t *testing.T) {
	for _, test := range []struct {
		ms      model.Millis
		text    string
		seconds int64
	}{{0, "0s", 0}, {200, "200ms", 1}, {10_000, "10s", 10}, {90_000, "1m30s", 90}, {3_600_000, "1h", 3600}} {
		if text, seconds := ReadableInterval(test.ms), Seconds(test.ms); text != test.text || seconds != test.seconds {
			t.Errorf("%d ms: got %q and %d s, want %q and %d s", test.ms, text, seconds, test.text, test.seconds)
		}
	}
}

func TestBaseName(t *testing.T) {
	for id, want := range map[string]string{"db:12": "db", "db": "db", "db:a": "db:a", "db:1:2": "db:1", "db2": "db2"} {
		if got := BaseName(id); got != want {
			t.Errorf("BaseName(%q) = %q, want %q", id, got, want)
		}
	}
}
