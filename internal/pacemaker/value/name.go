package value

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/pacesim/pacesim/model"
)

func lower(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
}

// CompareNames orders node names naturally: without regard to case, and with
// runs of digits compared as numbers, so that node2 comes before node10.
func CompareNames(a, b string) int {
	for a != "" && b != "" {
		i, j := digits(a), digits(b)
		if i == 0 || j == 0 {
			if c := cmp.Compare(lower(a[0]), lower(b[0])); c != 0 {
				return c
			}
			a, b = a[1:], b[1:]
			continue
		}
		x, y := strings.TrimLeft(a[:i], "0"), strings.TrimLeft(b[:j], "0")
		if c := cmp.Or(cmp.Compare(len(x), len(y)), cmp.Compare(x, y), cmp.Compare(i, j)); c != 0 {
			return c
		}
		a, b = a[i:], b[j:]
	}
	return cmp.Compare(len(a), len(b))
}

// BaseName returns a resource's ID without a final instance number.
func BaseName(id string) string {
	end := len(id)
	for end > 0 && isDigit(id[end-1]) {
		end--
	}
	if end == len(id) || end < 2 || id[end-1] != ':' {
		return id
	}
	return id[:end-1]
}

// OperationKey returns "resource_operation_interval".
func OperationKey(resource string, operation model.Action, interval model.Millis) string {
	if interval == 0 {
		return resource + "_" + string(operation) + "_0"
	}
	return resource + "_" + string(operation) + "_" + strconv.FormatInt(int64(interval), 10)
}

// SplitOperationKey undoes [OperationKey]. Resource IDs may hold underscores,
// so it works from the right and knows which operations do too.
func SplitOperationKey(key string) (resource string, operation model.Action, interval model.Millis, ok bool) {
	last := strings.LastIndexByte(key, '_')
	if last < 0 {
		return "", "", 0, false
	}
	ms, err := strconv.ParseUint(key[last+1:], 10, 32)
	key = key[:last]
	cut := strings.LastIndexByte(key, '_')
	for _, name := range []string{"_migrate_to", "_migrate_from"} {
		if strings.HasSuffix(key, name) {
			cut = len(key) - len(name)
		}
	}
	if err != nil || cut < 0 {
		return "", "", 0, false
	}
	for _, prefix := range []string{"_pre_notify", "_post_notify", "_confirmed-pre_notify", "_confirmed-post_notify"} {
		if strings.HasSuffix(key[:cut], prefix) {
			cut -= len(prefix)
			break
		}
	}
	return key[:cut], model.Action(key[cut+1:]), model.Millis(ms), cut > 0
}
