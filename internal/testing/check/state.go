package check

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"
)

// State describes all that can be reached from root, one value a line, for comparing a
// part of the library before and after a round trip. It leaves out the fields that have any
// of the given tags, whatever is not the library's own, and the spare capacity of slices.
func State(root any, tags ...string) string {
	w := stateWriter{tags: tags, seen: map[[2]any]int{}}
	w.write("", reflect.ValueOf(root))
	return w.text.String()
}

type stateWriter struct {
	text strings.Builder
	tags []string
	seen map[[2]any]int
}

func (w *stateWriter) write(path string, v reflect.Value) {
	line := func(value any) { fmt.Fprintln(&w.text, path, "=", value) }
	switch v.Kind() {
	case reflect.Pointer:
		key := [2]any{v.Pointer(), v.Type()}
		if v.IsNil() || strings.Contains(v.Type().Elem().PkgPath(), "donburi") {
			line(v.IsNil())
		} else if n, seen := w.seen[key]; seen {
			line(fmt.Sprint("object ", n))
		} else {
			w.seen[key] = len(w.seen)
			w.write(fmt.Sprint("object ", len(w.seen)-1, " ", v.Type().Elem().Name()), v.Elem())
		}
	case reflect.Interface:
		w.write(path, v.Elem())
	case reflect.Struct:
		for i := range v.NumField() {
			field := v.Type().Field(i)
			if !slices.ContainsFunc(w.tags, func(tag string) bool { return field.Tag.Get(tag) != "" }) {
				w.write(path+"."+field.Name, v.Field(i))
			}
		}
	case reflect.Slice, reflect.Array:
		line(v.Len())
		for i := range v.Len() {
			if !v.Index(i).IsZero() {
				w.write(fmt.Sprint(path, "[", i, "]"), v.Index(i))
			}
		}
	case reflect.Map:
		keys := v.MapKeys()
		slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
		for _, key := range keys {
			w.write(fmt.Sprint(path, "[", key, "]"), v.MapIndex(key))
		}
	case reflect.Func:
		line(v.IsNil())
	default:
		line(v)
	}
}

// Crowd has add schedule more keyed timers than a list searches without an index, and
// than a clock holds without a timing wheel.
func Crowd(add func(key string, wait time.Duration)) {
	for i := range 80 {
		add(fmt.Sprint("crowd ", i), time.Duration(i+1)*97*time.Millisecond)
	}
}
