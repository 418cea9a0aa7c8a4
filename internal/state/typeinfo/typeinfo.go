// Package typeinfo works out what lies in a Go type. It is the one place that knows which
// types are special to the library, what the tags of a field mean, and what JSON would lose.
package typeinfo

import (
	"encoding"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/yohamta/donburi"
)

// Role says what a type means to the library. As a set, it says what a type holds.
type Role uint16

// The roles. Most types have none.
const (
	Entity        Role = 1 << iota // donburi.Entity
	Entry                          // *donburi.Entry
	ComponentType                  // *donburi.ComponentType[T], or a component type of the library's own
	ClockField                     // it has a fieldclock.Marker, as a Cooldown does
	Handle                         // a pointer to a type of the library's, such as a Timer
	Sync                           // a type of package sync
	Binary                         // it has MarshalBinary and its inverse, but no JSON methods
	Unusual                        // some values of it may not come back from JSON, as it has methods or odd tags
	Text                           // a string, or it has MarshalText or AppendText
	Reference                      // any pointer, slice, map, interface, function, channel or string
	Pointer                        // any pointer or channel, apart from an Entry or a ComponentType, which count by what they name
	Container                      // any pointer, slice or map
	Array                          // any array
	Interface                      // any interface
	Recursive                      // it leads back to itself
)

// Type describes a Go type. It never changes.
type Type struct {
	Go   reflect.Type
	Kind reflect.Kind
	Size uintptr
	Role Role
	// Holds has the roles of the type, and of all that it leads to, short of an
	// interface, an entry, a component type or a handle.
	Holds Role

	Fields    []Field  // of a struct
	Members   []Member // the same as JSON sees them
	Elem, Key *Type
	AsField   reflect.Type // of a ClockField: the type that has the methods of fieldclock.ClockField
	Len       int          // of an array
	HasClone  bool         // a pointer to it has the method Clone() T
	HasJSON   bool         // it can be read through JSON or text methods of its own

	describing bool
}

// IsPool reports whether t is a sync.Pool.
func (t *Type) IsPool() bool { return t.Go == reflect.TypeFor[sync.Pool]() }

// Field is a field of a struct.
type Field struct {
	Name      string
	Offset    uintptr
	Type      *Type
	Embedded  bool
	PrivateTo string // the package that has declared it, if it is not exported

	NoFollow, NoSum bool   // as the tag rewind says, or would say: see foreignfields.go
	UnknownTag      string // any other word of that tag
	CleanCapacity   bool   // it is a slice that a restore must leave with no spare capacity, if it has changed

	JSONName       string // "" if the field is left out, or if its fields stand in its place
	Flattened      bool   // its fields stand in its place
	NoJSON         bool   // the tag json leaves it out
	OmitEmpty      bool   // it has omitempty or omitzero
	TakesOtherKeys bool   // it is a map or raw JSON that gets the keys of no other field
	named          bool   // its JSONName is from the tag
}

var (
	known    sync.Map // from reflect.Type to a complete *Type
	building sync.Mutex
)

// Of returns the description of t.
func Of(t reflect.Type) *Type {
	if found, ok := known.Load(t); ok {
		return found.(*Type)
	}
	building.Lock()
	defer building.Unlock()
	fresh := builder{}
	described := fresh.describe(t)
	for fresh.spreadRoles() {
	}
	for _, each := range fresh {
		each.Members = membersOf(each)
	}
	for t, each := range fresh {
		known.Store(t, each)
	}
	return described
}

// builder holds the types that are being described, which may lead to each other.
type builder map[reflect.Type]*Type

func (b builder) describe(t reflect.Type) *Type {
	if found, ok := known.Load(t); ok {
		return found.(*Type)
	}
	if found := b[t]; found != nil {
		if found.describing {
			found.Holds |= Recursive
		}
		return found
	}
	d := &Type{Go: t, Kind: t.Kind(), Size: t.Size(), AsField: asClockField(t), HasJSON: readsJSON(t)}
	b[t] = d
	d.describing = true
	defer func() { d.describing = false }()
	d.Role = roleOf(t)
	d.Holds = d.Role
	clone, ok := reflect.PointerTo(t).MethodByName("Clone")
	d.HasClone = ok && clone.Type.NumIn() == 1 && clone.Type.NumOut() == 1 && clone.Type.Out(0) == t
	switch d.Kind {
	case reflect.Struct:
		for i := range t.NumField() {
			field := b.describeField(t.Field(i))
			if field.readJSONTag(t.Field(i)) {
				d.Holds |= Unusual
			}
			d.Fields = append(d.Fields, field)
		}
	case reflect.Map:
		d.Key, d.Elem = b.describe(t.Key()), b.describe(t.Elem())
	case reflect.Array:
		d.Len, d.Elem = t.Len(), b.describe(t.Elem())
	case reflect.Slice, reflect.Pointer:
		d.Elem = b.describe(t.Elem())
	}
	return d
}

func (b builder) describeField(f reflect.StructField) Field {
	field := Field{Name: f.Name, Offset: f.Offset, Type: b.describe(f.Type), Embedded: f.Anonymous, PrivateTo: f.PkgPath}
	field.NoSum, field.CleanCapacity = isDrawingState(f), needsCleanCapacity(f)
	for _, word := range strings.Fields(strings.ReplaceAll(f.Tag.Get("rewind"), ",", " ")) {
		switch word {
		case "nofollow":
			field.NoFollow = true
		case "nosum":
			field.NoSum = true
		default:
			field.UnknownTag = word
		}
	}
	return field
}

// spreadRoles gives each type the roles of its parts, and reports whether that changed any.
func (b builder) spreadRoles() (changed bool) {
	for _, t := range b {
		before := t.Holds
		for _, f := range t.Fields {
			t.Holds |= f.Type.Holds
		}
		if t.Key != nil {
			t.Holds |= t.Key.Holds
		}
		if t.Elem != nil && t.Role&(Entry|ComponentType|Handle) == 0 && (t.Kind != reflect.Array || t.Len > 0) {
			t.Holds |= t.Elem.Holds
		}
		changed = changed || t.Holds != before
	}
	return changed
}

func roleOf(t reflect.Type) (role Role) {
	switch t.Kind() {
	case reflect.Pointer, reflect.UnsafePointer, reflect.Chan:
		role = Reference | Pointer
	case reflect.Interface:
		role = Reference | Interface
	case reflect.Slice, reflect.Map, reflect.Func, reflect.String:
		role = Reference
	}
	isPointer := t.Kind() == reflect.Pointer
	if isPointer || t.Kind() == reflect.Slice || t.Kind() == reflect.Map {
		role |= Container
	}
	if isUnusual(t) {
		role |= Unusual
	}
	if t.Kind() == reflect.String || implements[encoding.TextMarshaler](t) || implements[encoding.TextAppender](t) {
		role |= Text
	}
	if t.Kind() == reflect.Array {
		role |= Array
	}
	switch {
	case t == reflect.TypeFor[donburi.Entity]():
		return Entity
	case t == reflect.TypeFor[*donburi.Entry]():
		return role&^Pointer | Entry
	case isPointer && (t.Elem().PkgPath() == DonburiPath || IsLibrary(t.Elem().PkgPath())) && t.Implements(reflect.TypeFor[donburi.IComponentType]()):
		return role&^Pointer | ComponentType
	case asClockField(t) != nil:
		return ClockField
	case isPointer && isHandle(t.Elem()):
		return role | Handle
	case t.PkgPath() == "sync":
		return role | Sync
	case !readsJSON(t) && hasBinaryMethods(t):
		return role | Binary | Unusual
	}
	return role
}

// The paths of modules.
const (
	DonburiPath = "github.com/yohamta/donburi"
	libraryPath = "github.com/ecstimer/ecstimer/"
)

// IsLibrary reports whether a package is one of the library's public ones, or is in internal/engine.
// A game's values can hold types of no other package of the library's.
func IsLibrary(path string) bool {
	return !strings.HasSuffix(path, "_test") && slices.ContainsFunc([]string{"components", "ecs", "systems", "scheduler", "internal/engine"},
		func(folder string) bool { return strings.HasPrefix(path+"/", libraryPath+folder+"/") })
}

// IsDonburi reports whether a package is part of Donburi.
func IsDonburi(path string) bool { return strings.HasPrefix(path+"/", DonburiPath+"/") }

// IsEbitengine reports whether a package is part of Ebitengine.
func IsEbitengine(path string) bool {
	return strings.HasPrefix(path+"/", "github.com/hajimehoshi/ebiten/")
}

// asClockField returns the type that the fieldclock.Marker of t names, or nil if t has none. A type
// that the game has defined from such a type has the marker too, but not the methods.
func asClockField(t reflect.Type) reflect.Type {
	if t.Kind() != reflect.Struct || t.NumField() == 0 || t.Field(0).Name != "_" || !IsLibrary(t.PkgPath()) {
		return nil
	}
	if marker, ok := reflect.Zero(t.Field(0).Type).Interface().(interface{ FieldType() reflect.Type }); ok {
		return marker.FieldType().Elem()
	}
	return nil
}

// isHandle reports whether a pointer to a t leads to state that the library keeps to itself.
func isHandle(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && IsLibrary(t.PkgPath()) && asClockField(t) == nil &&
		slices.ContainsFunc(reflect.VisibleFields(t), func(f reflect.StructField) bool { return !f.IsExported() })
}

// implements reports whether a pointer to a t has the methods of I.
func implements[I any](t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[I]())
}
