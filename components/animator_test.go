package components_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/features/transform"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/schedulertest"
)

func clipOf(name string, mode components.ClipMode, lengths ...time.Duration) components.Clip {
	return components.Clip{Name: name, Frames: lengths, Mode: mode}
}

// images plays clip in each of n frames of 100 ms, and returns what is drawn.
func (r *rig) images(a *components.Animator, clip components.Clip, n int) (drawn string) {
	for range n {
		a.Play(r.e, clip)
		drawn += fmt.Sprint(a.Frame())
		r.step(1)
	}
	return drawn
}

func TestTheModesOfAClip(t *testing.T) {
	const d = 100 * ms
	for want, clip := range map[string]components.Clip{
		"011201120": clipOf("a", components.Loop, d, 2*d, d),
		"022022022": clipOf("a", components.Loop, d, 0, 2*d),
		"012222222": clipOf("a", components.Once, d, d, d),
		"012101210": clipOf("a", components.PingPong, d, d, d),
		"011232110": clipOf("a", components.PingPong, d, 2*d, d, d),
		"010101010": clipOf("a", components.PingPong, d, d),
		"000000000": clipOf("a", components.PingPong, d),
	} {
		check.Equal(t, newRig(t).images(new(components.Animator), clip, 9), want)
	}
}

func TestAnAnimatorThroughALife(t *testing.T) {
	r := newRig(t)
	var a components.Animator
	check.Is(t, "the zero value", []any{a.Frame(), a.Done(), a.Elapsed()}, []any{0, false, time.Duration(0)})
	swing := clipOf("swing", components.Once, 100*ms, 100*ms, 100*ms)
	check.Is(t, "the start", r.images(&a, swing, 2), "01")
	check.Is(t, "done before its last image has had its time", a.Done(), false)
	a.Stop()
	check.Is(t, "stopped, though it is played", r.images(&a, swing, 2), "22")
	a.Resume()
	r.step(1)
	check.Is(t, "done", a.Done(), true)
	check.Is(t, "fewer images under the same name", r.images(&a, clipOf("swing", components.Once, ms), 1), "0")
	a.Seek(0)
	check.Is(t, "played again", r.images(&a, swing, 2), "01")
	a.Stop()
	scheduler.Clear(r.e)
	check.Is(t, "after Clear", r.images(&a, swing, 2), "01")
	a.Stop()
	scheduler.PauseFor(r.e, 200*ms, "stun")
	check.Is(t, "a new name, in a stun", r.images(&a, clipOf("walk", components.Loop, 100*ms, 100*ms), 5), "00010")
	r.e.Remove()
	r.step(3)
	check.Is(t, "after its entity's removal", []any{a.Frame(), a.Elapsed()}, []any{1, 300 * ms})
}

func TestALoopAgreesWithACounterForAnHourOfTurns(t *testing.T) {
	sim := schedulertest.New(t, 60)
	e := sim.Spawn()
	lengths := slices.Repeat([]time.Duration{100 * ms}, 4)
	clips := []components.Clip{{Name: "left", Frames: lengths}, {Name: "right", Frames: lengths}}
	fives := components.Clip{Name: "fives", Frames: slices.Repeat([]time.Duration{scheduler.Frames(5, 60)}, 3)}
	var straight, turning components.Animator
	for frame := range 60 * 60 * 60 {
		straight.Play(e, fives)
		stride := turning.Elapsed()
		turning.Play(e, clips[frame/7%2])
		turning.Seek(stride)
		if straight.Frame() != frame/5%3 || turning.Frame() != frame/6%4 {
			t.Fatalf("frame %d: images %d and %d, want %d and %d", frame, straight.Frame(), turning.Frame(), frame/5%3, frame/6%4)
		}
		sim.Step(1)
	}
}

func TestAnAnimatorStandsStillAfterJSON(t *testing.T) {
	r, next := newRig(t), newRig(t)
	walk := clipOf("walk \"<\n", components.PingPong, 100*ms, 100*ms, 100*ms)
	var a components.Animator
	r.images(&a, walk, 2)
	played, attached := viaJSON(t, a), viaJSON(t, a)
	a.Stop()
	stopped := viaJSON(t, a)
	next.step(5)
	attached.Attach(next.e)
	check.Is(t, "played", next.images(&played, walk, 3), "210")
	check.Is(t, "attached", []any{attached.Elapsed(), attached.Clip()}, []any{500 * ms, walk})
	check.Is(t, "stopped", next.images(&stopped, walk, 2), "22")
	check.Is(t, "the zero value", viaJSON(t, components.Animator{}), components.Animator{})
	check.Fails(t, json.Unmarshal([]byte(`{"Clip":{"Name":"a","Frames":[-1]}}`), &a), "negative")
	check.Fails(t, json.Unmarshal([]byte(`{"Elapsed":5}`), &a), "Clip is missing")
}

func TestAnAnimatorFollowsScaleAndFastForward(t *testing.T) {
	sim := schedulertest.New(t, 60)
	e := sim.Spawn(transform.Transform)
	var a components.Animator
	a.Play(e, clipOf("grow", components.Once, time.Hour, time.Hour, time.Hour, time.Hour))
	sim.Step(1)
	check.Is(t, "its entity's components", len(e.Archetype().ComponentTypes()), 1)
	scheduler.ScaleFor(e, 2, time.Hour, "fertiliser")
	check.OK(t, sim.Scheduler.FastForward(90*time.Minute, 0))
	check.Is(t, "the image", a.Frame(), 2)
}

func TestBadClips(t *testing.T) {
	r := newRig(t)
	var a components.Animator
	for words, clip := range map[string]components.Clip{
		"no name": clipOf("", 0, ms), "negative": clipOf("a", 0, time.Second, -1), "total length of 0": clipOf("a", 0), "mode 7": clipOf("a", 7, ms),
	} {
		check.Panics(t, func() { a.Play(r.e, clip) }, "components.Animator.Play", words)
	}
	check.Panics(t, func() { a.Play(nil, clipOf("a", 0, ms)) }, "nil")
	check.Panics(t, func() { a.Seek(-1) }, "Seek", "negative")
	a.Play(new(donburi.Entry), clipOf("a", 0, ms))
	check.Is(t, "the clip after a Play on no entity", a.Clip().Name, "")
}

func TestAClipKeepsItsShareOfTheWayWhenItsRateChanges(t *testing.T) {
	walk := func(mode components.ClipMode, d time.Duration) components.Clip {
		return clipOf("walk", mode, slices.Repeat([]time.Duration{d}, 8)...)
	}
	for _, mode := range []components.ClipMode{components.Loop, components.Once, components.PingPong} {
		for frames := range 30 {
			r, a := newRig(t), new(components.Animator)
			r.images(a, walk(mode, 100*ms), frames)
			a.Play(r.e, walk(mode, 100*ms))
			image, done := a.Frame(), a.Done()
			for i, d := range []time.Duration{50 * ms, 33_333_333, 7 * time.Second, 100 * ms} {
				if i == 2 {
					a.Stop()
				}
				a.Play(r.e, walk(mode, d))
				check.Is(t, "the image", a.Frame(), image)
				check.Is(t, "Done", a.Done(), done)
				check.Is(t, "Elapsed", a.Elapsed(), time.Duration(frames)*d)
			}
			r.step(1)
			check.Is(t, "the image of the stopped animator", a.Frame(), image)
		}
	}
}

func TestARateThatChangesInEveryFrameSkipsNoImage(t *testing.T) {
	r, a, lengths := newRig(t), new(components.Animator), make([]time.Duration, 4)
	var drawn string
	for frame := range 18 { // two frames of 100 ms go through 1/2 and 1/4 of an image
		for i := range lengths { // the game reuses its slice
			lengths[i] = time.Duration(200+200*(frame%2)) * ms
		}
		drawn += r.images(a, clipOf("walk", components.PingPong, lengths...), 1)
	}
	check.Equal(t, drawn, "000112223332211100")
}

func TestAClipWithAnotherModeOrNumberOfImagesKeepsItsElapsed(t *testing.T) {
	for _, clip := range []components.Clip{clipOf("a", components.Once, ms, ms), clipOf("a", components.Loop, ms, ms, ms)} {
		r, a := newRig(t), new(components.Animator)
		r.images(a, clipOf("a", components.Loop, time.Second, time.Second), 3)
		a.Play(r.e, clip)
		check.Equal(t, a.Elapsed(), 300*ms)
	}
}
