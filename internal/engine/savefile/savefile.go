// Package savefile reads, writes and checks the JSON of scheduler.Save.
// docs/formats.md describes the format.
package savefile

// Version is the format that Encode writes, and the newest that Decode reads.
// It reads every field of the earlier ones.
const Version = 3

// File is the saved state of one entity.
type File struct {
	Version int          `json:"version"`
	Root    *Root        `json:"root,omitempty"`
	Scale   *float64     `json:"scale,omitempty"`
	Paused  reasonList   `json:"paused,omitempty"`
	Timers  List[Timer]  `json:"timers"`
	Actions List[Action] `json:"actions,omitempty"`

	RemoveLater bool `json:"removeLater,omitempty"`
}

// Root is what the root's save holds of the whole world.
type Root struct {
	Now         Time   `json:"now"`
	Frames      uint32 `json:"phase"`
	HookFrames  uint32 `json:"hookPhase,omitempty"`
	LastDt      Time   `json:"lastDt,omitzero"`
	Order       int64  `json:"order"`
	ActionOrder int64  `json:"actionOrder,omitempty"`
}
