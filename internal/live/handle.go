package live

// Handle lets a public type carry a cluster, or a run, that only this module can reach:
// embed it, and pass the outer value to [ClusterOf] or [RunOf].
type Handle struct {
	cluster *Cluster
	run     *Run
}

// Handle returns a handle on the cluster.
func (c *Cluster) Handle() Handle { return Handle{cluster: c} }

// Handle returns a handle on the run, and on the cluster at its end.
func (r *Run) Handle() Handle { return Handle{r.Next, r} }

func (h Handle) open() Handle { return h }

// ClusterOf returns the cluster behind a value that embeds a [Handle], or nil.
func ClusterOf(h interface{ open() Handle }) *Cluster { return h.open().cluster }

// RunOf returns the run behind a value that embeds a [Handle], or nil.
func RunOf(h interface{ open() Handle }) *Run { return h.open().run }
