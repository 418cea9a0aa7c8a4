package scheduler

import (
	"fmt"
	"time"

	"github.com/ecstimer/ecstimer/components"
)

// Option adjusts a timer as it is scheduled. If one is given twice, the later counts.
// The zero value does nothing. A call panics, and changes nothing, if it is given an option that it cannot honour.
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

// Delay sets the time until the first call. Delay(0) calls in the next frame, or from a hook in the same one.
func Delay(d time.Duration) Option { return Option{kind: delayOption, number: int64(d)} }

// OnMissed sets what the timer does over a long frame. The default is CatchUp.
// It panics if policy is not one of the three.
func OnMissed(policy components.MissedPolicy) Option {
	if policy < components.CatchUp || policy > components.Drop {
		panic(fmt.Sprintf("scheduler.OnMissed(%d): want CatchUp, Skip or Drop", policy))
	}
	return Option{kind: missedOption, number: int64(policy)}
}

// Handler has the timer call the function that [Scheduler.Handle] gives this name,
// so that [Save] can save the timer. Pass nil as the timer's own callback, or a
// callback to use until the name has a function. If the timer fires with neither,
// Update returns an error.
func Handler(name string) Option { return Option{kind: handlerOption, text: name} }

// OnDone has the timer call f when it has run to its end, and not if it is
// cancelled. f comes after the last call or the [Handler], and before [RemoveAfter]
// or [AddFor] removes anything. It is left out if that last call restarts the timer,
// or removes or clears the entity. Like any unnamed callback, f cannot be saved.
// OnDone(nil) takes back an earlier OnDone.
func OnDone(f components.Func) Option { return Option{kind: onDoneOption, f: f} }

// Data attaches text to the timer, which its Data method returns and [Save] saves.
// It lets one [Handler] serve many timers.
func Data(text string) Option { return Option{kind: dataOption, text: text} }

// ParentTime has the timer count the time that [PauseFor] counts. It ignores the entity's
// own timed pauses and all its own scales. It stops for an untimed pause of the entity, and
// follows everything above the entity. So poison bites on through a stun or a slow, and stops
// in the pause menu. On the root it is real time that obeys [Pause].
func ParentTime() Option { return Option{kind: parentTimeOption} }
