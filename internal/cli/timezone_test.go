package cli

import (
	"strings"
	"testing"
	"time"
)

func TestZoneNamed(t *testing.T) {
	winter, summer := time.Date(2025, 1, 15, 12, 0, 0, 0, time.UTC), time.Date(2025, 7, 15, 12, 0, 0, 0, time.UTC)
	for tz, want := range map[string]string{
		"Asia/Tokyo":                 "21:00 JST, 21:00 JST",
		"JST-9":                      "21:00 JST, 21:00 JST",
		"CET-1CEST":                  "13:00 CET, 14:00 CEST",
		"CET-1CEST,M3.5.0,M10.5.0/3": "13:00 CET, 14:00 CEST",
		"<+0530>-5:30":               "17:30 +0530, 17:30 +0530",
		"UTC+2":                      "10:00 UTC, 10:00 UTC",
		"Europe/Atlantis":            "",
		"JST":                        "",
		"CET-1CEST,M13.5.0,M10.5.0":  "",
	} {
		got := ""
		if zone, known := zoneNamed(tz); known {
			got = winter.In(zone).Format("15:04 MST, ") + summer.In(zone).Format("15:04 MST")
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", tz, got, want)
		}
	}
}

func TestUnknownZoneIsReported(t *testing.T) {
	local := time.Local
	t.Cleanup(func() { time.Local = local }) //nolint:reassign // the command has changed it
	t.Setenv("TZ", "Europe/Atlantis")
	if _, stderr, _ := runWords("why WEB", ""); !strings.Contains(stderr, "TZ=Europe/Atlantis names no time zone") {
		t.Errorf("got %q", stderr)
	}
}
