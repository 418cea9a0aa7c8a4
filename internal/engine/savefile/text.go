package savefile

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ecstimer/ecstimer/internal/timing/clock"
	"github.com/ecstimer/ecstimer/internal/timing/timer"
)

// Duration is a time.Duration that is written as "1.5s".
type Duration time.Duration

// MarshalText implements encoding.TextMarshaler.
func (d Duration) MarshalText() ([]byte, error) { return []byte(time.Duration(d).String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Duration) UnmarshalText(text []byte) error {
	parsed, err := time.ParseDuration(string(text))
	if err != nil {
		return fmt.Errorf(`%.64q is not a duration such as "1.5s"`, text)
	}
	*d = Duration(parsed)
	return nil
}

// Time is a clock.Time. It is written as a Duration is, and then any fraction of a
// nanosecond in units of 2⁻³² ns: "16.666666ms+2863311531".
type Time clock.Time

// MarshalText implements encoding.TextMarshaler.
func (t Time) MarshalText() ([]byte, error) {
	d, fraction := clock.Time(t).Split()
	if fraction == 0 {
		return Duration(d).MarshalText()
	}
	return fmt.Appendf(nil, "%v+%d", d, fraction), nil
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (t *Time) UnmarshalText(text []byte) error {
	whole, rest, hasFraction := strings.Cut(string(text), "+")
	d, err := time.ParseDuration(whole)
	var fraction uint64
	if hasFraction && err == nil {
		fraction, err = strconv.ParseUint(rest, 10, 32)
	}
	if err != nil {
		return fmt.Errorf(`%.64q is not a time such as "1.5s" or "16.666666ms+2863311531"`, text)
	}
	*t = Time(clock.Join(d, uint32(fraction)))
	return nil
}

func (t Time) negative() bool { return clock.Time(t).Before(clock.Time{}) }

// Policy is a timer.Policy that is written by name.
type Policy timer.Policy

var policies = []string{timer.CatchUp: "catchUp", timer.Skip: "skip", timer.Drop: "drop"}

// MarshalText implements encoding.TextMarshaler.
func (p Policy) MarshalText() ([]byte, error) { return []byte(policies[p]), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (p *Policy) UnmarshalText(text []byte) error {
	i := slices.Index(policies, string(text))
	if i < 0 {
		return fmt.Errorf("onMissed is %.64q; want one of %q", text, policies)
	}
	*p = Policy(i)
	return nil
}
