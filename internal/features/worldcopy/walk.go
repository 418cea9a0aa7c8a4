package worldcopy

import (
	"reflect"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/state/anyvalue"
	"github.com/ecstimer/ecstimer/internal/state/digest"
	"github.com/ecstimer/ecstimer/internal/state/follow"
	"github.com/ecstimer/ecstimer/internal/state/typeinfo"
)

// walker writes the game's values to a checksum, and as text.
type walker struct {
	digest.Writer
	noSumToo bool
	rules    *follow.Rules
	plans    map[follow.Place]*walkPlan

	objects anyvalue.Seen // behind followed pointers
	queue   []object      // the same, by number, to be written after all the components
	paths   []string      // of each of those, if text is being written

	blocks     anyvalue.Seen // of slices, maps and interfaces, which may be shared
	hashes     []uint64      // of each of those, or 0 while it is being written
	blockPaths []string      // likewise, if text is being written
	depth      int           // how many blocks lie around the current value

	refused []refusedValue
}

// view says what a walk is to write.
type view struct {
	line     func(path, value string) // is given each value as text; it may be nil
	noSumToo bool                     // the tag nosum is ignored
}

type object struct {
	value anyvalue.Value
	plan  *walkPlan
}

// refusedValue is the first value of a refused type that was found inside an interface.
type refusedValue struct {
	typ  *typeinfo.Type
	path string
}

func (w *walker) begin(v view) {
	w.Hash, w.Line, w.noSumToo, w.depth = 0, v.line, v.noSumToo, 0
}

func (w *walker) end() {
	w.objects.Clear()
	w.blocks.Clear()
	clear(w.queue)
	w.queue, w.hashes = w.queue[:0], w.hashes[:0]
	w.paths, w.blockPaths, w.refused, w.Line = nil, nil, nil, nil
}

// walkAny writes a value that a part of the library holds. That part does not record what it points to.
func (w *walker) walkAny(pointer any) {
	v := anyvalue.ValueOf(pointer)
	w.walk(v, w.planOf(follow.Place{Type: v.Type, Mode: follow.Containers}))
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
		if t.Role&typeinfo.Sync == 0 {
			w.walkReference(v, p)
		}
	}
}

func (w *walker) walkLeaves(v anyvalue.Value, p *walkPlan) {
	for i := range p.leaves {
		l := &p.leaves[i]
		switch part := v.Part(l.plan.typ, l.offset); {
		case l.noSum && !w.noSumToo:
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
	case p.follows && t.Kind != reflect.Pointer && w.depth >= maxDepth:
		w.follow(v, p)
	case p.follows && t.Kind == reflect.Slice:
		w.walkSlice(v, p)
	case p.follows && t.Kind == reflect.Map:
		w.walkMap(v, p)
	case v.IsNil():
		w.mark(0, "nil")
	case p.dynamic != nil && w.depth < maxDepth:
		w.walkInterface(v, p)
	case t.Role&typeinfo.Entry != 0:
		w.Entity("", (*anyvalue.As[*donburi.Entry](v)).Entity())
	case t.Role&typeinfo.ComponentType != 0:
		w.String("", v.Reflect().Interface().(donburi.IComponentType).Name())
	case p.follows:
		w.follow(v.Target(), p.elem)
	case p.elem != nil: // a handle of the library's, or a unique.Handle
		w.Mix(1)
		w.walk(v.Target(), p.elem)
	default:
		w.mark(1, "set")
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
	number, isNew := w.objects.Visit(target, 1, p.mode)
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
