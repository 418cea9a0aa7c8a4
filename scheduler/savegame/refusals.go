package savegame

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/yohamta/donburi"
)

// refusals collects the causes for which a call fails, each once.
type refusals struct {
	all   []*refusal
	byKey map[string]*refusal
}

type refusal struct {
	first    error    // the first example
	subjects []string // the components concerned, those of the example first
}

// add notes err, which is about subject. It is the same cause as an earlier one if
// key is the same, and so is the innermost error that it wraps.
func (r *refusals) add(key, subject string, err error) {
	cause := err
	for errors.Unwrap(cause) != nil {
		cause = errors.Unwrap(cause)
	}
	key += ":" + cause.Error()
	found := r.byKey[key]
	if found == nil {
		if r.byKey == nil {
			r.byKey = map[string]*refusal{}
		}
		found = &refusal{first: err}
		r.all, r.byKey[key] = append(r.all, found), found
	}
	if !slices.Contains(found.subjects, subject) {
		found.subjects = append(found.subjects, subject)
	}
}

// addFor notes that cause applies to an entity, which may be donburi.Null, that has this layout.
func (r *refusals) addFor(entity donburi.Entity, layout []donburi.IComponentType, cause error) {
	name := layoutName(layout)
	r.add("", name, fmt.Errorf("%s: %w", place(entity, name, ""), cause))
}

// addOn is addFor for a live entity.
func (r *refusals) addOn(e *donburi.Entry, cause error) {
	r.addFor(e.Entity(), e.Archetype().ComponentTypes(), cause)
}

// err returns a line for each cause, or nil.
func (r *refusals) err() error {
	var lines []error
	for _, each := range r.all {
		if others := each.subjects[1:]; len(others) > 0 {
			lines = append(lines, fmt.Errorf("%w (also on %s)", each.first, strings.Join(others, ", ")))
		} else {
			lines = append(lines, each.first)
		}
	}
	return errors.Join(lines...)
}
