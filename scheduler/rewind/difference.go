package rewind

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/yohamta/donburi"
)

// line is one value of a world, as Describe writes it.
type line struct{ path, value string }

// difference is the first value in which two worlds differ.
type difference struct {
	line
	other string // the value in the second
}

func (d *difference) report(when, saw, first, second, cause string) error {
	return fmt.Errorf("%s: %s: %s is %.200s %s and %.200s %s; the likely cause is %s", when, saw, d.path, d.value, first, d.other, second, cause)
}

// compareWorlds returns nil if the two worlds are equal.
func compareWorlds(a, b donburi.World) (*difference, error) {
	sumA, errA := Sum(a)
	sumB, errB := Sum(b)
	if err := cmp.Or(errA, errB); err != nil || sumA == sumB {
		return nil, err
	}
	sums := &difference{line{"the checksum", fmt.Sprint(sumA)}, fmt.Sprint(sumB)}
	return cmp.Or(firstDifference(linesOf(a), linesOf(b)), sums), nil
}

// linesOf describes a world whose Sum has succeeded.
func linesOf(w donburi.World) (lines []line) {
	write("", w, func(path, value string) { lines = append(lines, line{path, value}) })
	return lines
}

// firstDifference returns nil if the two lists are equal.
func firstDifference(a, b []line) *difference {
	i := 0
	for i < len(a) && i < len(b) && a[i] == b[i] {
		i++
	}
	a, b = a[i:], b[i:]
	switch {
	case len(a)+len(b) == 0:
		return nil
	case len(a) > 0 && len(b) > 0 && a[0].path == b[0].path:
		return &difference{a[0], b[0].value}
	case len(a) == 0 || slices.ContainsFunc(b, func(l line) bool { return l.path == a[0].path }):
		return &difference{line{b[0].path, "missing"}, b[0].value}
	}
	return &difference{a[0], "missing"}
}
