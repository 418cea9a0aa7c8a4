package savegame

import (
	"cmp"
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/features/transform"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/fieldclock"
	"github.com/ecstimer/ecstimer/internal/store"
	"github.com/ecstimer/ecstimer/internal/typeinfo"
)

// Save returns the game in w as versioned JSON, for [Load]. It changes nothing. It counts the
// changes that wait for the next Update as made, and leaves out what scheduler.RemoveLater has marked.
//
// If Save succeeds, the same program can load the file. So it returns an error, which names the
// place and says how to mend it, for:
//
//   - a private field, a function, an interface, a *donburi.Entry or a handle, unless its type has
//     JSON methods or the field has the tag json:"-";
//   - a struct that embeds a Cooldown or its like beside other fields, or a pointer that is reached twice;
//   - a running cooldown or its like on the clock of an entity that is not saved;
//   - two types of one name, a cycle of parents, a file of more than 64 MiB, or one that would take
//     more than 1 GiB of memory to load;
//   - what scheduler.Save refuses, a Handler that has no function, a running Script, or a run of an
//     action whose name has since been registered again.
//
// It also returns an error inside Update.
func Save(w donburi.World, types ...donburi.IComponentType) ([]byte, error) {
	data, err := save(w, types)
	if err != nil {
		return nil, fmt.Errorf("savegame.Save: %w", err)
	}
	return data, nil
}

func save(w donburi.World, types []donburi.IComponentType) ([]byte, error) {
	g, err := newGame("savegame.Save", w, types)
	if err != nil {
		return nil, err
	}
	entries, err := g.selected()
	if err != nil {
		return nil, err
	}
	s := newSaver(g, entries)
	root := &savedEntity{ID: missingRoot}
	if e := g.Rates.Root(); e != nil {
		root, err = s.saveEntity(e)
		if err != nil {
			return nil, err
		}
	}
	return encode(root, func(yield func(*savedEntity, error) bool) {
		for _, e := range entries {
			if !yield(s.saveEntity(e)) {
				return
			}
		}
	})
}

// missingRoot is the id of the root of a world that has none. No entity has it.
const missingRoot = 1 << 32

// saver saves the entities of one game.
type saver struct {
	*game
	siblings map[donburi.Entity]int // for each entity that is saved, its place among its parent's children
	checked  map[*typeinfo.Type]bool
	walker   store.Walker // one for all components, so that it notices a pointer that two share
}

func newSaver(g *game, entries []*donburi.Entry) *saver {
	s := &saver{game: g, siblings: map[donburi.Entity]int{}, checked: map[*typeinfo.Type]bool{}}
	if root := g.Rates.Root(); root != nil {
		entries = append(slices.Clip(entries), root)
	}
	for _, e := range entries {
		s.siblings[g.Store.EntityOf(e)] = 0
	}
	for _, parent := range entries {
		children, _ := transform.GetChildren(parent)
		for i, child := range children {
			if entity := g.Store.EntityOf(child); s.isSaved(entity) && g.Tree.Parent(child) == parent {
				s.siblings[entity] = i
			}
		}
	}
	return s
}

func (s *saver) isSaved(entity donburi.Entity) bool {
	_, saved := s.siblings[entity]
	return saved
}

func (s *saver) saveEntity(e *donburi.Entry) (*savedEntity, error) {
	entity := s.Store.EntityOf(e)
	store.Repair(e, entity)
	times, err := s.saver.Save(e)
	if err != nil {
		return nil, fmt.Errorf("#%d: %w", entity.Id(), err)
	}
	saved := &savedEntity{ID: entity, Independent: s.Store.WillHave(e, components.Independent), HasTimers: s.Timers.Has(e), Time: times}
	if err := s.budget.addEntity(saved); err != nil {
		return nil, err
	}
	if data, ok := s.dataOf(e, transform.Transform); ok {
		saved.Transform = store.As[transform.TransformData](data)
	}
	if parent := s.parentOf(e); parent != nil && saved.Transform != nil {
		if !s.Store.WillHave(parent, transform.Transform) {
			return nil, fmt.Errorf("#%d has children, but no Transform; give it one", parent.Id())
		}
		saved.Parent, saved.Sibling = s.Store.EntityOf(parent), s.siblings[entity]
	}
	for _, c := range s.own {
		if data, ok := s.dataOf(e, c); ok {
			if err := s.saveComponent(saved, c, data); err != nil {
				return nil, err
			}
		}
	}
	return saved, nil
}

func (s *saver) saveComponent(saved *savedEntity, c donburi.IComponentType, data store.Value) (err error) {
	w := &s.walker
	fail := func(path, format string, arguments ...any) {
		err = cmp.Or(err, fmt.Errorf("%s %w", place(saved.ID, c.Name(), path), fmt.Errorf(format, arguments...)))
	}
	if !s.checked[data.Type] {
		if loss := data.Type.JSONLoss(false); loss != nil {
			fail(loss.Path, "%s; %s", loss.What, loss.Mend)
			return err
		}
		s.checked[data.Type] = true
	}
	w.Roles, w.OnlyJSON = typeinfo.ClockField|typeinfo.Binary, true
	w.Again = func(store.Value) {
		fail(w.Path(), `is a pointer that is reached twice, and would load as two copies; keep an index or a donburi.Entity instead, or leave it out with the tag json:"-"`)
	}
	w.Visit = func(v store.Value) {
		field := &savedField{Component: c.Name(), Path: w.Path(), Kind: v.Type.Go.Name()}
		if fault := s.fill(field, v); fault != nil {
			fail(field.Path, "%w", fault)
		}
		if v.Type.Role&typeinfo.Binary != 0 || field.Clock != donburi.Null || field.state() != (fieldclock.State{}) {
			saved.Fields = append(saved.Fields, field)
		}
	}
	w.Walk(data)
	if w.TooDeep {
		fail("", "is nested more than %d deep; use a slice for a long chain", store.MaxDepth)
	}
	if err != nil {
		return err
	}
	text, fault := typeinfo.Marshal(data.Reflect().Addr().Interface())
	if fault == nil && data.Type.Holds&(typeinfo.OwnJSON|typeinfo.ClockField) != 0 {
		fault = json.Unmarshal(text, reflect.New(data.Type.Go).Interface())
	}
	if fault != nil {
		fail(pathOfFault(data), "does not go through JSON: %w; give it another value", fault)
		return err
	}
	if saved.Components == nil {
		saved.Components = map[string]json.RawMessage{}
	}
	saved.Components[c.Name()] = text
	return s.budget.addComponent(data.Type, text)
}

// pathOfFault returns the innermost field of a struct that cannot be written, as JSON's errors name none.
func pathOfFault(v store.Value) string {
	for i, f := range v.Type.Fields {
		if f.Exported && !f.NoJSON {
			if _, err := typeinfo.Marshal(v.Field(i).Reflect().Addr().Interface()); err != nil {
				return "." + f.Name + pathOfFault(v.Field(i))
			}
		}
	}
	return ""
}

// fill gives field the state of v, which is a clock field or has MarshalBinary.
func (s *saver) fill(field *savedField, v store.Value) (err error) {
	pointer := v.Reflect().Addr().Interface()
	if v.Type.Role&typeinfo.Binary != 0 {
		field.Bytes, err = pointer.(encoding.BinaryMarshaler).MarshalBinary()
		if err == nil {
			err = reflect.New(v.Type.Go).Interface().(encoding.BinaryUnmarshaler).UnmarshalBinary(field.Bytes)
		}
		if err != nil {
			return fmt.Errorf("does not go through its binary methods: %w", err)
		}
		return nil
	}
	state := fieldclock.AsField(pointer).State()
	if state.Entity != donburi.Null && (state.World != s.Store || !s.isSaved(state.Entity)) {
		switch marked := state.World == s.Store && s.marked[s.Store.Entry(state.Entity)]; {
		case marked && !state.Started: // a wait ends with its entity
			state = fieldclock.State{}
		case state.Live && !marked:
			return fmt.Errorf("runs on the clock of #%d, which is not saved; give that entity one of the saved types, or use the field's own entity", state.Entity.Id())
		}
		state.Entity, state.Cleared = donburi.Null, true
	}
	field.setState(state)
	return nil
}
