// Package check holds the helpers that the project's tests share.
package check

import (
	"fmt"
	"os"
	"reflect"
	"strings"
	"sync"
	"testing"

	"github.com/yohamta/donburi"
)

// Equal fails the test unless got and want are deeply equal.
func Equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// OK ends the test if err is not nil.
func OK(t testing.TB, err error) {
	if err != nil {
		t.Helper()
		t.Fatal(err)
	}
}

// Contains fails the test unless text holds every one of words.
func Contains(t testing.TB, text string, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(text, word) {
			t.Errorf("%q is missing from: %s", word, text)
		}
	}
}

// Fails fails the test unless err is an error that holds every one of words.
func Fails(t testing.TB, err error, words ...string) {
	t.Helper()
	if err == nil {
		t.Errorf("no error; want one with %q", words)
		return
	}
	Contains(t, err.Error(), words...)
}

// Panics fails the test unless f panics with a value that holds every one of words.
func Panics(t testing.TB, f func(), words ...string) {
	t.Helper()
	var value any
	func() {
		defer func() { value = recover() }()
		f()
	}()
	if value == nil {
		t.Errorf("no panic; want one with %q", words)
		return
	}
	Contains(t, fmt.Sprint(value), words...)
}

var bits = sync.OnceValue(func() (tags [10]donburi.IComponentType) {
	for i := range tags {
		tags[i] = donburi.NewTag()
	}
	return tags
})

// Layout returns base and a set of tags that differs for each n below 1,024.
func Layout(n int, base ...donburi.IComponentType) []donburi.IComponentType {
	for i, tag := range bits() {
		if n&(1<<i) != 0 {
			base = append(base, tag)
		}
	}
	return base
}

// Archetypes gives w n more archetypes, each with one entity.
func Archetypes(w donburi.World, n int) {
	for i := range n {
		w.Create(Layout(1023 - i)...)
	}
}

// Is is Equal with a message that says what the value is.
func Is[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// SameLines ends the test unless two texts are equal. It shows the first line that differs.
func SameLines(t Fataler, what, got, want string) {
	if got == want {
		return
	}
	t.Helper()
	gots, wants := strings.Split(got+"\n(the end)", "\n"), strings.Split(want+"\n(the end)", "\n")
	line := 0
	for gots[line] == wants[line] {
		line++
	}
	t.Fatalf("%s, line %d:\n got %.300s\nwant %.300s", what, line+1, gots[line], wants[line])
}

// SameList ends the test unless two lists are equal. It shows the first element that differs.
func SameList(t Fataler, what string, got, want []string) {
	t.Helper()
	lines := func(list []string) string {
		var text strings.Builder
		for _, element := range list {
			fmt.Fprintf(&text, "%q\n", element)
		}
		return text.String()
	}
	SameLines(t, what, lines(got), lines(want))
}

// ReadFile returns the text of a file, or ends the test.
func ReadFile(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	OK(t, err)
	return string(data)
}

// Fataler is a test, or one case of a property.
type Fataler interface {
	Helper()
	Fatalf(format string, args ...any)
}
