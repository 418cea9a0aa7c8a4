package rewind

import (
	"fmt"
	"reflect"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/features/worldcopy"
	"github.com/ecstimer/ecstimer/internal/state/follow"
	"github.com/ecstimer/ecstimer/internal/state/typeinfo"
	"github.com/ecstimer/ecstimer/internal/storage/store"
)

// Share says that a T is no part of the state of w. Use it for an asset, an input log or the game's own struct:
//
//	rewind.Share[Game](world)
//
// Later checkpoints and checksums stop at each *T, and at each T if that is a slice, a map or an
// interface. A restore puts the pointer back, and leaves alone what it points to. The tag
// rewind:"nofollow" does the same for one field. Checkpoints that were captured before stay as they are.
//
// It panics if w is nil, or if T is a pointer.
func Share[T any](w donburi.World) {
	declare("rewind.Share", w, reflect.TypeFor[T](), follow.Shared)
}

// Follow says that a T is part of the state of w, where a pointer to it would otherwise make Capture
// return an error, as it does if T holds a lock. It covers that one type. Of Follow and [Share], the
// later call counts.
//
// A restore then leaves alone T's locks, what waits in its channels, and the memory behind its cgo
// pointers. It empties T's untagged pools. All that also holds for a T that is held by value. No other
// goroutine may use a T during a capture, a restore or a checksum.
//
// It panics if w is nil, or unless T is a named type of some package, and not a pointer. It also
// panics for a type of Donburi's, of Ebitengine's or of this library's, whose plain data is always followed.
func Follow[T any](w donburi.World) {
	declare("rewind.Follow", w, reflect.TypeFor[T](), follow.Followed)
}

func declare(call string, w donburi.World, t reflect.Type, d follow.Declaration) {
	if w == nil {
		panic(call + ": the world is nil")
	}
	if why := whyNot(t, d); why != "" {
		panic(fmt.Sprintf("%s[%v]: %s", call, t, why))
	}
	worldcopy.Declare(store.Of(w), t, d)
}

// whyNot returns why t cannot be declared as d, or "".
func whyNot(t reflect.Type, d follow.Declaration) string {
	switch path := t.PkgPath(); {
	case t.Kind() == reflect.Pointer:
		return "it is a pointer; pass the type that it points to"
	case d == follow.Shared:
		return ""
	case path == "":
		return "it is not a named type of any package"
	case typeinfo.IsDonburi(path):
		return "it is a type of Donburi's"
	case typeinfo.IsEbitengine(path):
		return "it is a type of Ebitengine's"
	case typeinfo.IsLibrary(path):
		return "it is a type of ecstimer's"
	}
	return ""
}
