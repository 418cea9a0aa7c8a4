package core

import "github.com/yohamta/donburi"

// Phase is a place in the frame that an optional package can fill.
type Phase uint8

// The phases, in the order of the frame.
const (
	Actions Phase = iota // before the hooks
	Scripts              // after the timers
	phases
)

// Layer is the state of an optional package in one world.
type Layer interface {
	// Run does the layer's work of one frame.
	Run()
	// Owners returns the live entities that it runs something for.
	Owners() []donburi.Entity
	// Cancel ends what it runs for one entity.
	Cancel(donburi.Entity)
	// Clear ends all that it runs.
	Clear()
}

// Join has l run in phase p of every frame.
func (w *World) Join(p Phase, l Layer) { w.layers[p] = l }

// Run runs phase p, if a layer has joined it.
func (w *World) Run(p Phase) {
	if l := w.layers[p]; l != nil {
		l.Run()
	}
}

// Clear ends all that runs in phase p.
func (w *World) Clear(p Phase) {
	if l := w.layers[p]; l != nil {
		l.Clear()
	}
}

// Layers yields the layers that have joined.
func (w *World) Layers(yield func(Layer) bool) {
	for _, l := range w.layers {
		if l != nil && !yield(l) {
			return
		}
	}
}
