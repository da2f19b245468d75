package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/pacesim/pacesim/internal/read/input"
)

func TestGenerate(t *testing.T) {
	dir := t.TempDir()
	if err := generate(dir); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{
		"man/pacesim.1.gz":          "pacesim-rollout(1)",
		"man/pacesim-rollout.1.gz":  `\fB--fail\fP HOST:TASK`,
		"man/pacesim-simulate.1.gz": "db_monitor_10000@node1=7",
		"completions/pacesim.bash":  "__start_pacesim",
		"completions/pacesim.zsh":   "#compdef pacesim",
		"completions/pacesim.fish":  "complete -c pacesim",
		"completions/pacesim.ps1":   "Register-ArgumentCompleter",
	} {
		if text, err := input.ReadFile(filepath.Join(dir, name)); err != nil || !strings.Contains(text, want) {
			t.Errorf("%s lacks %q (error: %v)", name, want, err)
		}
	}
}
