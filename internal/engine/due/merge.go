package due

// Merge adds the items of more to sorted, and returns the result. Both slices must be
// in the order of compare. It works in place, from the end, so it moves only the
// items that come after the first of more.
func Merge[T any](sorted, more []T, compare func(a, b T) int) []T {
	old := len(sorted)
	sorted = append(sorted, more...)
	for to := len(sorted) - 1; len(more) > 0 && old > 0; to-- {
		if last := len(more) - 1; compare(sorted[old-1], more[last]) < 0 {
			sorted[to], more = more[last], more[:last]
		} else {
			old--
			sorted[to] = sorted[old]
		}
	}
	copy(sorted, more)
	return sorted
}
