package savegame_test

import (
	"encoding/json"
	"fmt"
	"image"
	"math/big"
	"math/rand/v2"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/yohamta/donburi"
	"pgregory.net/rapid"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/savegame"
)

type (
	writeOnlyKey int
	readOnlyKey  int
	shoutedKey   string
	pointerText  struct{ N int }
	appender     struct {
		List []byte
		Name string // which its bytes leave out
	}
	binaryWith[T any] struct{ Value T }
	binaryWithText    struct{ binaryWith[int] }
	binaryID          int
	stats             struct{ Luck int }
	Base              struct{ N, M int }
	Loop              struct {
		*Loop
		N int
	}
	Armed struct {
		components.Cooldown
		Ammo int
	}
)

func (k writeOnlyKey) MarshalText() ([]byte, error) { return fmt.Append(nil, "key ", int(k)), nil }
func (k *readOnlyKey) UnmarshalText([]byte) error   { return nil }
func (k *shoutedKey) UnmarshalText(text []byte) error {
	*k = shoutedKey(strings.ToUpper(string(text)))
	return nil
}
func (p *pointerText) MarshalJSON() ([]byte, error) { return json.Marshal(Base{M: p.N}) }
func (p *pointerText) UnmarshalJSON(data []byte) error {
	var b Base
	err := json.Unmarshal(data, &b)
	p.N = b.M
	return err
}
func (a appender) MarshalBinary() ([]byte, error) { return a.List, nil }
func (a *appender) UnmarshalBinary(data []byte) error {
	a.List = append(a.List, data...)
	return nil
}
func (b binaryWith[T]) MarshalBinary() ([]byte, error) { return nil, nil }
func (b *binaryWith[T]) UnmarshalBinary([]byte) error  { return nil }
func (binaryWithText) MarshalText() ([]byte, error)    { return []byte("text"), nil }
func (id binaryID) MarshalBinary() ([]byte, error)     { return []byte{byte(id)}, nil }
func (id *binaryID) UnmarshalBinary(data []byte) error {
	*id = binaryID(data[0])
	return nil
}

// roundTrip saves value as a component, and returns what loads. Only Save may refuse.
func roundTrip[T any](t check.Fataler, value T) (loaded T, refusal error) {
	w, c := donburi.NewWorld(), donburi.NewComponentType[T]().SetName("Data")
	c.SetValue(w.Entry(w.Create(c)), value)
	data, err := savegame.Save(w, savegame.Only(c))
	if err != nil {
		return loaded, err
	}
	w = donburi.NewWorld()
	if err := savegame.Load(w, data, savegame.Only(c)); err != nil {
		t.Fatalf("a %T was saved, but does not load: %v", value, err)
	}
	return c.GetValue(c.MustFirst(w)), nil
}

func wholeOrRefused[T any](t check.Fataler, value T) (loads bool) {
	loaded, err := roundTrip(t, value)
	if err == nil && !reflect.DeepEqual(loaded, value) || err != nil && !strings.Contains(err.Error(), "#1 Data") {
		t.Fatalf("%#v loads as %#v, with the error %v", value, loaded, err)
	}
	return err == nil
}

// An oddType checks a value that it makes from n, in one of several places.
type oddType func(t check.Fataler, n, place int) (loads bool)

func odd[T any](makeValue func(n int) T) oddType {
	return func(t check.Fataler, n, place int) bool {
		switch value := makeValue(n); place {
		case 0:
			return wholeOrRefused(t, value)
		case 1:
			return wholeOrRefused(t, struct{ Inner struct{ Field T } }{struct{ Field T }{value}})
		case 2:
			return wholeOrRefused(t, []T{value, makeValue(n + 1)})
		case 3:
			return wholeOrRefused(t, struct{ Field *T }{&value})
		default:
			return wholeOrRefused(t, map[string]T{"a.b]": value})
		}
	}
}

// soundTypes load whole in any place.
var soundTypes = []oddType{
	odd(func(n int) appender { return appender{[]byte{1, byte(n)}, "name"} }),
	odd(func(n int) map[binaryID]binaryID { return map[binaryID]binaryID{1: binaryID(n + 2)} }),
	odd(func(n int) struct{ rand.PCG } { return struct{ rand.PCG }{*rand.NewPCG(1, uint64(n))} }),
	odd(func(n int) string { return "\ufffd" + `\ufffd` + strconv.Itoa(n) }),
	odd(func(n int) struct{ *Base } { return struct{ *Base }{&Base{n, 1}} }),
	odd(func(n int) (v struct {
		stats `json:"stats"`
	}) {
		v.Luck = n
		return v
	}),
	odd(func(n int) (v struct {
		Dotted rand.PCG                 `json:"a.b"`
		A      struct{ B rand.PCG }     `json:"a"`
		Upper  rand.PCG                 `json:"A"`
		Bag    map[string]int           `json:",omitempty"`
		Quoted int                      `json:",string"`
		Inline struct{ Luck int }       `json:",inline"`
		Seeds  struct{ First rand.PCG } `json:",omitzero"`
		//lint:ignore SA5008 this odd tag, which names the field "-", is what is being tested
		Dash int `json:"-,"`
	}) {
		v.Dotted, v.A.B, v.Upper = *rand.NewPCG(1, 1), *rand.NewPCG(2, 2), *rand.NewPCG(3, 3)
		v.Quoted, v.Inline.Luck, v.Dash = n, n, n
		v.Seeds.First.Seed(uint64(n), 0)
		v.Bag = []map[string]int{nil, {}, {"a": 1}}[n%3]
		return v
	}),
}

var oddTypes = []oddType{
	odd(func(n int) map[writeOnlyKey]int { return map[writeOnlyKey]int{writeOnlyKey(n): 1} }),
	odd(func(n int) map[readOnlyKey]int { return map[readOnlyKey]int{readOnlyKey(n): 1} }),
	odd(func(n int) map[shoutedKey]int { return map[shoutedKey]int{shoutedKey(rune('X' + 3*n)): 1} }),
	odd(func(n int) pointerText { return pointerText{n} }),
	odd(func(int) binaryWith[fmt.Stringer] { return binaryWith[fmt.Stringer]{time.Second} }),
	odd(func(int) binaryWithText { return binaryWithText{} }),
	odd(func(n int) json.RawMessage { return json.RawMessage{'"', byte(124 + n), '"'} }),
	odd(func(n int) json.RawMessage {
		return json.RawMessage(strings.Repeat("[", 9993+n) + strings.Repeat("]", 9993+n))
	}),
	odd(func(n int) json.Number { return json.Number("123456789"[:n]) }),
	odd(func(n int) string { return string([]byte{byte(124 + n)}) }),
	odd(func(n int) map[string]int { return map[string]int{string([]byte{byte(124 + n)}): 1} }),
	odd(func(n int) struct{ *rand.PCG } { return struct{ *rand.PCG }{rand.NewPCG(1, uint64(n))} }),
	odd(func(n int) struct{ *big.Int } { return struct{ *big.Int }{big.NewInt(int64(n))} }),
	odd(func(int) struct{ *components.Cooldown } { return struct{ *components.Cooldown }{} }),
	odd(func(n int) struct{ Armed } { return struct{ Armed }{Armed{Ammo: n}} }),
	odd(func(n int) Loop { return Loop{&Loop{N: n}, 1} }),
	odd(func(n int) []int { return [][]int{nil, {1}}[n%2] }),
	odd(func(n int) *int { return []*int{nil, new(int)}[n%2] }),
	odd(func(n int) (v struct {
		*Base
		N int
	}) {
		v.Base = &Base{n, 1}
		return v
	}),
	odd(func(n int) (v struct {
		Field int `json:"a€b"`
	}) {
		v.Field = n
		return v
	}),
}

func TestEachOddTypeLoadsWholeOrIsRefused(t *testing.T) {
	check.Property(t, func(rt *rapid.T) {
		n, place := check.Pick(rt, "n", 8), check.Pick(rt, "place", 5)
		oddTypes[check.Pick(rt, "odd type", len(oddTypes))](rt, n, place)
		if i := check.Pick(rt, "sound type", len(soundTypes)); !soundTypes[i](rt, n, place) {
			rt.Fatalf("sound type %d is refused", i)
		}
	})
}

func TestSaveRefusesBytesThatHideAnEntityOrAClock(t *testing.T) {
	check.Fails(t, saveOf(struct{ Field binaryWith[donburi.Entity] }{}), "Data.Field has MarshalBinary", "keep that beside it")
	check.Fails(t, saveOf(struct {
		Field binaryWith[components.Cooldown]
	}{}), "Data.Field has MarshalBinary")
}

func TestARefusalListsEveryFieldAndStopsAtAnotherModule(t *testing.T) {
	type body struct {
		Random, Spare *rand.Rand
		Pictures      []image.Uniform
		strings.Builder
		hp int
	}
	w, first, second := donburi.NewWorld(), donburi.NewComponentType[body](body{hp: 1}).SetName("Body"), donburi.NewComponentType[func()]().SetName("Brain")
	w.Create(first, second)
	_, err := savegame.Save(w, savegame.Only(first, second))
	check.Fails(t, err, "Body.Random is a rand.Rand, from another module", "keep a rand.PCG", "(also on Body.Spare)",
		"Body.Pictures is a image.Uniform", "build it again after Load", "Body.Builder is a strings.Builder", "Body.hp is private", "Brain is a function")
	check.Is(t, "lines, and those that say to export", []int{strings.Count(err.Error(), "\n") + 1, strings.Count(err.Error(), "export it")}, []int{5, 1})
}

func explode(scheduler.Tick) {}

func TestARefusalNamesTheEntityAndTheCallback(t *testing.T) {
	for _, start := range []func(*donburi.Entry){
		func(e *donburi.Entry) { scheduler.After(e, ms, explode) },
		func(e *donburi.Entry) { scheduler.After(e, ms, explode, scheduler.Data("x")) },
		func(e *donburi.Entry) { scheduler.RemoveAfter(e, ms, scheduler.OnDone(explode)) },
		func(e *donburi.Entry) { components.Timers.Get(e).Add(components.TimerSpec{Func: explode}) },
	} {
		w := donburi.NewWorld()
		start(w.Entry(w.Create(shadow, coin, components.Timers)))
		_, err := savegame.Save(w, savegame.Only(coin))
		check.Fails(t, err, "#1 Coin+Shadow: timer 1", ".explode at oddtypes_test.go:")
	}
}
