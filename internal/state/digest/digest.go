// Package digest writes a world's state either as a checksum or as text, one value a
// line. Both come from the same calls, so they cannot disagree.
package digest

import (
	"encoding/binary"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/timing/clock"
)

// Writer takes named values. Only the values count in the checksum.
type Writer struct {
	// Hash is the checksum so far. It is the same on every processor.
	Hash uint64
	// Line, if it is not nil, is given each value as text, with its path.
	Line func(path, value string)
	// Walk writes what pointer points to, whatever its type.
	Walk func(pointer any)

	path []byte
}

// Describer is a value of the library's that writes its own state.
type Describer interface{ Describe(*Writer) }

// Mix adds bits to the checksum alone. Any other bits would give another checksum.
func (w *Writer) Mix(bits uint64) {
	const odd = 0x9e3779b97f4a7c15
	h := (w.Hash + odd ^ bits) * odd
	w.Hash = h ^ h>>29
}

// MixBytes is Mix for each eight bytes, the last of them filled up with zeros.
func (w *Writer) MixBytes(bytes []byte) {
	for ; len(bytes) >= 8; bytes = bytes[8:] {
		w.Mix(binary.LittleEndian.Uint64(bytes))
	}
	if len(bytes) > 0 {
		var word [8]byte
		copy(word[:], bytes)
		w.Mix(binary.LittleEndian.Uint64(word[:]))
	}
}

// Begin starts the values of one thing that belongs to entity, or to the world if that is donburi.Null.
func (w *Writer) Begin(entity donburi.Entity, name string) {
	w.Mix(uint64(entity))
	if w.Line == nil {
		return
	}
	w.path = w.path[:0]
	if entity != donburi.Null {
		w.path = fmt.Appendf(w.path, "#%d ", entity.Id())
	}
	w.path = append(w.path, Printable(name)...)
}

// Enter adds a field's name to the path, until Leave is given the result.
func (w *Writer) Enter(name string) (mark int) {
	mark = len(w.path)
	if w.Line != nil && name != "" {
		w.path = append(append(w.path, '.'), name...)
	}
	return mark
}

// EnterIndex is Enter for an element of a list.
func (w *Writer) EnterIndex(i int) (mark int) {
	if w.Line == nil {
		return 0
	}
	return w.EnterKey(strconv.Itoa(i))
}

// EnterKey is Enter for an entry of a map.
func (w *Writer) EnterKey(key string) (mark int) {
	mark = len(w.path)
	if w.Line != nil {
		w.path = fmt.Appendf(w.path, "[%s]", key)
	}
	return mark
}

// Leave undoes Enter.
func (w *Writer) Leave(mark int) { w.path = w.path[:mark] }

// Path returns the current path, shortened.
func (w *Writer) Path() string { return Shorten(string(w.path)) }

// Shorten takes the middle out of a very long path, so that the paths along a chain of pointers do not grow without end.
func Shorten(path string) string {
	const head, tail = 60, 100
	if len(path) <= head+tail {
		return path
	}
	return strings.ToValidUTF8(path[:head]+"…"+path[len(path)-tail:], "")
}

// SetPath goes back to a place that Path returned.
func (w *Writer) SetPath(path string) { w.path = append(w.path[:0], path...) }

// Note writes a line of text alone. The caller has checked that Line is not nil.
func (w *Writer) Note(name, value string) {
	mark := w.Enter(name)
	w.Line(string(w.path), value)
	w.Leave(mark)
}

// write adds the bits of a value to the checksum, and writes the value's text if that is wanted.
func write[T any](w *Writer, name string, bits uint64, value T) {
	w.Mix(bits)
	if w.Line != nil {
		w.Note(name, fmt.Sprint(value))
	}
}

// Int writes a signed number.
func (w *Writer) Int(name string, n int64) { write(w, name, uint64(n), n) }

// Uint writes a number that has no sign.
func (w *Writer) Uint(name string, n uint64) { write(w, name, n, n) }

// Bool writes a boolean.
func (w *Writer) Bool(name string, b bool) {
	var bits uint64
	if b {
		bits = 1
	}
	write(w, name, bits, b)
}

// Float writes a number. All NaNs are alike, as processors differ in theirs.
func (w *Writer) Float(name string, f float64) {
	if math.IsNaN(f) {
		f = math.NaN()
	}
	write(w, name, math.Float64bits(f), f)
}

// String writes text.
func (w *Writer) String(name, s string) {
	w.Mix(uint64(len(s)))
	w.MixBytes([]byte(s))
	if w.Line != nil {
		w.Note(name, strconv.Quote(s))
	}
}

// Duration writes a length of time.
func (w *Writer) Duration(name string, d time.Duration) { write(w, name, uint64(d), d) }

// Time writes an exact time.
func (w *Writer) Time(name string, t clock.Time) {
	d, fraction := t.Split()
	w.Mix(uint64(d))
	w.Mix(uint64(fraction))
	if w.Line != nil {
		w.Note(name, strings.TrimSuffix(fmt.Sprintf("%v+%d", d, fraction), "+0"))
	}
}

// Entity writes an entity's id and version.
func (w *Writer) Entity(name string, e donburi.Entity) {
	w.Mix(uint64(e))
	if w.Line != nil {
		w.Note(name, EntityText(e))
	}
}

// EntityText returns an entity as it is written, such as "#4", or "#4v1" for the second to have that id.
func EntityText(e donburi.Entity) string {
	if e == donburi.Null {
		return "Null"
	}
	return strings.TrimSuffix(fmt.Sprintf("#%dv%d", e.Id(), e.Version()), "v0")
}

// Any writes what pointer points to.
func (w *Writer) Any(name string, pointer any) {
	mark := w.Enter(name)
	w.Walk(pointer)
	w.Leave(mark)
}

// Printable returns a name of the game's as it is, or in quotes if it would break a line.
func Printable(name string) string {
	if strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) || r == unicode.ReplacementChar }) {
		return strconv.Quote(name)
	}
	return name
}
