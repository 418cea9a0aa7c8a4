package savefile

import (
	"encoding/json"
	"slices"
)

// Action is one saved run of a registered action.
type Action struct {
	Name  string `json:"name"`
	Key   string `json:"key,omitempty"`
	Order int64  `json:"order"`

	Started bool     `json:"started,omitempty"`
	Paused  bool     `json:"paused,omitempty"`
	Finish  bool     `json:"finish,omitempty"`
	Behind  bool     `json:"behind,omitempty"`
	Speed   *float64 `json:"speed,omitempty"`
	Skip    Duration `json:"skip,omitempty"`

	ParentTime   bool  `json:"parentTime,omitempty"`
	Replaced     bool  `json:"replaced,omitempty"`
	FinishRounds int32 `json:"finishRounds,omitempty"`

	Base   Time `json:"base,omitzero"`
	Since  Time `json:"since,omitzero"`
	Played Time `json:"played,omitzero"`

	Steps List[Step] `json:"steps"`
}

// Describe names the action at index i, for a message.
func (a Action) Describe(i int) string { return describe("action", i, a.Key) }

// Step is one step of an Action. Its inner steps come after it in the list.
type Step struct {
	Kind   string      `json:"kind"`
	Parts  int         `json:"parts,omitempty"`
	Stage  string      `json:"phase,omitempty"`
	Index  int         `json:"index,omitempty"`
	Start  Time        `json:"start,omitzero"`
	Length Duration    `json:"length,omitempty"`
	Times  int         `json:"times,omitempty"`
	Rounds List[Round] `json:"rounds,omitempty"`
	Values []float64   `json:"values,omitempty"` // of all the rounds, in version 2
}

// AllRounds returns the rounds of s, whichever version it is of.
func (s Step) AllRounds() []*Round {
	rounds := slices.Clip(s.Rounds)
	for values := range slices.Chunk(s.Values, 4) {
		rounds = append(rounds, &Round{Values: values})
	}
	return rounds
}

// Round is the state of one round of a Step. Each kind uses the fields that it needs.
type Round struct {
	Values    []float64       `json:"values,omitempty"`
	Value     json.RawMessage `json:"value,omitempty"`
	Unread    bool            `json:"unread,omitempty"`
	Component string          `json:"component,omitempty"`
	Namesake  *Namesake       `json:"namesake,omitempty"`
}

// Describe names the round at index i, for a message.
func (r Round) Describe(i int) string { return describe("round", i, "") }

// Describe names the step at index i, for a message.
func (s Step) Describe(i int) string { return describe("step", i, "") }
