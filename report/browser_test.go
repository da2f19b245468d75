package report_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// tab is a page in a headless browser. Its test fails if the page writes to the
// console, throws, or asks for anything but itself.
type tab struct {
	*testing.T
	ctx context.Context
}

// browser is shared by the tests, and started by the first that needs it.
var browser struct {
	once sync.Once
	ctx  context.Context
	stop func()
	err  error
}

func TestMain(m *testing.M) {
	m.Run()
	if browser.stop != nil {
		browser.stop()
	}
}

func findChromium() string {
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	return ""
}

func startBrowser() {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(findChromium()), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // Chromium has none for root
	)
	allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, cancel := chromedp.NewContext(allocator)
	browser.ctx, browser.err = ctx, chromedp.Do(ctx)
	browser.stop = func() { cancel(); release() }
}

func open(t *testing.T, page string) *tab {
	t.Helper()
	if findChromium() == "" {
		t.Skip("this test needs chromium on PATH")
	}
	browser.once.Do(startBrowser)
	if browser.err != nil {
		t.Fatal(browser.err)
	}
	file := filepath.Join(t.TempDir(), "report.html")
	if err := os.WriteFile(file, []byte(page), 0o600); err != nil {
		t.Fatal(err)
	}
	address := (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(file), "/")}).String()

	ctx, closeTab := chromedp.NewContext(browser.ctx)
	ctx, cancel := context.WithTimeout(ctx, 3*time.Minute)
	var (
		mutex  sync.Mutex
		faults []string
	)
	err := chromedp.Listen(ctx, func(event any) {
		if fault := faultOf(event, address); fault != "" {
			mutex.Lock()
			defer mutex.Unlock()
			faults = append(faults, fault)
		}
	})
	t.Cleanup(func() {
		closeTab()
		cancel()
		mutex.Lock()
		defer mutex.Unlock()
		for _, fault := range faults {
			t.Error(fault)
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := chromedp.Call(ctx, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true}); err != nil {
		t.Fatal(err)
	}
	b := &tab{t, ctx}
	b.do(chromedp.EmulateViewport(1440, 900), chromedp.Navigate(address))
	return b
}

func faultOf(event any, page string) string {
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		if address, _, _ := strings.Cut(e.Request.URL, "#"); address != page && !strings.HasPrefix(e.Request.URL, "data:") {
			return "request for " + e.Request.URL
		}
	case *runtime.EventExceptionThrown:
		return "exception: " + e.ExceptionDetails.Exception.Description
	case *runtime.EventConsoleAPICalled:
		return "call of console." + string(e.Type)
	case *log.EventEntryAdded:
		return "console: " + e.Entry.Text
	}
	return ""
}

func (b *tab) do(actions ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	if err := chromedp.Do(b.ctx, actions...); err != nil {
		b.Fatal(err)
	}
}

// evaluate runs a script in which each %s stands for the next argument.
func evaluate[T any](b *tab, script string, arguments ...string) T {
	b.Helper()
	quoted := make([]any, len(arguments))
	for i, argument := range arguments {
		text, _ := json.Marshal(argument)
		quoted[i] = text
	}
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](fmt.Sprintf(script, quoted...)))
	if err != nil {
		b.Fatal(err)
	}
	return value
}

// texts returns the words that a reader sees in each element that matches.
func (b *tab) texts(selector string) []string {
	b.Helper()
	return evaluate[[]string](b, `[...document.querySelectorAll(%s)].map((e) => e.innerText.replace(/\s+/g, " ").trim())`, selector)
}

func (b *tab) want(selector string, parts ...string) {
	b.Helper()
	got := strings.Join(b.texts(selector), " | ")
	for _, part := range parts {
		if !strings.Contains(got, part) {
			b.Errorf("%s lacks %q: %s", selector, part, got)
		}
	}
}

// click uses the mouse on the first element that matches and has some text.
func (b *tab) click(selector, text string) {
	b.Helper()
	at := evaluate[[]float64](b, `{
		const e = [...document.querySelectorAll(%s)].find((e) => e.textContent.includes(%s));
		e?.scrollIntoView({ block: "center", inline: "center" });
		const box = e?.getBoundingClientRect();
		box ? [box.x + box.width / 2, box.y + box.height / 2] : [];
	}`, selector, text)
	if len(at) == 0 {
		b.Fatalf("no %s has %q: %q", selector, text, b.texts(selector))
	}
	b.do(chromedp.MouseClickXY(at[0], at[1]))
}

func (b *tab) press(keys string) {
	b.Helper()
	b.do(chromedp.KeyEvent(keys))
}

func (b *tab) prefer(scheme string) {
	b.Helper()
	features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
	if _, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features}); err != nil {
		b.Fatal(err)
	}
}
