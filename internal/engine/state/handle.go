package state

// Handle lets a public type carry a world that only this module can open: embed
// it, and pass the outer value to [Open].
type Handle struct{ world *World }

// Handle returns a handle on the world.
func (w *World) Handle() Handle { return Handle{w} }

func (h Handle) open() *World { return h.world }

// Open returns the world behind a value that embeds a [Handle].
func Open(h interface{ open() *World }) *World { return h.open() }
