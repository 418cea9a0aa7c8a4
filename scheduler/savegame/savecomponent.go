package savegame

import (
	"bytes"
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

// valueFault says why a part of a component's data cannot be saved.
type valueFault struct {
	path  string // of the part
	field string // the same without indexes, so that the elements of a slice count as one place
	cause error
}

// refuseValue notes a fault in the component t of the entity that is being saved.
func (s *saver) refuseValue(t *savedType, f *valueFault) {
	s.refusals.add(innermost(f.cause), place(donburi.Null, t.Name(), f.field), fmt.Errorf("%s %w", place(s.saved.ID, t.Name(), f.path), f.cause))
}

var (
	errNilData        = errors.New("has nil data; set a value")
	errAltered        = errors.New("would load with another value, as JSON cannot carry this one; use a plainer type and tag, or add JSON methods")
	errClockUnmatched = errors.New("which is not saved; add one of the component types of savegame.Only to that entity, or start the field with its own entity")
	errClockUnsaved   = errors.New("which is not saved; start the field with an entity that is, such as its own")
	errUnmatched      = errors.New("which savegame.Only does not include; add one of its component types to Only, or to savegame.Without if the reference may load as Null")
)

// withTagAdvice returns an error that also suggests the tag json:"-", if w stands in a field that can have it.
func withTagAdvice(w *anyvalue.Walker, problem string) error {
	if w.FieldPath() != "" {
		problem += ", or " + typeinfo.LeaveOut
	}
	return errors.New(problem)
}

// saveComponent adds the data of c to the entity that is being saved, or notes why it cannot. It returns
// an error only if the game is too large to go on.
func (s *saver) saveComponent(c *savedType, data anyvalue.Value) error {
	tooBig := anyvalue.CheckSize(data)
	if tooBig == anyvalue.ErrTooLarge {
		return fmt.Errorf("%s %w", place(s.saved.ID, c.Name(), ""), tooBig)
	}
	readsBack, sound := s.saveFields(c, data)
	if !sound {
		return nil
	}
	text, err := anyvalue.Marshal(data)
	if tooBig != nil || s.walker.TooDeep || err == nil && isTooDeep(text) {
		s.refuseValue(c, &valueFault{cause: anyvalue.ErrTooDeep})
		return nil
	}
	var altered *valueFault
	if err == nil && readsBack {
		altered, err = readBack(c, data, text, s.saved.Fields)
	}
	if err != nil {
		path := pathOfFault(data)
		altered = &valueFault{path, path, fmt.Errorf("does not go through JSON: %w; set another value", err)}
	}
	if altered != nil {
		s.refuseValue(c, altered)
		return nil
	}
	s.saved.Components[c.Name()] = text
	if err := s.budget.addComponent(c, text); err != nil {
		return fmt.Errorf("%s %w", place(s.saved.ID, c.Name(), ""), err)
	}
	return nil
}

// saveFields saves the parts of data that plain JSON cannot carry, and checks its pointers and references.
// It reports whether the JSON must be read back to be trusted, and whether it has refused nothing.
func (s *saver) saveFields(c *savedType, data anyvalue.Value) (readsBack, sound bool) {
	w, saved := &s.walker, &s.saved
	readsBack, sound = data.Type.Holds&typeinfo.Unusual != 0, true
	refuse := func(cause error) {
		sound = false
		s.refuseValue(c, &valueFault{w.Path(), w.FieldPath(), cause})
	}
	w.Roles, w.OnlyJSON, w.TooDeep = typeinfo.ClockField|typeinfo.Binary, true, false
	if len(s.unmatched.Items) > 0 {
		w.Roles |= typeinfo.Entity
	}
	w.Again = func(anyvalue.Value) {
		refuse(withTagAdvice(w, "is a pointer that is reached twice, and would load as two copies; keep an index or a donburi.Entity instead"))
	}
	w.Skip = func(v anyvalue.Value) bool {
		owner, c := s.memory.find(s.Store.World, v)
		if c == nil || w.InOwnJSON() {
			return false
		}
		refuse(fmt.Errorf("points into %s, %w", place(owner, c.Name(), ""),
			withTagAdvice(w, "which is a component, and would load as a copy; keep a donburi.Entity instead")))
		return true
	}
	w.Container = func(v anyvalue.Value) {
		if isOmittedMap(w, v) && !v.IsNil() {
			saved.Fields = append(saved.Fields, &savedField{Component: c.Name(), Path: w.JSONPath(), Kind: emptyMap})
		}
	}
	w.Visit = func(v anyvalue.Value) {
		if v.Type.Role&typeinfo.Entity != 0 {
			if other := *anyvalue.As[donburi.Entity](v); s.unmatched.Has(other) {
				refuse(fmt.Errorf("refers to %s, %w", s.describe(s.Store.Entry(other)), errUnmatched))
			}
			return
		}
		field := savedField{Component: c.Name(), Kind: kindOf(v)}
		needed, err := s.fill(&field, v)
		if err != nil {
			refuse(err)
		} else if needed {
			kept := field
			kept.Path = w.JSONPath()
			saved.Fields = append(saved.Fields, &kept)
		}
		// Any Cooldown can be read again. The other kinds hold numbers that the game can spoil.
		readsBack = readsBack || !isCooldown(v)
	}
	w.Walk(data)
	return readsBack, sound
}

func isCooldown(v anyvalue.Value) bool { return v.Type.Go == reflect.TypeFor[components.Cooldown]() }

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

// fill gives field the state of v, which is a clock field or has MarshalBinary. It reports
// whether the file needs field, which it does not for a clock field in its zero state.
func (s *saver) fill(field *savedField, v anyvalue.Value) (needed bool, err error) {
	if v.Type.Role&typeinfo.Binary != 0 {
		field.Bytes, err = v.Pointer().(encoding.BinaryMarshaler).MarshalBinary()
		if err == nil {
			err = loadBinary(anyvalue.New(v.Type), field.Bytes)
		}
		if err != nil {
			return false, fmt.Errorf("does not go through its binary methods: %w", err)
		}
		return true, nil
	}
	state := access.ClockFieldOf(v).State()
	if state.Entity != donburi.Null && (state.World != s.Store || !s.isSaved(state.Entity)) {
		switch removed := state.World == s.Store && s.willBeRemoved(state.Entity); {
		case removed && !state.Started: // a wait ends with its entity
			state = fieldclock.State{}
		case state.Live && state.World == s.Store && s.unmatched.Has(state.Entity):
			return false, fmt.Errorf("runs on the clock of #%d, %w", state.Entity.Id(), errClockUnmatched)
		case state.Live && !removed:
			return false, fmt.Errorf("runs on the clock of #%d, %w", state.Entity.Id(), errClockUnsaved)
		}
		state.Entity, state.Cleared = donburi.Null, true
	}
	field.State = state
	field.World, field.Live = nil, false // which a file does not have
	return field.State != fieldclock.State{}, nil
}
