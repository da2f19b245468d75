package cli

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pacesim/pacesim/internal/base/release"
)

func runReport(args ...string) (stdout, stderr string, status int) {
	var out, errs strings.Builder
	status = Main(append([]string{"pacesim", "report"}, args...), strings.NewReader(""), &out, &errs)
	return out.String(), errs.String(), status
}

func TestReport(t *testing.T) {
	const shop = "../../examples/report/shop.crm"
	path := filepath.Join(t.TempDir(), "report.html")
	if stdout, stderr, status := runReport(shop, "--node-fail", "alpha", "--set", "no-quorum-policy=ignore", "-o", path); status != 0 || stdout != "" {
		t.Fatalf("got status %d, output %q, errors %q", status, stdout, stderr)
	}
	// A run that fails leaves the page as it was.
	if _, stderr, status := runReport(shop, "--node-fail", "alfa", "-o", path); status != cannotRun || !strings.Contains(stderr, `"alpha"`) {
		t.Errorf("got status %d, errors %q", status, stderr)
	}
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	input, err := os.ReadFile(shop)
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		"<title>shop.crm", "If alpha fails", "no-quorum-policy was set to ignore", "the cluster was started with",
		"pacesim report " + shop + " --node-fail alpha --set no-quorum-policy=ignore", fmt.Sprintf("SHA-256 %x", sha256.Sum256(input)), "pacesim " + release.Version(),
	} {
		if !strings.Contains(string(page), want) {
			t.Errorf("the page lacks %q", want)
		}
	}
	if stdout, _, _ := runReport(shop, "--title", "<Shop>"); !strings.Contains(stdout, "<title>&lt;Shop&gt;") {
		t.Errorf("got %.600s", stdout)
	}
}

func TestReportKeepsItsInput(t *testing.T) {
	path := filepath.Join(t.TempDir(), "cluster.crm")
	if err := os.WriteFile(path, []byte("node n1\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, stderr, status := runReport(path, "-o", path); status != cannotRun || !strings.Contains(stderr, "replace") {
		t.Errorf("got status %d, errors %q", status, stderr)
	}
}
