package worldcopy

import (
	"cmp"
	"reflect"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/state/digest"
	"github.com/ecstimer/ecstimer/internal/state/follow"
	"github.com/ecstimer/ecstimer/internal/state/typeinfo"
	"github.com/ecstimer/ecstimer/internal/storage/store"
)

// types holds what a game has declared about its types, and which of them have been checked since.
type types struct {
	rules  *follow.Rules
	passed []*archetype // the world's first archetypes, in which nothing is refused
}

func typesOf(s *store.Store) *types {
	return store.Attach(s, func(*store.Store) *types { return &types{rules: new(follow.Rules)} })
}

// Declare sets what the later captures and sums of a world do with t.
func Declare(s *store.Store, t reflect.Type, d follow.Declaration) {
	ts := typesOf(s)
	if rules := ts.rules.With(t, d); rules != ts.rules {
		*ts = types{rules: rules}
	}
}

// check lists all that the rules refuse in the types of the archetypes. It reads no data.
func (ts *types) check(archetypes []*archetype) error {
	passed := 0
	for passed < min(len(archetypes), len(ts.passed)) && archetypes[passed] == ts.passed[passed] {
		passed++
	}
	if passed == len(archetypes) {
		return nil
	}
	var found follow.Refusals
	checked := map[donburi.IComponentType]bool{}
	for _, a := range archetypes[passed:] {
		for k, c := range a.layout.componentTypes {
			if !checked[c] {
				checked[c] = true
				ts.rules.Check(a.placeOf(k), digest.Printable(nameOf(c)), &found)
			}
		}
	}
	if err := found.Err(); err != nil {
		return err
	}
	ts.passed = append(ts.passed[:passed], archetypes[passed:]...)
	return nil
}

// placeOf returns where a walk of the data of a's component k starts.
func (a *archetype) placeOf(k int) follow.Place {
	return follow.Component(typeinfo.Of(store.DataType(a.layout.componentTypes, k)))
}

func nameOf(c donburi.IComponentType) string { return cmp.Or(c.Name(), c.Typ().String()) }
