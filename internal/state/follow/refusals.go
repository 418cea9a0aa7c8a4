package follow

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/ecstimer/ecstimer/internal/state/typeinfo"
)

// Refusals collects what a checkpoint refuses, each cause once. The zero value is empty.
type Refusals struct {
	causes []string
	paths  map[string][]string // of each cause
}

func (rs *Refusals) add(path, cause string) {
	if rs.paths == nil {
		rs.paths = map[string][]string{}
	}
	if rs.paths[cause] == nil {
		rs.causes = append(rs.causes, cause)
	}
	if !slices.Contains(rs.paths[cause], path) {
		rs.paths[cause] = append(rs.paths[cause], path)
	}
}

// Err returns an error that has a line for each cause, or nil if there is none.
func (rs *Refusals) Err() error {
	if len(rs.causes) == 0 {
		return nil
	}
	text := "a checkpoint cannot hold these as they are:"
	for _, cause := range rs.causes {
		text += fmt.Sprintf("\n- %s: %s", strings.Join(rs.paths[cause], ", "), cause)
	}
	return errors.New(text)
}

// Check adds all that is refused in the type at p, whose own path is given. It cannot see into interfaces.
func (r *Rules) Check(p Place, path string, found *Refusals) {
	c := checker{rules: r, found: found, seen: map[checked]bool{}}
	c.check(checked{Place: p}, path)
}

// Refuses reports whether [Rules.Check] finds anything at p.
func (r *Rules) Refuses(p Place) bool {
	var found Refusals
	r.Check(p, "", &found)
	return len(found.causes) > 0
}

type checker struct {
	rules  *Rules
	found  *Refusals
	seen   map[checked]bool
	holder reflect.Type // the innermost struct around the current place that Follow can name, or nil
}

type checked struct {
	Place
	accepted bool // it is part of a type that the game has declared as followed
}

const tagFix = `tag the field with rewind:"nofollow"`

func (c *checker) check(at checked, path string) {
	t := at.Type
	at.accepted = at.accepted || c.rules.declared[t.Go] == Followed
	switch {
	case cannotBeCopied(t):
		if at.Mode == All && !at.accepted {
			c.found.add(path, fmt.Sprintf("what a %v holds cannot be put back. If that is no part of the game's state, %s. If it is, use a slice, a map or a plain pointer.", t.Go, tagFix))
		}
	case isCgo(t):
		if at.Mode == All && !at.accepted && !c.rules.StopsAt(t) {
			c.found.add(path, c.explainCgo(t))
		}
	case t.Role&typeinfo.Sync != 0:
	case t.Kind == reflect.Struct:
		if outer := c.holder; t.Go.PkgPath() != "" && !isCType(t) {
			c.holder = t.Go
			defer func() { c.holder = outer }()
		}
		for _, f := range t.Fields {
			if f.UnknownTag != "" {
				c.found.add(path+"."+f.Name, fmt.Sprintf(`the tag rewind has the unknown word %q. The words are "nofollow" and "nosum".`, f.UnknownTag))
			}
			c.check(checked{at.Field(f), at.accepted}, path+"."+f.Name)
		}
	case t.Kind == reflect.Array:
		c.check(checked{at.Elem(), at.accepted}, path+"[]")
	case t.Kind == reflect.Pointer:
		c.checkPointer(at, path)
	case t.Kind != reflect.Interface && c.rules.Follows(at.Place):
		if t.Kind == reflect.Map {
			c.checkOnce(checked{at.Key(), at.accepted}, path+"[key]")
		}
		c.checkOnce(checked{at.Elem(), at.accepted}, path+"[]")
	}
}

func (c *checker) explainCgo(t *typeinfo.Type) string {
	fix := tagFix
	if c.holder != nil {
		fix += fmt.Sprintf(", or call rewind.Follow[%v](world)", c.holder)
	}
	return fmt.Sprintf("%v is a cgo pointer, and C may free the memory behind it. To restore only the pointer, %s.", t.Go, fix)
}

func (c *checker) checkPointer(at checked, path string) {
	target := at.Type.Elem
	switch {
	case c.rules.Follows(at.Place):
		outer := c.holder
		c.holder = nil // Follow does not reach behind a pointer
		c.checkOnce(checked{Place: at.Elem()}, path)
		c.holder = outer
	case at.Mode != All || c.rules.StopsAt(at.Type):
	case at.accepted && target.Role&typeinfo.Sync != 0:
	default:
		cause := fmt.Sprintf("%v %s. If it is no part of the game's state, call rewind.Share[%[1]v](world), or %[3]s.", target.Go, c.rules.whyRefused(target), tagFix)
		if target.Go.PkgPath() != "" {
			cause += fmt.Sprintf(" If it is state, call rewind.Follow[%v](world).", target.Go)
		}
		c.found.add(path, cause)
	}
}

// checkOnce ends the cycles among types. A type that has neither a name nor fields cannot close
// one, and is checked each time, so that every field that needs a tag is listed.
func (c *checker) checkOnce(at checked, path string) {
	if !c.seen[at] {
		c.seen[at] = at.Type.Go.Name() != "" || at.Type.Kind == reflect.Struct || at.Type.Kind == reflect.Array
		c.check(at, path)
	}
}

// cannotBeCopied reports whether a t keeps its contents where no walk can reach them.
func cannotBeCopied(t *typeinfo.Type) bool {
	path, name := t.Go.PkgPath(), t.Go.Name()
	return t.Kind == reflect.Chan || path == "sync" && name == "Map" || path == "sync/atomic" && strings.HasPrefix(name, "Pointer[")
}
