package scheduler

import (
	"fmt"
	"time"

	"github.com/ecstimer/ecstimer/components"
)

// Option adjusts a timer as it is scheduled. If one is passed twice, the later counts.
// The zero value does nothing. A call panics, and changes nothing, at an option that it cannot honour.
type Option struct {
	kind   optionKind
	text   string
	number int64
	f      components.Func
}

type optionKind uint8

const (
	keyOption optionKind = iota + 1
	ifAbsentOption
	timesOption
	delayOption
	missedOption
	handlerOption
	onDoneOption
	dataOption
	parentTimeOption
)

// Key names the timer for [Find] and [Cancel]. It replaces the entity's running
// timer of that key. The empty key is no key.
func Key(key string) Option { return Option{kind: keyOption, text: key} }

// IfAbsent schedules nothing if a timer with the same [Key] is running, and returns
// that timer instead. It lets the game make the same call in every frame.
// [Every], [After] and [During] panic if it comes with no key.
func IfAbsent() Option { return Option{kind: ifAbsentOption} }

// Times ends the timer after n intervals, missed ones included. Times(0)
// schedules nothing. It panics if n is negative.
func Times(n int) Option {
	if n < 0 {
		panic(fmt.Sprintf("scheduler.Times(%d): the count is negative", n))
	}
	return Option{kind: timesOption, number: int64(n)}
}

// Delay sets the time until the first firing. Delay(0) fires in the next frame, or from a hook in the same one.
func Delay(d time.Duration) Option { return Option{kind: delayOption, number: int64(d)} }

// OnMissed sets what the timer does over a long frame. The default is CatchUp.
// It panics if policy is not one of the three.
func OnMissed(policy components.MissedPolicy) Option {
	if policy < components.CatchUp || policy > components.Drop {
		panic(fmt.Sprintf("scheduler.OnMissed(%d): want CatchUp, Skip or Drop", policy))
	}
	return Option{kind: missedOption, number: int64(policy)}
}

// Handler makes the timer call the function that [Scheduler.Handle] has registered under this name, so
// that [Save] can save the timer. Pass nil as the timer's own callback, or a callback to use until the
// name has a function. If the timer fires with neither, Update returns an error.
func Handler(name string) Option { return Option{kind: handlerOption, text: name} }

// OnDone makes the timer call f when it has run to its end, and not if it is
// cancelled. f comes after the last callback or the [Handler], and before [RemoveAfter]
// or [AddFor] removes anything. It is left out if that last callback restarts the timer,
// or removes or clears the entity. Like any unnamed callback, f cannot be saved.
// OnDone(nil) takes back an earlier OnDone.
func OnDone(f components.Func) Option { return Option{kind: onDoneOption, f: f} }

// Data attaches text to the timer, which its Data method returns and [Save] saves.
// It lets one [Handler] serve many timers.
func Data(text string) Option { return Option{kind: dataOption, text: text} }

// ParentTime keeps the timer running while its entity is stunned or slowed. The timer ignores the
// entity's own [PauseFor] and all of the entity's own time scales. A [Pause] of the entity still stops
// it, and every pause and time scale of an ancestor or of the root applies. So poison goes on through a
// stun, and stops in the pause menu. On the root, the timer counts unscaled time, also through a
// hit-stop.
func ParentTime() Option { return Option{kind: parentTimeOption} }
