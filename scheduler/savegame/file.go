package savegame

import (
	"bytes"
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
	Partial  bool                       `json:"partial"` // plain types have chosen the entities
	Root     *savedEntity               `json:"root"`
	Entities savefile.List[savedEntity] `json:"entities"`
}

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
			return fmt.Errorf("its layer is %d, and a save holds only those from 0 to %d", n, maxLayer)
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

// fileWriter writes a file with one entity on each line.
type fileWriter struct {
	text    bytes.Buffer
	partial bool
	written int
}

// add writes an entity, of which the root is the first. It fails as soon as the file is too large.
// To spare the copies of a buffer that grows, it is told how many more entities follow.
func (w *fileWriter) add(saved *savedEntity, more int) error {
	switch w.written {
	case 0:
		fmt.Fprintf(&w.text, "{\"version\":%d,", format.Version)
		if w.partial {
			w.text.WriteString(`"partial":true,`)
		}
		w.text.WriteString("\n\"root\":")
	case 1:
		w.text.WriteString(",\n\"entities\":[\n")
	default:
		w.text.WriteString(",\n")
	}
	timeText := saved.Time
	saved.Time = nil // it is JSON on one line already, which the encoder would read through again
	if err := json.NewEncoder(&w.text).Encode(saved); err != nil {
		return err
	}
	w.text.Truncate(w.text.Len() - len("}\n"))
	if timeText != nil {
		w.text.WriteString(`,"time":`)
		w.text.Write(timeText)
	}
	w.text.WriteByte('}')
	w.written++
	switch {
	case more == 0 && w.written == 1:
		w.text.WriteString(",\n\"entities\":[\n]}\n")
	case more == 0:
		w.text.WriteString("\n]}\n")
	case w.written == 64:
		w.text.Grow(min(w.text.Len()/w.written, 4096) * min(more, 1<<14) * 3 / 2)
	}
	if err := format.CheckSize(w.text.Bytes()); err != nil {
		return fmt.Errorf(`%w; leave large fields out with the tag json:"-"`, err)
	}
	return nil
}

// decode reads a file, and checks that its entities fit together. It returns them with the root first.
func decode(data []byte) (f file, all []*savedEntity, err error) {
	text, err := format.Text(data)
	if err == nil {
		err = format.Decode(text, &f, &f.Version)
	}
	switch {
	case err != nil:
		return f, nil, err
	case f.Root == nil:
		return f, nil, errors.New("the root is missing, so the data is not from savegame.Save")
	case f.Root.Parent != donburi.Null:
		return f, nil, errors.New("the root has a parent")
	}
	if err := f.Root.Check(); err != nil {
		return f, nil, fmt.Errorf("the root: %w", err)
	}
	all = append([]*savedEntity{f.Root}, f.Entities...)
	return f, all, checkLinks(all)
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
