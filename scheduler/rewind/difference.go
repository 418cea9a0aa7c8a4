package rewind

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/ecstimer/ecstimer/internal/features/worldcopy"
)

// line is one value of a world, as Describe writes it.
type line struct {
	path, value string
	target      reflect.Type // of the pointer that it lies behind, if that is not followed
}

// difference is the first value in which two descriptions differ.
type difference struct {
	line
	other string // the value in the second
}

func (d *difference) report(when, saw, first, second, cause string) error {
	return fmt.Errorf("%s: %s: %s is %.200s %s and %.200s %s; the likely cause is %s", when, saw, d.path, d.value, first, d.other, second, cause)
}

// compareGames returns nil if the two worlds are equal.
func compareGames(a, b *checkedGame) (*difference, error) {
	sumA, errA := Sum(a.world)
	sumB, errB := Sum(b.world)
	if err := cmp.Or(errA, errB); err != nil || sumA == sumB {
		return nil, err
	}
	sums := &difference{line{path: "the sum", value: fmt.Sprint(sumA)}, fmt.Sprint(sumB)}
	return cmp.Or(firstDifference(a.lines(), b.lines()), sums), nil
}

// lines describes a world whose Sum has succeeded.
func (g *checkedGame) lines() (lines []line) {
	write("", g.world, worldcopy.View{Line: func(path, value string) { lines = append(lines, line{path: path, value: value}) }})
	return lines
}

// sumBehindPointers returns a checksum of the plain values just behind the pointers that are not
// followed and have no tag.
func (g *checkedGame) sumBehindPointers() uint64 {
	sum, _ := write("", g.world, worldcopy.View{Behind: true})
	return sum
}

// behindPointers describes those values.
func (g *checkedGame) behindPointers() (lines []line) {
	var target reflect.Type
	write("", g.world, worldcopy.View{
		Behind:     true,
		Unfollowed: func(t reflect.Type) { target = t },
		Line:       func(path, value string) { lines = append(lines, line{path, value, target}) },
	})
	return lines
}

// unfollowed returns the types that those pointers point to, and those that have the tag nosum.
func (g *checkedGame) unfollowed() (targets []reflect.Type) {
	write("", g.world, worldcopy.View{NoSumToo: true, Unfollowed: func(target reflect.Type) {
		if !slices.Contains(targets, target) {
			targets = append(targets, target)
		}
	}})
	return targets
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
		return &difference{line{b[0].path, "missing", b[0].target}, b[0].value}
	}
	return &difference{a[0], "missing"}
}
