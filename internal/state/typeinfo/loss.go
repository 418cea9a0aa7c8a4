package typeinfo

import (
	"encoding"
	"fmt"
	"reflect"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
)

// Loss is a part of a type that does not come back from JSON.
type Loss struct {
	Path   string // of the field, such as ".Stats.secret", or "" for the type itself
	What   string // such as "is private"
	Advice string // what the game can do about it

	mayLeaveOut bool // the tag json:"-" is another fix, if the part is in a field
}

// JSONLosses returns the parts of t that JSON would lose. If whole is set, it also counts what
// package savegame handles apart: an entity, a clock field, a binary value or a field with the tag json:"-".
func (t *Type) JSONLosses(whole bool) []Loss {
	losses := slices.Clone((&lossFinder{whole, map[lossPlace][]Loss{}}).find(t, true))
	for i, l := range losses {
		if l.mayLeaveOut && l.Path != "" {
			losses[i].Advice += ", or " + LeaveOut
		}
	}
	return losses
}

type lossFinder struct {
	whole bool
	found map[lossPlace][]Loss // nil while a type is being searched, so that a cycle ends
}

type lossPlace struct {
	t           *Type
	addressable bool
}

// LeaveOut is advice that fits any field.
const LeaveOut = `leave it out with the tag json:"-"`

// maxLosses is the most losses of one struct, as types that share parts multiply them.
const maxLosses = 200

func lose(what, advice string) []Loss { return []Loss{{What: what, Advice: advice}} }

func loseOrLeaveOut(what, advice string) []Loss {
	return []Loss{{What: what, Advice: advice, mayLeaveOut: true}}
}

func (f *lossFinder) find(t *Type, addressable bool) []Loss {
	place := lossPlace{t, addressable}
	if _, ok := f.found[place]; !ok {
		f.found[place] = nil
		f.found[place] = f.findInType(t, addressable)
	}
	return f.found[place]
}

func (f *lossFinder) findInType(t *Type, addressable bool) []Loss {
	switch {
	case t.Role&Entry != 0:
		return loseOrLeaveOut("is a *donburi.Entry", "keep a donburi.Entity instead")
	case t.Role&Handle != 0:
		return loseOrLeaveOut(fmt.Sprintf("is a handle, %v", t.Go), "set a key on the timer or action, and use Find instead")
	case f.whole && t.Role&Entity != 0, f.whole && t.HasJSON && t.Holds&Entity != 0:
		return lose("holds a donburi.Entity, which means nothing after a load", "keep that in a component")
	case f.whole && t.Role&ClockField != 0:
		return lose(fmt.Sprintf("is a %v, which loses its clock", t.Go), "keep that in a component")
	case t.Kind == reflect.Func && !t.HasJSON:
		return loseOrLeaveOut("is a function", "keep a name for it instead")
	case t.Kind == reflect.Interface:
		return loseOrLeaveOut("is an interface", "use a concrete type")
	}
	return t.collapseIfForeign(f.findInParts(t, addressable))
}

func (f *lossFinder) findInParts(t *Type, addressable bool) []Loss {
	switch binary := t.Role&Binary != 0 && !f.whole; {
	case binary && t.Holds&(Entity|ClockField) != 0 && t.promotedMethodLoss() == nil:
		return lose("has MarshalBinary, whose bytes hide a donburi.Entity or a field that keeps time, such as a Cooldown", "keep that beside it, or take the binary methods off")
	case binary || t.HasJSON && writesJSON(t.Go, addressable):
		return t.promotedMethodLoss()
	case writesJSON(t.Go, addressable) && t.Kind != reflect.Pointer:
		return loseOrLeaveOut(fmt.Sprintf("is a %v, which can write JSON but not read it", t.Go), "add UnmarshalJSON to that type")
	}
	switch t.Kind {
	case reflect.Struct:
		return f.findInStruct(t, addressable)
	case reflect.Map:
		return slices.Concat(f.findInKey(t.Key), f.find(t.Elem, false))
	case reflect.Array:
		return f.find(t.Elem, addressable)
	case reflect.Slice, reflect.Pointer:
		return f.find(t.Elem, true)
	case reflect.Func, reflect.Chan, reflect.UnsafePointer, reflect.Complex64, reflect.Complex128:
		return loseOrLeaveOut(fmt.Sprintf("is a %v, which JSON cannot write", t.Go), "use another type")
	}
	return nil
}

func (f *lossFinder) findInKey(t *Type) []Loss {
	integer := reflect.Int <= t.Kind && t.Kind <= reflect.Uintptr
	writes, reads := t.Go.Implements(reflect.TypeFor[encoding.TextMarshaler]()), implements[encoding.TextUnmarshaler](t.Go)
	switch {
	case t.Kind != reflect.String && !(writes && reads) && (writes || !integer):
		return loseOrLeaveOut(fmt.Sprintf("is a map with keys of type %v, which JSON cannot write and read", t.Go), adviceForKey(t))
	case f.whole && t.Holds&Entity != 0:
		return f.find(t, false)
	}
	return nil
}

func adviceForKey(t *Type) string {
	switch {
	case t.Role&Entry != 0:
		return "use a donburi.Entity as the key"
	case t.Kind == reflect.Pointer || t.Kind == reflect.Interface:
		return "use a number or a string as the key"
	case t.Go.PkgPath() == "" || t.IsForeign():
		return "use a slice, or keys of a type of your own that has MarshalText and UnmarshalText"
	}
	return "add MarshalText and UnmarshalText to that type, or use a slice"
}

func (f *lossFinder) findInStruct(t *Type, addressable bool) (losses []Loss) {
	for _, field := range t.Fields {
		var inside []Loss
		switch inner := field.Type.Pointee(); {
		case field.Name == "_" || field.Type.Size == 0 || field.NoJSON && !f.whole:
		case field.NoJSON:
			inside = lose(`has the tag json:"-"`, "take the tag off")
		case field.Flattened && inner.Role&ClockField != 0:
			inside = embeddedLoss(inner)
		case field.Flattened && inner == field.Type: // its methods, if it has any, are not called
			inside = inner.collapseIfForeign(f.findInStruct(inner, addressable))
		case field.Flattened || field.JSONName != "":
			inside = f.find(field.Type, addressable)
		default:
			inside = loseOrLeaveOut("is private", "export it")
		}
		losses = append(losses, within(field.Name, inside)...)
	}
	for _, m := range t.Members {
		listed := slices.ContainsFunc(losses, func(l Loss) bool { return strings.HasPrefix(m.Path+".", l.Path+".") })
		if m.Hidden && m.Type.Size > 0 && !listed {
			losses = append(losses, Loss{Path: m.Path, What: "has the JSON name of another field", Advice: "rename one of the two with a json tag"})
		}
	}
	return losses[:min(len(losses), maxLosses)]
}

// within returns the losses of a field as losses of its struct.
func within(field string, losses []Loss) []Loss {
	losses = slices.Clone(losses)
	for i := range losses {
		losses[i].Path = "." + field + losses[i].Path
	}
	return losses
}

// promotedMethodLoss returns the loss of a struct that owes its methods to an embedded field, if that
// stands beside other fields or may be nil.
func (t *Type) promotedMethodLoss() []Loss {
	if t.Kind != reflect.Struct || t.declaresItsMethods() {
		return nil
	}
	for i, field := range t.Fields {
		inner := field.Type.Pointee()
		if !field.Embedded || !inner.HasJSON && inner.Role&Binary == 0 && inner.Kind != reflect.Interface {
			continue
		}
		others := slices.Delete(slices.Clone(t.Fields), i, i+1)
		if field.Type.Kind == reflect.Pointer || field.Type.Kind == reflect.Interface ||
			slices.ContainsFunc(others, func(f Field) bool { return !f.NoJSON && f.Type.Size > 0 }) {
			return within(field.Name, embeddedLoss(field.Type))
		}
		return within(field.Name, inner.promotedMethodLoss())
	}
	return nil
}

func embeddedLoss(t *Type) []Loss {
	return lose(fmt.Sprintf("is an embedded %v, which takes over the JSON of its whole struct", t.Go), "make it a named field")
}

// collapseIfForeign makes one loss of those inside t, if the game cannot change t.
func (t *Type) collapseIfForeign(losses []Loss) []Loss {
	if len(losses) == 0 || !t.IsForeign() {
		return losses
	}
	advice := "save plain values in its place and build it again after Load"
	if strings.HasPrefix(t.Go.PkgPath(), "math/rand") {
		advice = "keep a rand.PCG of math/rand/v2 instead and draw through rand.New"
	}
	return loseOrLeaveOut(fmt.Sprintf("is a %v, from another module, and cannot be saved", t.Go), advice)
}

// IsForeign reports whether t is declared outside the game's own modules.
func (t *Type) IsForeign() bool {
	path := strings.TrimSuffix(t.Go.PkgPath(), "_test")
	return path != "" && !slices.ContainsFunc(ownPaths(), func(own string) bool { return strings.HasPrefix(path+"/", own+"/") })
}

// ownPaths returns the paths of the main package, and of the modules that are being worked on.
var ownPaths = sync.OnceValue(func() []string {
	paths := []string{"main", "command-line-arguments"}
	if info, ok := debug.ReadBuildInfo(); ok {
		paths = append(paths, info.Main.Path)
		for _, module := range info.Deps {
			if module.Version == "(devel)" {
				paths = append(paths, module.Path)
			}
		}
	}
	return paths
})
