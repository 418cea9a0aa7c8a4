package savegame

import (
	"bytes"
	"cmp"
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/engine/fieldclock"
	"github.com/ecstimer/ecstimer/internal/features/access"
	"github.com/ecstimer/ecstimer/internal/state/anyvalue"
	"github.com/ecstimer/ecstimer/internal/state/typeinfo"
)

func faultAt(path string, err error) error { return fmt.Errorf("%s %w", path, err) }

var (
	errReachedTwice = errors.New(`is a pointer that is reached twice, and would load as two copies; keep an index or a donburi.Entity instead, or leave it out with the tag json:"-"`)
	errAltered      = errors.New("would load with another value, as JSON cannot carry this one; give it a plainer type and tag, or JSON methods")
)

// saveComponent adds the data of c to the entity that is being saved. Its error starts with the path of the field.
func (s *saver) saveComponent(c *savedType, data anyvalue.Value) (failed error) {
	w, saved := &s.walker, &s.saved
	readsBack := data.Type.Holds&typeinfo.Unusual != 0
	w.Roles, w.OnlyJSON = typeinfo.ClockField|typeinfo.Binary, true
	w.Again = func(anyvalue.Value) { failed = cmp.Or(failed, faultAt(w.Path(), errReachedTwice)) }
	w.Container = func(v anyvalue.Value) {
		if isOmittedMap(w, v) && !v.IsNil() {
			saved.Fields = append(saved.Fields, &savedField{Component: c.Name(), Path: w.JSONPath(), Kind: emptyMap})
		}
	}
	w.Visit = func(v anyvalue.Value) {
		field := savedField{Component: c.Name(), Kind: kindOf(v)}
		if err := s.fill(&field, v); err != nil {
			failed = cmp.Or(failed, faultAt(w.Path(), err))
		}
		if v.Type.Role&typeinfo.Binary != 0 || field.State != (fieldclock.State{}) {
			kept := field
			kept.Path = w.JSONPath()
			saved.Fields = append(saved.Fields, &kept)
		}
		// Any Cooldown can be read again. The other kinds hold numbers that the game can spoil.
		readsBack = readsBack || v.Type.Go != reflect.TypeFor[components.Cooldown]()
	}
	tooBig := anyvalue.CheckSize(data)
	if tooBig != anyvalue.ErrTooLarge {
		w.Walk(data) // which has the better message for a cycle
	}
	if tooBig != nil {
		failed = cmp.Or(failed, faultAt("", tooBig))
	}
	if failed != nil {
		return failed
	}
	text, err := anyvalue.Marshal(data)
	if w.TooDeep || err == nil && isTooDeep(text) {
		return faultAt("", anyvalue.ErrTooDeep)
	}
	if err == nil && readsBack {
		failed, err = readBack(c, data, text, saved.Fields)
	}
	if err != nil {
		return faultAt(pathOfFault(data), fmt.Errorf("does not go through JSON: %w; give it another value", err))
	}
	saved.Components[c.Name()] = text
	if err := s.budget.addComponent(c, text); err != nil {
		return faultAt("", err)
	}
	return failed
}

// isOmittedMap reports whether v, at which w stands, is a map that omitempty leaves out.
func isOmittedMap(w *anyvalue.Walker, v anyvalue.Value) bool {
	return v.Type.Kind == reflect.Map && w.Field() != nil && w.Field().OmitEmpty && v.Reflect().Len() == 0
}

// isTooDeep reports whether text, which a type's own method may have written, is too deep for
// package json once it lies inside a file.
func isTooDeep(text []byte) bool {
	const margin = 8
	return bytes.Count(text, []byte("["))+bytes.Count(text, []byte("{")) > anyvalue.MaxDepth &&
		!json.Valid(slices.Concat(bytes.Repeat([]byte("["), margin), text, bytes.Repeat([]byte("]"), margin)))
}

// fill gives field the state of v, which is a clock field or has MarshalBinary.
func (s *saver) fill(field *savedField, v anyvalue.Value) (err error) {
	if v.Type.Role&typeinfo.Binary != 0 {
		field.Bytes, err = v.Pointer().(encoding.BinaryMarshaler).MarshalBinary()
		if err == nil {
			err = loadBinary(anyvalue.New(v.Type), field.Bytes)
		}
		if err != nil {
			return fmt.Errorf("does not go through its binary methods: %w", err)
		}
		return nil
	}
	state := access.FieldOf(v).State()
	if state.Entity != donburi.Null && (state.World != s.Store || !s.isSaved(state.Entity)) {
		switch removed := state.World == s.Store && s.willBeRemoved(state.Entity); {
		case removed && !state.Started: // a wait ends with its entity
			state = fieldclock.State{}
		case state.Live && !removed:
			return fmt.Errorf("runs on the clock of #%d, which is not saved; give that entity one of the saved types, or use the field's own entity", state.Entity.Id())
		}
		state.Entity, state.Cleared = donburi.Null, true
	}
	field.State = state
	field.World, field.Live = nil, false // which a file does not have
	return nil
}
