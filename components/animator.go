package components

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/engine"
	"github.com/ecstimer/ecstimer/internal/engine/fieldclock"
	"github.com/ecstimer/ecstimer/internal/timing/clock"
)

// ClipMode says what a [Clip] does after its last animation frame.
type ClipMode int

const (
	// Loop starts again from the first animation frame.
	Loop ClipMode = iota
	// Once stays on the last animation frame.
	Once
	// PingPong runs back to the first animation frame, and so shows 0 1 2 1 0 1 2.
	PingPong
)

// Clip describes a sprite's animation.
type Clip struct {
	Name   string          // tells the clip from others
	Frames []time.Duration // how long each animation frame is shown
	Mode   ClipMode
}

// length returns the time that one pass through the images takes, or why c cannot be played.
func (c *Clip) length() (total time.Duration, err error) {
	switch {
	case c.Name == "":
		return 0, errors.New("the clip has no name")
	case c.Mode < Loop || c.Mode > PingPong:
		return 0, fmt.Errorf("the clip %q has the mode %d, which is not Loop, Once or PingPong", c.Name, c.Mode)
	}
	for _, d := range c.Frames {
		if d < 0 {
			return 0, fmt.Errorf("the clip %q has the negative duration %v", c.Name, slices.Min(c.Frames))
		}
		total = clock.Sum(total, d)
	}
	if total == 0 {
		return 0, fmt.Errorf("the clip %q has a total length of 0", c.Name)
	}
	return total, nil
}

// period returns the time after which c, whose length is given, shows the same again.
func (c *Clip) period(length time.Duration) time.Duration {
	if last := len(c.Frames) - 1; c.Mode == PingPong && last > 1 {
		return clock.Sum(length, max(length-c.Frames[0]-c.Frames[last], 0))
	}
	return length
}

func (a *Animator) image() int {
	c, total, t := &a.clip, a.length, a.watch.start.Ago().Left()
	if total == 0 {
		return 0
	}
	if c.Mode != Once {
		t %= a.period
		if t >= total { // the way back mirrors the images between the first and the last
			t = c.Frames[0] + a.period - 1 - t
		}
	}
	for i, d := range c.Frames {
		if t < d {
			return i
		}
		t -= d
	}
	return len(c.Frames) - 1
}

// Animator says which animation frame of a sprite to draw. It is a field for the game's own
// components: the zero value shows animation frame 0, it may be copied, and no system updates it.
//
// Its entity's pause and time scale apply to it. It stops when that entity is removed
// or cleared. It adds no component, and costs nothing in Update.
type Animator struct {
	_      fieldclock.Marker[*animatorField]
	watch  Stopwatch
	clip   Clip
	length time.Duration // of the clip
	period time.Duration `rewind:"nosum"` // it is kept, as the game may write new durations into the clip's slice
}

// Play shows clip, on e's clock. A game may call it in every frame. It always takes the
// clip's Frames and Mode. It starts from animation frame 0, and ends an [Animator.Stop], only if
// the clip's Name is not that of the current clip, or e has been cleared.
//
// If only the durations differ from those of the current clip, the clip keeps its progress, and Elapsed
// is scaled to match. So the speed of a walk cycle can change with the velocity.
//
// If a hook starts a clip, its first animation frame is on the screen for one update less.
//
// It does nothing if e is not valid. It panics if e is nil, or if the clip has no name,
// a negative duration, a total length of 0 or an unknown mode.
func (a *Animator) Play(e *donburi.Entry, clip Clip) {
	const call = "components.Animator.Play"
	length, err := clip.length()
	if err != nil {
		panic(call + ": " + err.Error())
	}
	if clip.Name != a.clip.Name || !a.watch.clock.RunsFor(e) {
		eng := engine.For(call, e)
		if eng == nil {
			return
		}
		if clip.Name != a.clip.Name || a.watch.clock.WasClearedOn(e) {
			a.watch.Start(e)
		} else {
			a.Attach(e)
		}
	}
	period := clip.period(length)
	if period != a.period && clip.Mode == a.clip.Mode && len(clip.Frames) == len(a.clip.Frames) {
		if elapsed := a.watch.start.Ago(); elapsed.Positive() {
			a.watch.set(a.watch.clock, elapsed.Scale(float64(period)/float64(a.period)), a.watch.running)
		}
	}
	a.clip = clip
	a.length, a.period = length, period
}

// seekFraction is just under a nanosecond. Elapsed rounds down, and a Seek to its result
// must not leave the animator short of a change of image that falls on the end of a frame.
const seekFraction = 1<<32 - 1<<32/clock.MaxTPS

// Seek jumps to the time d in the current clip. Seek(0) plays a [Once] again. A stopped
// animator stays stopped. It panics if d is negative.
func (a *Animator) Seek(d time.Duration) {
	mustNotBeNegative("components.Animator.Seek", "the time", d)
	var elapsed clock.Time
	if d > 0 {
		elapsed = clock.Join(d, seekFraction)
	}
	if a.watch.started {
		a.watch.set(a.watch.clock, elapsed, a.watch.running)
	}
}

// Stop freezes the animator on the current animation frame.
func (a *Animator) Stop() { a.watch.Stop() }

// Resume undoes [Animator.Stop].
func (a *Animator) Resume() { a.watch.Resume() }

// Attach moves the animator to e's clock, as is needed after reading it from JSON.
// A stopped one stays stopped. It does nothing if e is not valid, and panics if e is nil.
func (a *Animator) Attach(e *donburi.Entry) {
	if eng := engine.For("components.Animator.Attach", e); eng != nil && a.watch.started {
		a.watch.set(eng.Fields.Of(e), a.watch.start.Ago(), a.watch.running)
	}
}

// Clip returns the current clip.
func (a Animator) Clip() Clip { return a.clip }

// Frame returns the index of the animation frame to draw. It is never outside the current clip. An
// animation frame of no length is never shown, unless it is the last of a [Once].
func (a Animator) Frame() int { return a.image() }

// Elapsed returns the time since the clip began. It counts on through every loop.
func (a Animator) Elapsed() time.Duration { return a.watch.Elapsed() }

// Done reports whether the clip is a [Once] that has played to its end.
func (a Animator) Done() bool { return a.clip.Mode == Once && a.Elapsed() >= a.length }

// animatorJSON is the JSON of an Animator. Times are in nanoseconds.
type animatorJSON struct {
	Clip     *Clip         `json:",omitempty"`
	Elapsed  time.Duration `json:",omitempty"`
	Fraction uint32        `json:",omitempty"` // more of Elapsed, in 2⁻³² ns
	Stopped  bool          `json:",omitempty"`
}

// MarshalJSON writes all of a but its entity.
func (a Animator) MarshalJSON() ([]byte, error) {
	var saved animatorJSON
	if !utf8.ValidString(a.clip.Name) {
		return nil, fmt.Errorf("components.Animator: the name %q is not UTF-8", a.clip.Name)
	}
	if a.watch.started {
		saved = animatorJSON{Clip: &a.clip, Stopped: !a.watch.running}
		saved.Elapsed, saved.Fraction = clock.Later(a.watch.start.Ago(), clock.Time{}).Split()
	}
	return json.Marshal(saved)
}

// UnmarshalJSON reads what MarshalJSON wrote. JSON names no entity, so the animator
// stands still until [Animator.Attach] or [Animator.Play] gives it one.
func (a *Animator) UnmarshalJSON(data []byte) error {
	var saved *animatorJSON
	switch err := json.Unmarshal(data, &saved); {
	case err != nil:
		return fmt.Errorf("components.Animator: %w", err)
	case saved == nil:
		return nil
	case *saved == animatorJSON{}:
		*a = Animator{}
		return nil
	case saved.Clip == nil:
		return errors.New("components.Animator: Clip is missing")
	case saved.Elapsed < 0:
		return fmt.Errorf("components.Animator: Elapsed %v is negative", saved.Elapsed)
	}
	length, err := saved.Clip.length()
	if err != nil {
		return fmt.Errorf("components.Animator: %w", err)
	}
	a.clip, a.length = *saved.Clip, length
	a.period = a.clip.period(a.length)
	a.watch.set(nil, clock.Join(saved.Elapsed, saved.Fraction), !saved.Stopped)
	return nil
}
