package rewind

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/state/typeinfo"
	"github.com/ecstimer/ecstimer/internal/storage/store"
)

// Follow has the later checkpoints of w follow every pointer to a type of T's package,
// also inside an interface. One call covers a physics library or a random generator, with
// its private types:
//
//	rewind.Follow[resolv.Space](world)
//
// Values are written back in place, so every pointer to them stays right. A field with the tag
// rewind:"nofollow" is not followed. Put that on each pointer back to the game's own struct,
// and on pointers to assets. A component that has a Clone method is copied with that instead.
// Restore empties a sync.Pool, and leaves other values of package sync alone.
//
// It panics if w is nil, or unless T is a named type of some package, and not a pointer. It also
// panics for a type of Donburi's, of Ebitengine's or of this library's.
func Follow[T any](w donburi.World) {
	t := reflect.TypeFor[T]()
	if w == nil {
		panic("rewind.Follow: the world is nil")
	}
	if why := whyNotFollow(t); why != "" {
		panic(fmt.Sprintf("rewind.Follow[%v]: %s", t, why))
	}
	if s := store.Of(w); !slices.Contains(s.Followed, t.PkgPath()) {
		s.Followed = append(s.Followed, t.PkgPath())
	}
}

// whyNotFollow returns why Follow refuses t, or "".
func whyNotFollow(t reflect.Type) string {
	switch path := t.PkgPath(); {
	case t.Kind() == reflect.Pointer:
		return "it is a pointer; give the type that it points to"
	case path == "":
		return "it is not a named type of any package"
	case strings.HasPrefix(path+"/", typeinfo.DonburiPath+"/"):
		return "it is a type of Donburi's"
	case typeinfo.IsEbitengine(path):
		return "it is a type of Ebitengine's"
	case typeinfo.IsLibrary(path):
		return "it is a type of ecstimer's"
	}
	return ""
}
