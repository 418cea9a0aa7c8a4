package savegame

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/features/transform"

	"github.com/ecstimer/ecstimer/internal/engine/fieldclock"
	"github.com/ecstimer/ecstimer/internal/engine/savefile"
	"github.com/ecstimer/ecstimer/internal/state/anyvalue"
	"github.com/ecstimer/ecstimer/internal/state/digest"
)

// docs/formats.md describes the file.
var format = savefile.Format{Version: 4, MaxMiB: 64, Holds: "one game"}

// maxLayer is the highest layer in a file, as Donburi keeps a slice that is as long.
const maxLayer = 65535

type file struct {
	Version  int                        `json:"version"`
	Partial  bool                       `json:"partial"` // it was saved with Only
	Root     *savedEntity               `json:"root"`
	Entities savefile.List[savedEntity] `json:"entities"`
}

// all returns the entities, with the root first.
func (f file) all() []*savedEntity { return append([]*savedEntity{f.Root}, f.Entities...) }

type savedEntity struct {
	ID          donburi.Entity             `json:"id"`
	Parent      donburi.Entity             `json:"parent,omitempty"`
	Sibling     int                        `json:"sibling,omitempty"` // its place among its parent's children
	Layers      []int                      `json:"layers,omitempty"`
	Independent bool                       `json:"independent,omitempty"`
	HasTimers   bool                       `json:"hasTimers,omitempty"`
	HasHook     bool                       `json:"hasHook,omitempty"`
	Transform   *transform.TransformData   `json:"transform,omitempty"`
	Components  map[string]json.RawMessage `json:"components,omitempty"`
	Blank       []string                   `json:"blank,omitempty"` // the components that have no data
	Fields      savefile.List[savedField]  `json:"fields,omitempty"`
	Offline     firingsList                `json:"fired,omitempty"` // of a FastForward, which wait for the next Update
	Unread      firingsList                `json:"unread,omitempty"`
	Time        json.RawMessage            `json:"time,omitempty"` // as from scheduler.Save
}

func (s savedEntity) Describe(i int) string { return fmt.Sprintf("entity %d (#%d)", i+1, s.ID.Id()) }

// CheckCount implements savefile.Limited, as a small file can hold more entities than a load has room for.
func (savedEntity) CheckCount(n int) error {
	if n > maxSpent/entityCost {
		return errTooLarge
	}
	return nil
}

func (s savedEntity) Check() error {
	if s.ID.Id() == 0 {
		return errors.New("id is missing, or is not that of an entity")
	}
	for i, f := range s.Fields {
		if s.Components[f.Component] == nil {
			return fmt.Errorf("%s is of a component that the entity lacks", f.Describe(i))
		}
	}
	if len(s.Blank) > 0 {
		if names := s.componentNames(); len(slices.Compact(names)) < len(names) {
			return errors.New("it has a component twice")
		}
	}
	return s.checkLimits()
}

// checkLimits is the part of Check that a running game can fail.
func (s savedEntity) checkLimits() error {
	for _, n := range s.Layers {
		if n < 0 || n > maxLayer {
			err := fmt.Errorf("its layer is %d, and a save holds only those from 0 to %d", n, maxLayer)
			if n > 0 {
				return savefile.NotDamage(err)
			}
			return err
		}
	}
	for _, f := range slices.Concat(s.Offline, s.Unread) {
		if err := f.Check(); err != nil {
			return err
		}
	}
	return nil
}

// componentNames returns the names of all of s's components, in order.
func (s savedEntity) componentNames() []string {
	names := append(make([]string, 0, len(s.Components)+len(s.Blank)), s.Blank...)
	for name := range s.Components {
		names = append(names, name)
	}
	slices.Sort(names)
	return names
}

// savedField is a field of a component that plain JSON cannot carry.
type savedField struct {
	Component string `json:"component"`
	Path      string `json:"path"`
	Kind      string `json:"kind"` // the name of its type, or emptyMap
	Bytes     []byte `json:"bytes,omitempty"`
	Tied      bool   `json:"tied,omitempty"` // versions 1 and 2 have it, and it has no effect
	fieldclock.State
}

// emptyMap is the kind of a map that omitempty has left out, though it is not nil. No type has that name.
const emptyMap = "map"

func kindOf(v anyvalue.Value) string { return cmp.Or(v.Type.Go.Name(), "struct") }

func (f savedField) Describe(i int) string {
	return fmt.Sprintf("field %d (%.64q)", i+1, f.Component+f.Path)
}

func (f savedField) Check() error {
	switch {
	case f.Kind == "":
		return errors.New("kind is missing")
	case f.LatestScale < 0 || f.Length < 0 || f.Interval < 0 || f.Used < 0 || f.Excess < 0 || f.Used+f.Excess < 0:
		return errors.New("scale, length, interval, used or excess is out of range")
	}
	return nil
}

// decode reads a file, and checks all that needs no knowledge of the game.
func decode(data []byte) (f file, err error) {
	text, err := format.Text(data)
	if err == nil {
		err = format.Decode(text, &f, &f.Version)
	}
	if err == nil {
		err = f.check()
	}
	return f, savefile.Damaged(err)
}

func (f file) check() error {
	switch {
	case f.Root == nil:
		return errors.New("the root is missing, so the data is not from savegame.Save")
	case f.Root.Parent != donburi.Null:
		return errors.New("the root has a parent")
	}
	if err := f.Root.Check(); err != nil {
		return fmt.Errorf("the root: %w", err)
	}
	return checkLinks(f.all())
}

func checkLinks(all []*savedEntity) error {
	byID := make(map[donburi.Entity]*savedEntity, len(all))
	for _, s := range all {
		if byID[s.ID] != nil {
			return fmt.Errorf("two entities have the id %d (#%d)", s.ID, s.ID.Id())
		}
		byID[s.ID] = s
	}
	climbedFrom := make(map[*savedEntity]*savedEntity, len(all))
	for _, s := range all {
		if s.Parent != donburi.Null && byID[s.Parent] == nil {
			return fmt.Errorf("the parent of #%d is %d, which the file lacks", s.ID.Id(), s.Parent)
		}
		if s.Parent != donburi.Null && (s.Transform == nil || byID[s.Parent].Transform == nil) {
			return fmt.Errorf("#%d has a parent, but one of the two has no transform", s.ID.Id())
		}
		for _, f := range s.Fields {
			if f.Entity != donburi.Null && byID[f.Entity] == nil {
				return fmt.Errorf("%s is on the clock of %d, which the file lacks", place(s.ID, f.Component, digest.Printable(f.Path)), f.Entity)
			}
		}
		for above := s; above != nil && climbedFrom[above] == nil; above = byID[above.Parent] {
			climbedFrom[above] = s
			if climbedFrom[byID[above.Parent]] == s {
				return fmt.Errorf("#%d is in a cycle of parents", above.ID.Id())
			}
		}
	}
	return nil
}
