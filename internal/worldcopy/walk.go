package worldcopy

import (
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/actions"
	"github.com/ecstimer/ecstimer/internal/digest"
	"github.com/ecstimer/ecstimer/internal/fieldclock"
	"github.com/ecstimer/ecstimer/internal/rate"
	"github.com/ecstimer/ecstimer/internal/store"
	"github.com/ecstimer/ecstimer/internal/timerlist"
	"github.com/ecstimer/ecstimer/internal/typeinfo"
)

// walker writes values of any type.
type walker struct {
	digest.Writer
	view  View
	plans map[store.PlanKey]*walkPlan

	objects store.Seen // behind followed pointers
	queue   []object   // those that are yet to be written
	blocks  store.Seen // of slices and maps, which may be shared
	hashes  []blockHash
	behind  bool // it is behind a pointer that is not followed
}

type object struct {
	value store.Value
	plan  *walkPlan
	path  string
}

type blockHash struct {
	hash uint64
	done bool
}

// walkPlan says how a type is written.
type walkPlan struct {
	typ      *typeinfo.Type
	untagged bool // no tag or Clone method above it stops pointers from being followed
	follows  bool // it is a pointer that is followed
	describe func(store.Value, *digest.Writer)
	fields   []fieldPlan
	unsummed []fieldPlan // the fields that have the tag nosum
	elem     *walkPlan
}

type fieldPlan struct {
	index int
	name  string
	plan  *walkPlan
}

// describers has the library's own types. The public ones are defined from these.
var describers = map[reflect.Type]func(store.Value, *digest.Writer){}

func addDescriber[T any, P interface {
	*T
	digest.Describer
}]() {
	describers[reflect.TypeFor[T]()] = func(v store.Value, w *digest.Writer) { P(store.As[T](v)).Describe(w) }
}

func init() {
	addDescriber[timerlist.Timer]()
	addDescriber[timerlist.List]()
	addDescriber[timerlist.Data]()
	addDescriber[actions.Run]()
	addDescriber[rate.Reasons]()
	addDescriber[fieldclock.Clock]()
	addDescriber[fieldclock.Stamp]()
}

func describerOf(t *typeinfo.Type) func(store.Value, *digest.Writer) {
	for own, describe := range describers {
		if t.Kind == reflect.Struct && t.Go.ConvertibleTo(own) {
			return describe
		}
	}
	return nil
}

// begin starts a walk, and reports whether the plans have been dropped.
func (w *walker) begin(view View) (dropped bool) {
	dropped = w.plans == nil || !slices.Equal(view.Followed, w.view.Followed)
	if dropped {
		w.plans = map[store.PlanKey]*walkPlan{}
	}
	w.view = view
	w.Hash, w.Line = 0, view.Line
	return dropped
}

func (w *walker) end() {
	w.objects.Clear()
	w.blocks.Clear()
	w.hashes = w.hashes[:0]
	w.view = View{Followed: w.view.Followed}
	w.Line = nil
}

func (w *walker) planOf(t *typeinfo.Type, untagged bool) *walkPlan {
	key := store.PlanKey{Type: t, Follows: untagged}
	if p := w.plans[key]; p != nil {
		return p
	}
	p := &walkPlan{typ: t, untagged: untagged, follows: untagged && w.view.Followed.Follows(t), describe: describerOf(t)}
	w.plans[key] = p
	if p.describe != nil || t.Role&typeinfo.Sync != 0 {
		return p
	}
	for i, f := range t.Fields {
		if f.NoSum {
			p.unsummed = append(p.unsummed, fieldPlan{i, f.Name, w.planOf(f.Type, untagged && !f.NoFollow)})
		} else if f.Name != "_" {
			p.fields = append(p.fields, fieldPlan{i, f.Name, w.planOf(f.Type, untagged && !f.NoFollow)})
		}
	}
	if t.Elem != nil && t.Role&(typeinfo.Entry|typeinfo.ComponentType) == 0 {
		p.elem = w.planOf(t.Elem, untagged)
	}
	return p
}

func (w *walker) walkAny(pointer any) {
	v := store.ValueOf(pointer)
	w.walk(v, w.planOf(v.Type, false))
}

func (w *walker) walk(v store.Value, p *walkPlan) {
	switch t := p.typ; t.Kind {
	case reflect.Float64:
		w.Float("", *store.As[float64](v))
	case reflect.Float32:
		w.Float("", float64(*store.As[float32](v)))
	case reflect.Complex64, reflect.Complex128:
		w.Float("real", real(v.Reflect().Complex()))
		w.Float("imag", imag(v.Reflect().Complex()))
	case reflect.Bool:
		w.Bool("", *store.As[bool](v))
	case reflect.String:
		w.String("", *store.As[string](v))
	case reflect.Int, reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64:
		w.Int("", int64(v.Bits()))
	case reflect.Uint, reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64, reflect.Uintptr:
		if t.Role&typeinfo.Entity != 0 {
			w.Entity("", donburi.Entity(v.Bits()))
		} else {
			w.Uint("", v.Bits())
		}
	case reflect.Struct:
		if p.describe != nil {
			p.describe(v, &w.Writer)
		}
		w.walkFields(v, p.fields)
		if w.view.NoSumToo {
			w.walkFields(v, p.unsummed)
		}
	case reflect.Array:
		w.walkElements(v, p)
	default:
		if !w.behind && t.Role&typeinfo.Sync == 0 {
			w.walkReference(v, p)
		}
	}
}

func (w *walker) walkFields(v store.Value, fields []fieldPlan) {
	for _, f := range fields {
		mark := w.Enter(f.name)
		w.walk(v.Field(f.index), f.plan)
		w.Leave(mark)
	}
}

func (w *walker) walkElements(v store.Value, p *walkPlan) {
	first, n := v.Elements()
	for i := 0; i < n && first.Type.Size > 0; i++ {
		mark := w.EnterIndex(i)
		w.walk(first.Plus(i), p.elem)
		w.Leave(mark)
	}
}

func (w *walker) walkReference(v store.Value, p *walkPlan) {
	switch t := p.typ; {
	case t.Kind == reflect.Slice:
		w.walkSlice(v, p)
	case t.Kind == reflect.Map:
		w.walkMap(v, p)
	case v.IsNil():
		w.mark(0, "nil")
	case t.Kind == reflect.Interface:
		inside := v.Dynamic()
		w.String("(type)", inside.Type.Go.String())
		w.walk(inside, w.planOf(inside.Type, p.untagged))
	case t.Role&typeinfo.Entry != 0:
		w.Entity("", (*store.As[*donburi.Entry](v)).Entity())
	case t.Role&typeinfo.ComponentType != 0:
		w.String("", v.Reflect().Interface().(donburi.IComponentType).Name())
	case p.follows:
		w.follow(v.Target(), p.elem)
	case t.Kind == reflect.Pointer && p.elem.describe != nil:
		w.Mix(1)
		w.walk(v.Target(), p.elem)
	default:
		w.mark(1, "set")
		if (w.view.Behind != nil || w.view.Unfollowed != nil) && t.Kind == reflect.Pointer && p.untagged && holdsGameState(t) {
			w.lookBehind(v.Target(), p.elem)
		}
	}
}

// mark writes a value that has only a word for its text.
func (w *walker) mark(bits uint64, word string) {
	w.Mix(bits)
	if w.Line != nil {
		w.Note("", word)
	}
}

// follow queues the target of a pointer, so that a long chain needs no deep stack. A target that
// is reached again counts as its number in the order of the walk.
func (w *walker) follow(target store.Value, p *walkPlan) {
	number, isNew := w.objects.Visit(target, 1, true)
	if !isNew && target.Type.Size > 0 { // values of no size may or may not share an address
		w.Int("(object)", int64(number)+2)
		return
	}
	w.mark(1, "set")
	queued := object{value: target, plan: p}
	if w.Line != nil {
		queued.path = w.Path()
	}
	w.queue = append(w.queue, queued)
}

func (w *walker) walkQueued() {
	if len(w.queue) == 0 {
		return
	}
	for i := 0; i < len(w.queue); i++ {
		next := w.queue[i]
		w.SetPath(next.path)
		w.walk(next.value, next.plan)
	}
	clear(w.queue)
	w.queue = w.queue[:0]
}

// holdsGameState is false for a pointer to what the library, Donburi, Ebitengine or Go keeps for itself.
func holdsGameState(pointer *typeinfo.Type) bool {
	path := pointer.Elem.Go.PkgPath()
	donburis := strings.HasPrefix(path, typeinfo.DonburiPath) && !strings.Contains(path, "/features/")
	return pointer.Role&typeinfo.Handle == 0 && !donburis && !typeinfo.IsEbitengine(path) && pointer.Elem.Go != reflect.TypeFor[time.Location]()
}

// lookBehind gives the view the plain fields of target, which count in no checksum.
func (w *walker) lookBehind(target store.Value, p *walkPlan) {
	if w.view.Unfollowed != nil {
		w.view.Unfollowed(target.Type.Go)
		return
	}
	hash, line := w.Hash, w.Line
	w.Line = func(path, value string) { w.view.Behind(path, value, target.Type.Go) }
	w.behind = true
	w.walk(target, p)
	w.behind = false
	w.Hash, w.Line = hash, line
}
