package follow

import (
	"io"
	"reflect"
	"slices"
	"strings"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/state/typeinfo"
)

// This file recognises the types that may lie outside a game's state, such as the game's own struct, an
// asset loader or a connection. Only the game can say whether to follow such a type.

// whyRefused returns why a pointer to a t is refused, such as "holds a channel", or "".
func (r *Rules) whyRefused(t *typeinfo.Type) string {
	if r.declared[t.Go] != undeclared {
		return ""
	}
	if t.Go.PkgPath() == "sync" {
		return "is made to be used by several goroutines"
	}
	if cause := r.findCause(t, map[*typeinfo.Type]bool{}); cause != "" {
		return "holds " + cause
	}
	if isCloser(t) && !slices.ContainsFunc(t.Fields, func(f typeinfo.Field) bool { return f.Embedded && isCloser(f.Type) }) {
		return "is an io.Closer"
	}
	return ""
}

// findCause looks through the untagged fields and the elements of t for a cause to refuse it, such as a lock.
// It does not look behind a pointer, as each pointer is judged separately.
func (r *Rules) findCause(t *typeinfo.Type, seen map[*typeinfo.Type]bool) string {
	if cause := causeOf(t); cause != "" || seen[t] || t.Kind == reflect.Pointer || t.Role&typeinfo.Sync != 0 {
		return cause
	}
	seen[t] = true
	parts := []*typeinfo.Type{t.Key, t.Elem}
	for _, f := range t.Fields {
		if (Place{t, All}).Field(f).Mode == All && !f.IsChipmunksPool() {
			parts = append(parts, f.Type)
		}
	}
	for _, part := range parts {
		if part == nil || r.declarationOf(part) != undeclared {
			continue
		}
		if cause := r.findCause(part, seen); cause != "" {
			return cause
		}
		if isCloser(part) {
			return "an io.Closer (" + part.Go.String() + ")"
		}
	}
	return ""
}

// causeOf names t, or what it points to, if a type that holds one is refused. Otherwise it returns "".
func causeOf(t *typeinfo.Type) string {
	named := targetOf(t)
	switch path, name := named.PkgPath(), named.Name(); {
	case t.Kind == reflect.Chan:
		return "a channel"
	case t.Kind == reflect.UnsafePointer:
		return "an unsafe.Pointer"
	case isCgo(t):
		return "a cgo pointer (" + t.Go.String() + ")"
	case t.Go.Implements(reflect.TypeFor[donburi.World]()):
		return "a World"
	case path == "sync" && name == "Pool":
		return "a sync.Pool"
	case path == "sync":
		return "a lock (" + named.String() + ")"
	case path == "sync/atomic":
		return "an atomic (" + named.String() + ")"
	case typeinfo.IsDonburi(path) && name == "ECS":
		return "an ECS"
	case typeinfo.IsLibrary(path) && (name == "Scheduler" || name == "Checkpoint"):
		return "a " + name
	}
	return ""
}

// isCgo reports whether t is a pointer or a slice that may lead into memory that C has allocated, and may free.
func isCgo(t *typeinfo.Type) bool {
	if t.Kind != reflect.Pointer && t.Kind != reflect.Slice {
		return false
	}
	// A pointer to C's pointers may itself be C's, but a slice of them is the game's own list.
	for target := t.Elem; ; target = target.Elem {
		switch {
		case target.Kind == reflect.Pointer && t.Kind == reflect.Slice:
			return false
		case target.Go.Name() != "" || target.Kind != reflect.Pointer && target.Kind != reflect.Array:
			return isCType(target)
		}
	}
}

func isCType(t *typeinfo.Type) bool { return strings.HasPrefix(t.Go.Name(), "_Ctype_") }

// isCloser leaves out fonts and audio players, which a game's state may well hold.
func isCloser(t *typeinfo.Type) bool {
	closer := reflect.TypeFor[io.Closer]()
	return !isAsset(targetOf(t).PkgPath()) && (t.Go.Implements(closer) || reflect.PointerTo(t.Go).Implements(closer))
}

// targetOf returns the type that t points to, or else t.
func targetOf(t *typeinfo.Type) reflect.Type {
	if t.Kind == reflect.Pointer {
		return t.Elem.Go
	}
	return t.Go
}
