package savefile_test

import (
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/ecstimer/ecstimer/internal/engine/savefile"
	"github.com/ecstimer/ecstimer/internal/engine/timerlist"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/internal/timing/clock"
	"github.com/ecstimer/ecstimer/internal/timing/timer"
)

func TestATimerGoesThroughAFileUnchanged(t *testing.T) {
	check.Property(t, func(rt *rapid.T) {
		wait := time.Duration(rapid.Int64Range(1, int64(time.Hour)).Draw(rt, "wait"))
		state := timer.New(timer.Spec{Delay: wait, Interval: wait / 2, Repeat: 7, Policy: timer.Policy(check.Pick(rt, "policy", 3))})
		state.Begin(clock.Join(time.Duration(rapid.Int64Range(-2*int64(wait), 1000).Draw(rt, "start")), rapid.Uint32().Draw(rt, "fraction")))
		state.Count, state.Carry = 3, clock.Carry(rapid.Uint32().Draw(rt, "carry"))
		want := timerlist.Saved{State: state, Key: "\"k\"\n<é>", Rank: 12, JustFired: true}
		saved := savefile.NewTimer(want)
		data, err := savefile.Encode(savefile.File{Timers: []*savefile.Timer{&saved}})
		check.OK(t, err)
		file, err := savefile.Decode(data)
		check.OK(t, err)
		check.SameLines(rt, "the timer", check.State(file.Timers[0].Saved()), check.State(want))
	})
}

func TestTimesKeepTheirFractions(t *testing.T) {
	text, err := savefile.Time(clock.Frame(time.Second / 60)).MarshalText()
	check.OK(t, err)
	check.Equal(t, string(text), "16.666666ms+2863311531") // 2/3 of 2³², rounded up
	var read savefile.Time
	check.OK(t, read.UnmarshalText(text))
	check.Equal(t, clock.Time(read), clock.Frame(time.Second/60))
	check.Fails(t, read.UnmarshalText([]byte("1s+4294967296")), "not a time")
}

func TestTheValuesOfVersion2BecomeRounds(t *testing.T) {
	rounds := savefile.Step{Values: []float64{1, 2, 3, 4, 5, 6, 7, 8}}.AllRounds()
	check.Equal(t, rounds, []*savefile.Round{{Values: []float64{1, 2, 3, 4}}, {Values: []float64{5, 6, 7, 8}}})
}
