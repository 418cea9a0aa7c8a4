package rewind_test

import (
	"errors"
	"io"
	"reflect"
	"runtime/debug"
	"strings"
	"sync"
	"testing"
	"time"
	"unique"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/rewind"
)

// These test that a restore writes only to the game's state.

// cgo gives C's types such names.
type (
	_Ctype_struct_body struct{ mass int }
	_Ctype_BodyRef     *_Ctype_struct_body

	wrapper struct {
		Steps int
		Body  *_Ctype_struct_body
	}
)

func TestACgoPointerIsRefusedInEveryForm(t *testing.T) {
	w, _ := worldWith(struct {
		Plain   *_Ctype_struct_body
		Named   _Ctype_BodyRef
		Twice   **_Ctype_struct_body
		Array   *[4]_Ctype_struct_body
		Memory  []_Ctype_struct_body
		List    []*_Ctype_struct_body
		Keys    map[*_Ctype_struct_body]bool
		ByValue wrapper
		Behind  *wrapper
		Copy    _Ctype_struct_body
	}{})
	err := refusal(t, w)
	check.Fails(t, err, "cgo", `rewind:"nofollow"`, "rewind.Follow[rewind_test.wrapper]", "rewind.Share[rewind_test.wrapper]",
		"Data.Plain", "Data.Named", "Data.Twice", "Data.Array", "Data.Memory", "Data.List[]", "Data.Keys[key]", "Data.ByValue.Body", "Data.Behind")
	check.Is(t, "a C value in the component is refused", strings.Contains(err.Error(), "Data.Copy"), false)

	w, _ = worldWith(holds[any]{Field: new(_Ctype_struct_body)})
	check.Fails(t, refusal(t, w), "cgo")
}

func TestACgoPointerIsNeverFollowed(t *testing.T) {
	body := new(_Ctype_struct_body)
	reuse, read := func() { body.mass++ }, func() any { return body.mass }
	check.Equal(t, []bool{
		isFollowed(t, tagged[*_Ctype_struct_body]{body}, reuse, read),
		isFollowed(t, &wrapper{Body: body}, reuse, read, rewind.Share[wrapper]),
		isFollowed(t, &wrapper{Body: body}, reuse, read, rewind.Follow[wrapper]),
		isFollowed(t, wrapper{Body: body}, reuse, read, rewind.Follow[wrapper]),
		isFollowed(t, &holds[[]wrapper]{Field: []wrapper{{Body: body}}}, reuse, read, rewind.Follow[wrapper], rewind.Follow[_Ctype_struct_body]),
	}, make([]bool, 5))

	w, data := worldWith(wrapper{Body: body})
	rewind.Follow[wrapper](w)
	rollBack(t, w, func() { *data = wrapper{Steps: 1} })
	check.Is(t, "the Go side is restored", *data == wrapper{Body: body}, true)
}

func TestAPointerToAPoolsOwnerIsRefused(t *testing.T) { checkRefused[sync.Pool](t, "a sync.Pool") }

// The race detector would report any write to the pool.
func TestATaggedPoolIsNeverWritten(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1)) // two collections would zero the pool too
	owner := new(holds[tagged[sync.Pool]])
	pool, done := &owner.Field.Field, make(chan struct{})
	w, _ := worldWith(owner)
	go func() {
		defer close(done)
		for range 1000 {
			pool.Put(new(int))
			pool.Get()
		}
	}()
	for range 100 {
		rollBack(t, w, func() { owner.Score++ })
	}
	<-done
	rollBack(t, w, func() {})
	check.Is(t, "the score, and whether the pool has been zeroed", []any{owner.Score, reflect.ValueOf(pool).Elem().IsZero()}, []any{0, false})
}

func TestAPoolInAComponentIsEmptied(t *testing.T) {
	w, data := worldWith(holds[sync.Pool]{})
	rollBack(t, w, func() { data.Field.Put(new(int)) })
	check.Equal(t, data.Field.Get(), nil)
}

func TestNoStringOfABuilderEverChanges(t *testing.T) {
	w, data := worldWith(struct {
		ByValue strings.Builder
		Behind  *strings.Builder
		Tagged  strings.Builder `rewind:"nofollow"`
	}{Behind: new(strings.Builder)})
	for _, b := range []*strings.Builder{&data.ByValue, data.Behind, &data.Tagged} {
		b.Grow(64)
		b.WriteString("go ")
		var start, left rewind.Checkpoint
		check.OK(t, errors.Join(start.Capture(w), start.Restore()))
		check.Is(t, "an unchanged builder keeps its capacity", b.Cap() >= 64, true)

		b.WriteString("left")
		kept := b.String()
		check.OK(t, errors.Join(left.Capture(w), start.Restore(), start.Restore()))
		b.WriteString("home")
		home := b.String()
		check.OK(t, left.Restore())
		check.Equal(t, []string{kept, home, b.String()}, []string{"go left", "go home", "go left"})
	}
}

func TestAUniqueHandleCountsAsItsValue(t *testing.T) {
	type name = unique.Handle[string]
	type chain struct {
		Name name
		Next *unique.Handle[chain]
	}
	for place, put := range map[string]func(name) any{
		"a field":     func(h name) any { return holds[name]{Field: h} },
		"a pointer":   func(h name) any { return &h },
		"a map's key": func(h name) any { return map[name]int{h: 1, unique.Make("other"): 2} },
		"a handle":    func(h name) any { return unique.Make(h) },
		"a chain":     func(h name) any { return unique.Make(chain{Name: h}) },
	} {
		describeWith := func(text string) (uint64, string) {
			w, _ := worldWith(holds[any]{Field: put(unique.Make(text))})
			return sum(t, w), describe(t, w)
		}
		idle, text := describeWith("idle")
		again, _ := describeWith(strings.ToLower("IDLE"))
		walk, _ := describeWith("walk")
		check.Is(t, place, []bool{idle == again, idle == walk}, []bool{true, false})
		check.Contains(t, text, `"idle"`)
	}
}

func TestNilDataIsCapturedSummedDescribedAndRestored(t *testing.T) {
	type gun struct{ Reload components.Cooldown }
	w, plain, withClone := donburi.NewWorld(), donburi.NewComponentType[gun]().SetName("Gun"), donburi.NewComponentType[cloned]()
	e := w.Entry(w.Create(plain, withClone, components.UpdateHook, components.TimeScale, components.Paused))
	zero := sum(t, w)
	for _, c := range e.Archetype().ComponentTypes() {
		e.SetComponent(c, nil)
	}
	none := sum(t, w)
	check.Is(t, "nil counts as the zero value does", none == zero, false)
	check.Contains(t, describe(t, w), "#1 Gun = no data\n")
	rollBack(t, w, func() {
		check.OK(t, errors.Join(scheduler.Dump(io.Discard, w), scheduler.New(w).Update(time.Second)))
		plain.Set(e, new(gun))
	})
	check.Equal(t, []any{plain.Get(e) == nil, sum(t, w)}, []any{true, none})
}
