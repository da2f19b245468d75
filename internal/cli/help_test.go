package cli

import (
	"regexp"
	"testing"
)

func TestHelpGroupsItsFlags(t *testing.T) {
	stdout, _, status := runWords("sweep --help", "")
	order := regexp.MustCompile(`(?s)\nFlags:.*--splits.*\nThe cluster,.*--corosync.*\nEvents,.*--node-fail`)
	if status != 0 || !order.MatchString(stdout) {
		t.Errorf("got status %d, and\n%s", status, stdout)
	}
}
