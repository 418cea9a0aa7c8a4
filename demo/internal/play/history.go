package play

import (
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/scheduler/rewind"
)

// RewindLimit is how far back the arena can be rewound.
const RewindLimit = 5 * time.Second

// History holds a checkpoint for each of a world's recent frames. Well above 60 TPS
// it holds one for every few frames, so that it takes no more memory.
type History struct {
	Rewinding bool

	ring     []rewind.Checkpoint
	next     int // the place in ring of the next checkpoint
	recorded int
	undone   int // since rewinding began
	stride   int // frames between two checkpoints
	frames   int
}

func newHistory(tps int) History {
	stride := max(tps/60, 1)
	return History{ring: make([]rewind.Checkpoint, int(RewindLimit.Seconds())*tps/stride), stride: stride}
}

// record precedes each frame that is played. It reuses the oldest checkpoint's memory.
func (h *History) record(w donburi.World) error {
	h.Rewinding, h.undone = false, 0
	h.frames++
	if h.frames%h.stride != 0 {
		return nil
	}
	checkpoint := &h.ring[h.next]
	h.next, h.recorded = (h.next+1)%len(h.ring), min(h.recorded+1, len(h.ring))
	return checkpoint.Capture(w)
}

// stepBack takes the place of a frame, and undoes one.
func (h *History) stepBack() error {
	h.Rewinding = true
	h.frames++
	if h.frames%h.stride != 0 || h.recorded == 0 {
		return nil
	}
	h.next = (h.next + len(h.ring) - 1) % len(h.ring)
	h.recorded--
	h.undone++
	return h.ring[h.next].Restore()
}

// Shares returns how much can still be rewound and how much just has been, as shares of RewindLimit.
func (h *History) Shares() (left, undone float64) {
	return float64(h.recorded) / float64(len(h.ring)), float64(h.undone) / float64(len(h.ring))
}
