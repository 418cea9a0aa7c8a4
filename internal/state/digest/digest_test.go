package digest_test

import (
	"math"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/state/digest"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/internal/timing/clock"
)

func sumOf(write func(*digest.Writer)) uint64 {
	var w digest.Writer
	write(&w)
	return w.Hash
}

func TestOnlyValuesAndTheirOrderCount(t *testing.T) {
	ints := func(name string, values ...int64) uint64 {
		return sumOf(func(w *digest.Writer) {
			for _, n := range values {
				w.Int(name, n)
			}
		})
	}
	texts := func(a, b string) uint64 { return sumOf(func(w *digest.Writer) { w.String("", a); w.String("", b) }) }
	float := func(f float64) uint64 { return sumOf(func(w *digest.Writer) { w.Float("", f) }) }
	check.Is(t, "other names", ints("a", 1, 2) == ints("b", 1, 2), true)
	check.Is(t, "another order", ints("a", 1, 2) == ints("a", 2, 1), false)
	check.Is(t, "another number of zeros", ints("a", 0) == ints("a", 0, 0), false)
	check.Is(t, "a text that is split elsewhere", texts("ab", "") == texts("a", "b"), false)
	check.Is(t, "a text that ends in a zero", texts("a", "") == texts("a\x00", ""), false)
	check.Is(t, "two NaNs", float(math.NaN()) == float(math.Float64frombits(0xfff8000000000123)), true)
	check.Is(t, "two zeros", float(0) == float(math.Copysign(0, -1)), false)
}

func TestTextHasOneLineAValueAndLeavesTheSumAlone(t *testing.T) {
	write := func(w *digest.Writer) {
		w.Begin(donburi.Null, "two\nlines")
		mark := w.Enter("List")
		w.EnterIndex(3)
		w.String("Said", "a\nb")
		w.Leave(mark)
		w.Time("Left", clock.Join(time.Second, 7))
		w.Entity("Target", donburi.Null)
	}
	var lines []string
	w := digest.Writer{Line: func(path, value string) { lines = append(lines, path+" = "+value) }}
	write(&w)
	check.Equal(t, lines, []string{`"two\nlines".List[3].Said = "a\nb"`, `"two\nlines".Left = 1s+7`, `"two\nlines".Target = Null`})
	check.Equal(t, w.Hash, sumOf(write))
}

func TestAShortenedPathKeepsItsEndsAndStaysText(t *testing.T) {
	short := digest.Shorten("head!" + strings.Repeat("é", 1000) + "tail!")
	check.Equal(t, []bool{strings.HasPrefix(short, "head!"), strings.HasSuffix(short, "tail!"), utf8.ValidString(short), len(short) < 170}, []bool{true, true, true, true})
}
