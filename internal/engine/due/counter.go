package due

// Counter gives out ranks, which break the ties between things that are due together.
// The zero value has given none.
type Counter struct {
	last   int64
	loaded bool // last is from a save, and may be below the rank of something that is running
}

// Last returns the latest rank given. highest returns the highest rank among the things that are running.
func (c *Counter) Last(highest func() int64) int64 {
	if c.loaded {
		return max(c.last, highest())
	}
	return c.last
}

// Take is Last plus n, which then counts as given.
func (c *Counter) Take(n int64, highest func() int64) int64 {
	*c = Counter{last: c.Last(highest) + n}
	return c.last
}

// Load sets the latest rank to one that Last returned for a save. Later ranks still come after those of
// all that is running by then.
func (c *Counter) Load(last int64) { *c = Counter{last, true} }

// Raise has later ranks come after that of something that has been loaded.
func (c *Counter) Raise(rank int64) { c.last = max(c.last, rank) }
