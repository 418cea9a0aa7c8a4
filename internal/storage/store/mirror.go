package store

import (
	"fmt"
	"reflect"
	"strings"
)

// checkMirror returns an error unless memory of type theirs can be used as a Mirror.
func checkMirror[Mirror any](theirs reflect.Type) error {
	if !sameLayout(reflect.TypeFor[Mirror](), theirs) {
		return unsupported(theirs.String())
	}
	return nil
}

// MirrorOf returns what the pointer theirs points to as a Mirror, or an error if
// the two are not laid out alike. The check is slow, so callers keep the result.
func MirrorOf[Mirror any](theirs reflect.Value) (*Mirror, error) {
	if err := checkMirror[*Mirror](theirs.Type()); err != nil {
		return nil, err
	}
	return (*Mirror)(theirs.UnsafePointer()), nil
}

func mustMirror[Mirror any](theirs reflect.Type) {
	if err := checkMirror[Mirror](theirs); err != nil {
		panic(err.Error())
	}
}

// sameLayout compares two types all the way down. An unsafe.Pointer on either
// side matches any pointer, as that side does not look behind it.
func sameLayout(ours, theirs reflect.Type) bool {
	pointer := func(t reflect.Type) bool { return t.Kind() == reflect.Pointer || t.Kind() == reflect.UnsafePointer }
	switch {
	case ours == theirs:
		return true
	case ours.Kind() == reflect.UnsafePointer || theirs.Kind() == reflect.UnsafePointer:
		return pointer(ours) && pointer(theirs)
	case ours.Kind() != theirs.Kind() || ours.Size() != theirs.Size():
		return false
	case ours.PkgPath() != "" && !strings.HasPrefix(ours.PkgPath(), "github.com/ecstimer/ecstimer/"):
		return false // a mirror that names another module's type needs that very type
	}
	switch ours.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array:
		return sameLayout(ours.Elem(), theirs.Elem())
	case reflect.Map:
		return sameLayout(ours.Key(), theirs.Key()) && sameLayout(ours.Elem(), theirs.Elem())
	case reflect.Func, reflect.Interface, reflect.Chan:
		return false
	case reflect.Struct:
		if ours.NumField() != theirs.NumField() {
			return false
		}
		for i := range ours.NumField() {
			if a, b := ours.Field(i), theirs.Field(i); !strings.EqualFold(a.Name, b.Name) || !sameLayout(a.Type, b.Type) {
				return false
			}
		}
	}
	return true
}

func unsupported(what string) error {
	return fmt.Errorf("ecstimer: this Donburi's %s is not laid out as in github.com/yohamta/donburi v1.15.7 and v1.15.8; "+
		"require one of those, and check go.mod and go.work for a replace that points to a fork", what)
}
