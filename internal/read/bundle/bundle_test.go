package bundle_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"github.com/ulikunitz/xz"

	"github.com/pacesim/pacesim/internal/read/bundle"
)

type files map[string]string

func check(t testing.TB, errs ...error) {
	t.Helper()
	err := errors.Join(errs...)
	if err != nil {
		t.Fatal(err)
	}
}

func tarOf(t testing.TB, content files) string {
	var out strings.Builder
	w := tar.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(content)) {
		check(t, w.WriteHeader(&tar.Header{Name: name, Size: int64(len(content[name]))}))
		_, err := io.WriteString(w, content[name])
		check(t, err)
	}
	check(t, w.Close())
	return out.String()
}

func gzipOf(t testing.TB, text string) string {
	var out strings.Builder
	w := gzip.NewWriter(&out)
	_, err := io.WriteString(w, text)
	check(t, err, w.Close())
	return out.String()
}

func xzOf(t testing.TB, text string) string {
	var out strings.Builder
	w, err := xz.WriterConfig{DictCap: 1 << 12}.NewWriter(&out)
	check(t, err)
	_, err = io.WriteString(w, text)
	check(t, err, w.Close())
	return out.String()
}

// walk returns a line for each file that is visited or left out.
func walk(ctx context.Context, b *bundle.Bundle) (lines []string, err error) {
	err = b.Walk(ctx, bundle.Visitor{
		Kinds: []bundle.Kind{bundle.SchedulerInput, bundle.CIB, bundle.Corosync, bundle.Log},
		Visit: func(f bundle.File) error {
			content, err := io.ReadAll(io.LimitReader(f.Content, 20))
			lines = append(lines, fmt.Sprintf("%s %s", f.Name, content))
			return err
		},
		Unreadable: func(name string, err error) { lines = append(lines, name+": "+err.Error()) },
	})
	return lines, err
}

func walkArchive(t testing.TB, data string) ([]string, error) {
	b, _ := bundle.Sniff(strings.NewReader(data), "r")
	if b == nil {
		t.Fatal("not taken for an archive")
	}
	return walk(t.Context(), b)
}

func report(t testing.TB) files {
	return files{
		"ash/._cib.xml": "<cib/>", "ash/cib.xml.live": "<cib epoch='1'/>", "ash/corosync.conf": "totem {}", "ash/login.defs": "no",
		"ash/pengine/pe-input-1.bz2": "as saved", "ash/pengine/pe-input.last": "2", "ash/shadow.cib": "<cib/>", "ash/vm.xml": "<domain/>",
		"elm.tar.xz": xzOf(t, tarOf(t, files{"../../cibadmin_-Q": "\ufeff<!-- x --><cib >", "var/log/messages-1.gz": gzipOf(t, "rotated")})),
	}
}

func TestEveryPacking(t *testing.T) {
	want := []string{
		"r/ash/cib.xml.live <cib epoch='1'/>", "r/ash/corosync.conf totem {}", "r/ash/pengine/pe-input-1.bz2 as saved",
		"r/elm.tar.xz/cibadmin_-Q \ufeff<!-- x --><cib >", "r/elm.tar.xz/var/log/messages-1.gz rotated",
	}
	plain, folder := tarOf(t, report(t)), fstest.MapFS{}
	for name, content := range report(t) {
		folder["r/"+name] = &fstest.MapFile{Data: []byte(content)}
	}
	bundles := map[string]*bundle.Bundle{"folder": bundle.FolderFS(folder, "r")}
	for name, data := range map[string]string{"tar": plain, "gzip": gzipOf(t, plain), "padded": gzipOf(t, plain) + "\x00\x00", "xz": xzOf(t, plain)} {
		bundles[name], _ = bundle.Sniff(strings.NewReader(data), "r")
		bundles[name+" in a pipe"], _ = bundle.Sniff(bytes.NewBufferString(data), "r")
	}
	for name, b := range bundles {
		got, err := walk(t.Context(), b)
		diff := cmp.Diff(want, got)
		if diff != "" || err != nil {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestSniffGivesBackWhatIsNoArchive(t *testing.T) {
	for _, data := range []string{"", "<cib/>", gzipOf(t, strings.Repeat("primitive a b\n", 9000)), "BZh9"} {
		for _, r := range []io.Reader{strings.NewReader(data), bytes.NewBufferString(data)} {
			b, whole := bundle.Sniff(r, "r")
			got, err := io.ReadAll(whole)
			if b != nil || err != nil || string(got) != data {
				t.Errorf("%.20q: got %v, %.20q, %v", data, b, got, err)
			}
		}
	}
}

func TestDamage(t *testing.T) {
	plain := tarOf(t, files{"a/corosync.conf": "first", "b/corosync.conf": strings.Repeat("x", 5000)})
	badSum := []byte(gzipOf(t, plain))
	badSum[len(badSum)-6]++
	for name, data := range map[string]string{"cut": plain[:3000], "checksum": string(badSum)} {
		got, err := walkArchive(t, data)
		if err != nil || got[0] != "r/a/corosync.conf first" || !strings.HasPrefix(got[len(got)-1], "r: the archive is damaged") {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestLimits(t *testing.T) {
	var huge strings.Builder
	check(t, tar.NewWriter(&huge).WriteHeader(&tar.Header{Name: "core", Size: bundle.MaxSize + 1}))
	nested := tarOf(t, files{"cib.xml": "<cib/>"})
	for range bundle.MaxDepth {
		nested = tarOf(t, files{"a.tar": nested})
	}
	var zeros strings.Builder
	check(t, tar.NewWriter(&zeros).WriteHeader(&tar.Header{Name: "core", Size: 1 << 30}))
	bomb := gzipOf(t, zeros.String()) + strings.Repeat(gzipOf(t, strings.Repeat("\x00", 1<<20)), 1<<10)
	for want, data := range map[string]string{"32 GiB": huge.String(), "4 archives": nested, "500 times": bomb} {
		_, err := walkArchive(t, data)
		if !errors.Is(err, bundle.ErrTooLarge) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	b, _ := bundle.Sniff(strings.NewReader(tarOf(t, report(t))), "r")
	got, err := walk(ctx, b)
	if !errors.Is(err, context.Canceled) || len(got) > 0 {
		t.Errorf("got %q, %v", got, err)
	}
}

func FuzzWalk(f *testing.F) {
	plain := tarOf(f, report(f))
	for _, data := range []string{plain, gzipOf(f, plain), xzOf(f, plain), tarOf(f, files{"cib.xml": "<cib/>"})} {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data string) {
		b, _ := bundle.Sniff(strings.NewReader(data), "r")
		if b == nil {
			return
		}
		_, err := walk(t.Context(), b)
		if err != nil && !errors.Is(err, bundle.ErrTooLarge) {
			t.Error(err)
		}
	})
}

func BenchmarkWalk(b *testing.B) {
	for _, count := range []int{5_000, 50_000} {
		content := files{}
		for i := range count / 2 {
			content[fmt.Sprintf("proc/%d/stat", i)] = fmt.Sprint(i * i)
			content[fmt.Sprintf("pengine/pe-input-%d.bz2", i)] = fmt.Sprint(i * i)
		}
		data := gzipOf(b, tarOf(b, content))
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				_, err := walkArchive(b, data)
				check(b, err)
			}
		})
	}
}

func TestLimitOnTheDictionaryOfXz(t *testing.T) {
	plain := tarOf(t, files{"corosync.conf": "totem {}"})
	greedy := func(text string) string {
		data := []byte(xzOf(t, text))
		header := data[12:20]
		header[4] = 40 // 4 GiB
		binary.LittleEndian.PutUint32(data[20:], crc32.ChecksumIEEE(header))
		return string(data)
	}
	for name, data := range map[string]string{"first block": greedy(plain), "later block": xzOf(t, plain[:512]) + greedy(plain[512:])} {
		if _, err := walkArchive(t, data); !errors.Is(err, bundle.ErrTooLarge) || !strings.Contains(err.Error(), "256 MiB") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
