package config

import (
	"slices"

	"github.com/pacesim/pacesim/internal/pacemaker/digest"
	"github.com/pacesim/pacesim/model"
	"github.com/pacesim/pacesim/sched"
)

// cached is an item of a definition's cache. The cache is a list that only
// grows at its head, so concurrent simulations can share it without a lock.
type cached struct {
	key    cacheKey
	meta   sched.Settings
	digest string
	next   *cached
}

type cacheKey struct {
	call  Call
	scope digest.Scope
	meta  bool
}

func (d *Definition) lookup(key cacheKey) *cached {
	for item := d.cache.Load(); item != nil; item = item.next {
		if item.key == key {
			return item
		}
	}
	return nil
}

// remember caches what holds for every node and instance. Losing a race only
// means working the item out again.
func (d *Definition) remember(item *cached) {
	if !d.varies() && !d.LateAddress {
		item.next = d.cache.Load()
		d.cache.CompareAndSwap(item.next, item)
	}
}

// Address returns the real address of a connection whose addr is "#uname": the
// node that its container is going to, or is on. Otherwise it returns "".
func (t *Tree) Address(r *sched.Resource) string {
	if !t.Def(r).LateAddress || !r.Is(sched.Bundled) || r.Launcher == nil {
		return ""
	}
	host := r.Launcher.Assigned
	if host == nil {
		host = r.Launcher.CurrentNode()
	}
	if host == nil {
		return ""
	}
	return host.Name
}

// Digest returns the hash of an action's parameters on a node.
func (t *Tree) Digest(r *sched.Resource, call Call, n *sched.Node, scope digest.Scope) string {
	d := t.Def(r)
	key := cacheKey{call: call, scope: scope}
	if hit := d.lookup(key); hit != nil {
		return hit.digest
	}

	if d.readsClock {
		t.Params(r, nil) // Pacemaker looks for a late address, and so sees further dates
	}
	params := slices.Clone(t.Params(r, n))
	if scope.Kind != digest.OldSecure {
		if address := t.Address(r); address != "" {
			params.Set("addr", address)
		}
		for _, attr := range t.OperationParams(r, call, n) {
			if scope.Kind == digest.Recorded {
				params.Set(attr.Name, attr.Value)
			} else {
				params.Fill(attr.Name, attr.Value)
			}
		}
	}
	params = slices.DeleteFunc(params, func(a model.Attr) bool { return digest.Reserved(a.Name) })
	if call.Every > 0 || d.readsClock {
		if timeout := t.ActionMeta(r, call, n).Get("timeout"); call.Every > 0 {
			params = append(params, model.Pair(digest.TimeoutParam, timeout))
		}
	}
	params = slices.DeleteFunc(params, func(a model.Attr) bool { return !scope.Covers(a.Name, r.Is(sched.FenceDevice)) })

	item := &cached{key: key, digest: digest.Of(params)}
	d.remember(item)
	return item.digest
}
