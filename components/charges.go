package components

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/engine"
	"github.com/ecstimer/ecstimer/internal/engine/fieldclock"
	"github.com/ecstimer/ecstimer/internal/timing/clock"
)

// Charges is a stock of uses that refills one at a time, such as three dashes. It
// is a field for the game's own components: it starts full, it may be copied, and
// no system updates it.
//
// Like a [Cooldown], it runs on the clock of the entity that last used it. It
// becomes full when that entity is removed or cleared.
type Charges struct {
	_ fieldclock.Marker[*chargesField]

	// Max is the number of charges when full. It may be changed at any time. Lowering it gives no charge
	// back: with 3 used, a Max of 1 and then of 3 leaves none.
	Max int
	// Recharge is how long each charge takes to come back. After a change, the next
	// Try, Reduce or Attach applies it to the charges that have not begun to refill.
	Recharge time.Duration

	used     int           // as of the latest change; some may have come back since
	excess   int           // more that were used, for which a lowered Max has no room
	next     countdown     // of the first of those used
	interval time.Duration // the wait of each of the others
}

// current returns c with the charges that have come back taken into account.
// If all have come back, the result's next is the last wait that ended.
func (c Charges) current() Charges {
	missing := c.used + c.excess
	c.used = max(min(missing, c.Max), 0)
	c.excess = missing - c.used
	if c.used > 0 && c.next.over() {
		c.refill()
	}
	if c.used == 0 {
		c.excess = 0
	}
	return c
}

// refill gives back the next charge, whose wait is over, and any whose waits have ended since.
func (c *Charges) refill() {
	if c.next.lost() || c.interval == 0 {
		c.used = 0
		return
	}
	others := min(int64(min(c.next.overrun().Floor(), clock.Never-1)/c.interval), int64(c.used-1))
	c.used -= 1 + int(others)
	c.next.end = c.next.end.Add(clock.Join(time.Duration(others)*c.interval, 0))
	c.next.length = c.interval
	if c.used > 0 {
		c.next.end = c.next.end.Add(clock.Wait(c.interval))
	}
}

// update precedes each change. It panics, naming call, if a field is out of range.
func (c *Charges) update(call string) {
	if c.Max <= 0 {
		panic(fmt.Sprintf("%s: Max %d is not positive", call, c.Max))
	}
	mustNotBeNegative(call, "Recharge", c.Recharge)
	*c = c.current()
	c.interval = c.Recharge
}

// Try uses a charge and returns true, if there is one and e is not paused. Whether
// or not it succeeds, the charges then refill on e's clock. It returns false if e
// is not valid. It panics if e is nil, Max is not positive or Recharge is negative.
func (c *Charges) Try(e *donburi.Entry) bool {
	const call = "components.Charges.Try"
	eng := engine.For(call, e)
	c.update(call)
	if eng == nil {
		return false
	}
	if c.used > 0 {
		c.next = c.next.on(eng, e)
	}
	if c.used == c.Max || eng.Rates.Of(e).Paused {
		return false
	}
	c.used++
	if c.used == 1 {
		c.next = c.next.followedBy(eng, e, c.Recharge)
	}
	return true
}

// Attach moves the charges to e's clock, as is needed after reading them from JSON.
// It does nothing if e is not valid, and panics as [Charges.Try] does.
func (c *Charges) Attach(e *donburi.Entry) {
	const call = "components.Charges.Attach"
	eng := engine.For(call, e)
	c.update(call)
	if eng != nil && c.used > 0 {
		c.next = c.next.on(eng, e)
	}
}

// Reduce takes d off the refilling, which may give back several charges. It panics
// if d or Recharge is negative, or Max is not positive.
func (c *Charges) Reduce(d time.Duration) {
	const call = "components.Charges.Reduce"
	mustNotBeNegative(call, "the time", d)
	c.update(call)
	if c.used == 0 {
		return
	}
	// Remaining rounds down, and taking that off must be enough for the next charge.
	if left := c.next.remaining(); d >= left {
		c.next, d = c.next.reduced(left), d-left
		c.next.end = c.next.end.Add(clock.Earlier(c.next.end.Ago(), clock.Time{}))
	}
	c.next = c.next.reduced(d)
	*c = c.current()
	if c.used == 0 {
		c.Refill()
	}
}

// Refill gives back every charge.
func (c *Charges) Refill() { *c = Charges{Max: c.Max, Recharge: c.Recharge} }

// Count returns the number of charges that are ready.
func (c Charges) Count() int { return max(c.Max, 0) - c.current().used }

// Remaining returns the time until the next charge comes back, or 0 when full.
func (c Charges) Remaining() time.Duration { return c.refilling().remaining() }

// Progress returns how far the next charge has come, from 0 to 1. It is 1 when full.
func (c Charges) Progress() float64 { return c.refilling().progress() }

func (c Charges) refilling() countdown {
	c = c.current()
	if c.used == 0 {
		return countdown{}
	}
	return c.next
}

// chargesJSON is the JSON of Charges. Times are in nanoseconds.
type chargesJSON struct {
	Max      int
	Recharge time.Duration
	Used     int           `json:",omitempty"`
	Excess   int           `json:",omitempty"` // more that were used before Max was lowered
	Left     time.Duration `json:",omitempty"` // until the next charge
	Fraction uint32        `json:",omitempty"` // more of Left, in 2⁻³² ns
	Wait     time.Duration `json:",omitempty"` // the whole wait for the next charge
	Interval time.Duration `json:",omitempty"` // and for each one after it
}

// MarshalJSON writes all of c but its entity.
func (c Charges) MarshalJSON() ([]byte, error) {
	c = c.current()
	saved := chargesJSON{Max: c.Max, Recharge: c.Recharge, Used: c.used, Excess: c.excess}
	if c.used > 0 {
		saved.Left, saved.Fraction = c.next.end.Ago().Neg().Split()
		saved.Wait, saved.Interval = c.next.length, c.interval
	}
	return json.Marshal(saved)
}

// UnmarshalJSON reads what MarshalJSON wrote. JSON names no entity, so the charges
// do not refill until [Charges.Attach] or [Charges.Try] gives them one.
func (c *Charges) UnmarshalJSON(data []byte) error {
	saved := &chargesJSON{Max: c.Max, Recharge: c.Recharge}
	switch err := json.Unmarshal(data, &saved); {
	case err != nil:
		return fmt.Errorf("components.Charges: %w", err)
	case saved == nil:
		return nil
	case min(saved.Max, saved.Used, saved.Excess) < 0 || min(saved.Recharge, saved.Left, saved.Wait, saved.Interval) < 0:
		return fmt.Errorf("components.Charges: a number is negative in %+v", *saved)
	case saved.Used > saved.Max:
		return fmt.Errorf("components.Charges: Used %d is more than Max %d", saved.Used, saved.Max)
	case saved.Used > 0 && saved.Wait == 0:
		return fmt.Errorf("components.Charges: Used is %d, but Wait is missing", saved.Used)
	}
	left := clock.Wait(saved.Left).Add(clock.Units(int64(saved.Fraction)))
	*c = Charges{
		Max: saved.Max, Recharge: saved.Recharge, used: saved.Used, excess: min(saved.Excess, math.MaxInt-saved.Used),
		next: partCountdown(left, saved.Wait), interval: cmp.Or(saved.Interval, saved.Recharge),
	}
	return nil
}
