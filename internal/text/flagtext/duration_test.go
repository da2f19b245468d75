package flagtext

import (
	"testing"
	"time"
)

func TestDuration(t *testing.T) {
	const refused = -1
	for text, want := range map[string]time.Duration{
		"90": 90 * time.Second, "90sec": 90 * time.Second, "1h 30min": 90 * time.Minute, "2hr": 2 * time.Hour, "2d": 48 * time.Hour,
		"": refused, "d": refused, "-1d": refused, "-5s": refused, "999999999d": refused, "soon": refused,
	} {
		if got, err := Duration(text); (err != nil) != (want == refused) || err == nil && got != want {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}
