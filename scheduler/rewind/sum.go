package rewind

import (
	"bufio"
	"cmp"
	"fmt"
	"io"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/features/worldcopy"
)

// Sum returns a checksum of all that [Checkpoint.Restore] puts back. Equal games give equal checksums
// in any process, whether or not they were rolled back. They also do on any processor, unless a type is
// laid out by the size of a word, as a big.Int is.
//
// Addresses, the order of a map and values of package sync count as nothing. A function, or anything
// that is not followed, counts as nil or not. A *donburi.Entry counts as its entity, and a map whose
// keys hold any other pointer as its length. A field with the tag rewind:"nosum" is restored but counts as nothing, here and in
// [Describe] and [Check]. Checksums may change from one release of the library to the next.
//
// It changes nothing, and allocates nothing in a steady world that has no maps. It returns an error for
// the same types as [Checkpoint.Capture]. It also returns an error inside an Update, or on a Donburi
// whose layout it does not know. It panics if w is nil.
//
// The rare cases:
//   - Padding, a cache of this library or of a vector.Path, and a private pointer to Ebitengine's
//     drawing options count as nothing.
//   - A handle of this library counts as its state, and a unique.Handle as its value.
//   - An interface counts as the name of its type, and its value. A component type counts as its Name.
//   - An empty slice or map counts as nil. An int or a uintptr counts as 64 bits, and all NaNs are
//     equal.
func Sum(w donburi.World) (uint64, error) { return write("rewind.Sum", w, nil) }

// Describe writes the state that [Sum] counts as text, one value a line:
//
//	#4 Fighter.Combo.Hits = 3
//
// Two peers whose checksums differ can compare their texts with diff. The layout is for people,
// and may change. It fails and panics as Sum does, and returns any error of out.
//
// An object that several pointers share is written once, under its shortest path.
func Describe(out io.Writer, w donburi.World) error {
	const call = "rewind.Describe"
	if _, err := write(call, w, nil); err != nil { // so that a refusal writes nothing
		return err
	}
	text := bufio.NewWriter(out)
	_, err := write(call, w, func(path, value string) { fmt.Fprintln(text, path, "=", value) })
	return cmp.Or(err, text.Flush())
}

// write returns the checksum of w, and gives each value as text to line, unless that is nil.
func write(call string, w donburi.World, line func(path, value string)) (uint64, error) {
	eng, err := engineBetweenFrames(call, w)
	if err != nil {
		return 0, err
	}
	d, err := worldcopy.DescriberOf(eng.Store)
	if err != nil {
		return 0, fmt.Errorf("%s: %w", call, err)
	}
	sum, err := d.Write(line)
	if err != nil {
		return 0, fmt.Errorf("%s: %w", call, err)
	}
	return sum, nil
}
