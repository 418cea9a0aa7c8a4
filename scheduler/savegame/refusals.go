package savegame

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/yohamta/donburi"
)

// refusals collects the causes for which Save fails. Each cause gets one line of the error.
type refusals struct {
	all     []*refusal
	byCause map[string]*refusal
}

type refusal struct {
	example error
	places  []string // the fields or the kinds of entity that have the cause, that of the example first
}

// add notes that a place has a cause. If it is the first to have that cause, example is the start of the line.
func (r *refusals) add(cause, place string, example error) {
	found := r.byCause[cause]
	if found == nil {
		if r.byCause == nil {
			r.byCause = map[string]*refusal{}
		}
		found = &refusal{example: example}
		r.all, r.byCause[cause] = append(r.all, found), found
	}
	if !slices.Contains(found.places, place) {
		found.places = append(found.places, place)
	}
}

// innermost returns the text of the error that err wraps, which is the same for each example of a cause.
func innermost(err error) string {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err.Error()
}

// addFor notes that err applies to an entity, which may be donburi.Null, that has this layout.
func (r *refusals) addFor(entity donburi.Entity, layout []donburi.IComponentType, err error) {
	name := layoutName(layout)
	r.add(innermost(err), name, fmt.Errorf("%s: %w", place(entity, name, ""), err))
}

// addOn is addFor for a live entity.
func (r *refusals) addOn(e *donburi.Entry, err error) {
	r.addFor(e.Entity(), e.Archetype().ComponentTypes(), err)
}

// err returns a line for each cause, or nil.
func (r *refusals) err() error {
	var lines []error
	for _, each := range r.all {
		if others := each.places[1:]; len(others) > 0 {
			lines = append(lines, fmt.Errorf("%w (also on %s)", each.example, strings.Join(others, ", ")))
		} else {
			lines = append(lines, each.example)
		}
	}
	return errors.Join(lines...)
}
