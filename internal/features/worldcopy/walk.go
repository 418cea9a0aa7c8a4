package worldcopy

import (
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/state/anyvalue"
	"github.com/ecstimer/ecstimer/internal/state/digest"
	"github.com/ecstimer/ecstimer/internal/state/typeinfo"
)

type walker struct {
	digest.Writer
	view  View
	plans map[anyvalue.PlanKey]*walkPlan

	objects anyvalue.Seen // behind followed pointers
	queue   []object      // the same, by number, to be written after all the components
	paths   []string      // of each of those, if text is being written
	blocks  anyvalue.Seen // of slices and maps, which may be shared
	hashes  []blockHash

	behind     bool          // it is behind a pointer that is not followed
	behindSeen anyvalue.Seen // what lies behind those pointers
	behindHash uint64
}

type object struct {
	value anyvalue.Value
	plan  *walkPlan
}

type blockHash struct {
	hash uint64
	done bool
}

// begin starts a walk, and reports whether the plans have been dropped.
func (w *walker) begin(view View) (dropped bool) {
	dropped = w.plans == nil || !slices.Equal(view.Followed, w.view.Followed)
	if dropped {
		w.plans = map[anyvalue.PlanKey]*walkPlan{}
	}
	w.view = view
	w.Hash, w.behindHash, w.Line = 0, 0, view.Line
	if view.Behind && view.Line != nil {
		w.Line = func(string, string) {} // paths are kept, but only lookBehind writes lines
	}
	return dropped
}

func (w *walker) end() {
	w.objects.Clear()
	w.blocks.Clear()
	w.behindSeen.Clear()
	clear(w.queue)
	w.queue, w.paths = w.queue[:0], nil
	w.hashes = w.hashes[:0]
	w.view = View{Followed: w.view.Followed}
	w.Line = nil
}

func (w *walker) walkAny(pointer any) {
	v := anyvalue.ValueOf(pointer)
	w.walk(v, w.planOf(v.Type, false))
}

func (w *walker) walk(v anyvalue.Value, p *walkPlan) {
	switch t := p.typ; t.Kind {
	case reflect.Float64:
		w.Float("", *anyvalue.As[float64](v))
	case reflect.Float32:
		w.Float("", float64(*anyvalue.As[float32](v)))
	case reflect.Complex64, reflect.Complex128:
		w.Float("real", real(v.Reflect().Complex()))
		w.Float("imag", imag(v.Reflect().Complex()))
	case reflect.Bool:
		w.Bool("", *anyvalue.As[bool](v))
	case reflect.String:
		w.String("", *anyvalue.As[string](v))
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
		w.walkLeaves(v, p)
	case reflect.Array:
		w.walkElements(v, p)
	default:
		if !w.behind && t.Role&typeinfo.Sync == 0 {
			w.walkReference(v, p)
		}
	}
}

func (w *walker) walkLeaves(v anyvalue.Value, p *walkPlan) {
	for i := range p.leaves {
		l := &p.leaves[i]
		switch part := v.Part(l.plan.typ, l.offset); {
		case l.noSum && !w.view.NoSumToo:
		case w.Line != nil:
			mark := w.Enter(l.name)
			w.walk(part, l.plan)
			w.Leave(mark)
		case l.isWord:
			w.Mix(*anyvalue.As[uint64](part))
		default:
			w.walk(part, l.plan)
		}
	}
}

func (w *walker) walkElements(v anyvalue.Value, p *walkPlan) {
	first, n := v.Elements()
	if w.Line == nil && first.Type.Size == 1 && first.Type.Kind <= reflect.Uint8 { // booleans and bytes
		w.MixBytes(first.Bytes(n))
		return
	}
	for i := 0; i < n && first.Type.Size > 0; i++ {
		mark := w.EnterIndex(i)
		w.walk(first.Plus(i), p.elem)
		w.Leave(mark)
	}
}

func (w *walker) walkReference(v anyvalue.Value, p *walkPlan) {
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
		w.Entity("", (*anyvalue.As[*donburi.Entry](v)).Entity())
	case t.Role&typeinfo.ComponentType != 0:
		w.String("", v.Reflect().Interface().(donburi.IComponentType).Name())
	case p.follows:
		w.follow(v.Target(), p.elem)
	case t.Kind == reflect.Pointer && p.elem.describe != nil:
		w.Mix(1)
		w.walk(v.Target(), p.elem)
	default:
		w.mark(1, "set")
		if (w.view.Behind || w.view.Unfollowed != nil) && t.Kind == reflect.Pointer && p.untagged && holdsGameState(t) {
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

// follow queues the target of a pointer, so that a long chain needs no deep stack. A target that is reached
// again counts as its number in the order of the walk. Its text is its shortest path, which other objects
// do not change as they come and go.
func (w *walker) follow(target anyvalue.Value, p *walkPlan) {
	if target.Type.Size == 0 { // values of no size may or may not share an address
		w.mark(1, "set")
		return
	}
	number, isNew := w.objects.Visit(target, 1, true)
	if isNew {
		w.mark(1, "set")
		w.queue = append(w.queue, object{target, p})
	} else {
		w.Mix(uint64(number) + 2)
	}
	if w.Line != nil && isNew {
		w.paths = append(w.paths, w.Path())
	} else if w.Line != nil {
		w.Note("", "the same as "+w.paths[number])
	}
}

func (w *walker) walkQueued() {
	for i := 0; i < len(w.queue); i++ {
		if w.Line != nil {
			w.SetPath(w.paths[i])
		}
		w.walk(w.queue[i].value, w.queue[i].plan)
	}
}

// holdsGameState is false for a pointer to what the library, Donburi, Ebitengine or Go keeps for itself.
func holdsGameState(pointer *typeinfo.Type) bool {
	path := pointer.Elem.Go.PkgPath()
	donburis := strings.HasPrefix(path, typeinfo.DonburiPath) && !strings.Contains(path, "/features/")
	return pointer.Role&typeinfo.Handle == 0 && !donburis && !typeinfo.IsEbitengine(path) && pointer.Elem.Go != reflect.TypeFor[time.Location]()
}

// lookBehind tells the view of the type of target, or writes its plain fields once.
func (w *walker) lookBehind(target anyvalue.Value, p *walkPlan) {
	if w.view.Unfollowed != nil {
		w.view.Unfollowed(target.Type.Go)
	}
	if _, isNew := w.behindSeen.Visit(target, 1, false); isNew && w.view.Behind {
		w.behind = true
		w.behindHash = w.walkApart(target, p, w.behindHash, w.view.Line)
		w.behind = false
	}
}

// walkApart writes v to a checksum and lines of its own, and returns that checksum, which starts from hash.
func (w *walker) walkApart(v anyvalue.Value, p *walkPlan, hash uint64, line func(path, value string)) uint64 {
	outerHash, outerLine := w.Hash, w.Line
	w.Hash, w.Line = hash, line
	w.walk(v, p)
	hash = w.Hash
	w.Hash, w.Line = outerHash, outerLine
	return hash
}
