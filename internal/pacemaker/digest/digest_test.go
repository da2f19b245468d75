package digest

import (
	"crypto/md5"
	"fmt"
	"strings"
	"testing"

	"github.com/pacesim/pacesim/model"
)

func TestOf(t *testing.T) {
	// These two are the commonest in histories that Pacemaker wrote.
	for want, params := range map[string][]model.Attr{
		"f2317cad3d54cec5d7d7aa7d0bf35cf8": nil,
		"4811cef7f7f94e3a35a70be7916cb2fd": {model.Pair(TimeoutParam, "20000")},
	} {
		if got := Of(params); got != want {
			t.Errorf("Of(%v) = %s, want %s", params, got, want)
		}
	}
}

func TestOfSortsAndEscapes(t *testing.T) {
	for attributes, params := range map[string][]model.Attr{
		`Z="" _a="2" a="1"`:         {model.Pair("a", "1"), model.Pair("_a", "2"), model.Pair("Z", "")},
		`a="&lt;&amp;&gt;&quot;'ü"`: {model.Pair("a", `<&>"'ü`)},
		`a="&#x0A;&#x1B;&#x7F;"`:    {model.Pair("a", "\n\x1b\x7f")},
	} {
		if got, want := Of(params), fmt.Sprintf("%x", md5.Sum([]byte(" <parameters "+attributes+"/>\n"))); got != want {
			t.Errorf("%v is not hashed as %s", params, attributes)
		}
	}
}

func TestCovers(t *testing.T) {
	names := []string{"ip", "pass", "passwd", "pcmk_host_list", "pcmk_off_timeout", TimeoutParam}
	for _, test := range []struct {
		name        string
		scope       Scope
		fenceDevice bool
		want        string
	}{
		{"all", Scope{Kind: All}, true, strings.Join(names, " ")},
		{"restart", Scope{Restart, " ip passwd "}, false, "ip passwd"},
		{"restart without a list", Scope{Kind: Restart}, false, ""},
		{"secure", SecureScope("3.16.0", " passwd "), true, "ip pass pcmk_host_list pcmk_off_timeout"},
		{"secure before 3.16.0", SecureScope("3.9.1", " passwd "), true, "ip pass"},
		{"the same, of another resource", SecureScope("3.9.1", " passwd "), false, "ip pass pcmk_host_list pcmk_off_timeout"},
	} {
		var covered []string
		for _, name := range names {
			if test.scope.Covers(name, test.fenceDevice) {
				covered = append(covered, name)
			}
		}
		if got := strings.Join(covered, " "); got != test.want {
			t.Errorf("%s covers %q, want %q", test.name, got, test.want)
		}
	}
}

func TestReserved(t *testing.T) {
	for name, want := range map[string]bool{"id": true, "on_node": true, "CRM_meta_interval": true, "ip": false, "crm_meta_x": false} {
		if Reserved(name) != want {
			t.Errorf("Reserved(%q) = %t", name, !want)
		}
	}
}
