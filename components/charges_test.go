package components_test

import (
	"encoding/json"
	"math"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/testing/check"
)

type stock struct {
	Count     int
	Remaining time.Duration
	Progress  float64
}

func stockOf(c components.Charges) stock { return stock{c.Count(), c.Remaining(), c.Progress()} }

func (r *rig) emptyCharges() components.Charges {
	c := components.Charges{Max: 3, Recharge: 4 * time.Second}
	for c.Try(r.e) {
	}
	return c
}

// viaJSON returns v as another run of the game would read it.
func viaJSON[T any](t *testing.T, v T) (loaded T) {
	data, err := json.Marshal(v)
	check.OK(t, err)
	check.OK(t, json.Unmarshal(data, &loaded))
	return loaded
}

func TestChargesRefillOneAtATime(t *testing.T) {
	r := newRig(t)
	check.Equal(t, stockOf(components.Charges{Max: 3}), stock{3, 0, 1})
	c := r.emptyCharges()
	r.step(50)
	check.Equal(t, stockOf(c), stock{1, 3 * time.Second, 0.25})
	c.Try(r.e)
	r.step(109)
	check.Equal(t, stockOf(c), stock{2, 100 * ms, 0.975})
	r.step(100)
	c.Try(r.e)
	check.Equal(t, stockOf(c), stock{2, 4 * time.Second, 0})
	c.Refill()
	check.Equal(t, stockOf(c), stock{3, 0, 1})
}

func TestReducingChargesGivesBackSeveral(t *testing.T) {
	r := newRig(t)
	c := r.emptyCharges()
	c.Reduce(9 * time.Second)
	check.Equal(t, stockOf(c), stock{2, 3 * time.Second, 0.25})
	c.Reduce(math.MaxInt64)
	c.Try(r.e)
	r.run(1, time.Second/60)
	c.Reduce(c.Remaining())
	check.Equal(t, stockOf(c), stock{3, 0, 1})
}

func TestChargesFollowTheirEntity(t *testing.T) {
	r := newRig(t)
	c := r.emptyCharges()
	r.step(40)
	r.e.AddComponent(components.Paused)
	r.step(100)
	check.Is(t, "Try while paused", c.Try(r.e), false)
	check.Equal(t, stockOf(c), stock{1, 4 * time.Second, 0})
	r.e.Remove()
	check.Is(t, "Try on a dead entity", c.Try(r.e), false)
	check.Equal(t, stockOf(c), stock{3, 0, 1})
}

func TestChangingTheFieldsOfCharges(t *testing.T) {
	r := newRig(t)
	c := r.emptyCharges()
	r.step(50)
	c.Max, c.Recharge = 4, time.Second
	check.Equal(t, stockOf(c), stock{2, 3 * time.Second, 0.25})
	c.Attach(r.e)
	r.step(35)
	check.Equal(t, stockOf(c), stock{3, 500 * ms, 0.5})
}

func TestOneChargeIsACooldown(t *testing.T) {
	check.Property(t, func(rt *rapid.T) {
		r := newRig(t)
		d := rapid.SampledFrom([]time.Duration{40 * ms, 5 * ms, 300 * ms}).Draw(rt, "wait")
		charge, cooldown := components.Charges{Max: 1, Recharge: d}, components.Cooldown{}
		for i := range 60 {
			if rapid.Bool().Draw(rt, "frame") {
				r.run(1, rapid.SampledFrom([]time.Duration{time.Second / 60, 100 * ms, time.Second}).Draw(rt, "dt"))
			}
			if got, want := charge.Try(r.e), cooldown.Try(r.e, d); got != want || charge.Remaining() != cooldown.Remaining() {
				rt.Fatalf("step %d: Try gave %v with %v left, want %v with %v", i, got, charge.Remaining(), want, cooldown.Remaining())
			}
		}
	})
}

func TestChargesJSON(t *testing.T) {
	old, next := newRig(t), newRig(t)
	c := old.emptyCharges()
	old.run(301, time.Second/60)
	loaded := viaJSON(t, c)
	next.step(10)
	check.Is(t, "before Attach", stockOf(loaded), stockOf(c))
	loaded.Attach(next.e)
	for range 500 {
		old.run(1, time.Second/60)
		next.run(1, time.Second/60)
		check.Is(t, "after Attach", stockOf(loaded), stockOf(c))
	}
	for data, cause := range map[string]string{`{"Max":1,"Used":2,"Wait":1}`: "Used 2", `{"Left":-1}`: "negative", `{"Used":1}`: "Wait", `3`: "Charges"} {
		check.Fails(t, json.Unmarshal([]byte(data), &loaded), cause)
	}
}

func TestBadCharges(t *testing.T) {
	r := newRig(t)
	check.Panics(t, func() { new(components.Charges).Try(r.e) }, "Charges.Try", "Max 0")
	check.Panics(t, func() { (&components.Charges{Max: 1, Recharge: -ms}).Attach(r.e) }, "Charges.Attach", "Recharge -1ms")
	check.Panics(t, func() { (&components.Charges{Max: 1}).Reduce(-ms) }, "Charges.Reduce", "-1ms")
	check.Panics(t, func() { (&components.Charges{Max: 1}).Try(nil) }, "Charges.Try", "nil")
}

func TestLoweringMaxGivesNoChargeBack(t *testing.T) {
	r := newRig(t)
	c := components.Charges{Max: 3, Recharge: time.Second}
	for c.Try(r.e) {
	}
	c.Max = 1
	check.Is(t, "Try", c.Try(r.e), false)
	loaded := viaJSON(t, c)
	c.Max, loaded.Max = 3, 3
	check.Is(t, "the counts", []int{c.Count(), loaded.Count()}, []int{0, 0})
}
