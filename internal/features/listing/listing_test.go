package listing_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/ecstimer/ecstimer/internal/engine"
	"github.com/ecstimer/ecstimer/internal/features/listing"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/schedulertest"
)

func TestLimitsKeepTheFirstEntitiesAndSomeThatAreStopped(t *testing.T) {
	sim := schedulertest.New(t, 60)
	for i := range 101 {
		e, seconds := sim.Spawn(), i*37%101
		for j := range 5 {
			scheduler.After(e, time.Duration(seconds+4-j)*time.Second, nil, scheduler.Key(fmt.Sprint(seconds, "+", 4-j)))
		}
		if seconds%2 == 0 {
			scheduler.Pause(e)
		}
	}
	l := listing.Build(engine.Of(sim.World), listing.Options{Entities: 2, PerEntity: 2})
	var keys []string
	for _, g := range l.Groups {
		keys = append(keys, g.Rows[0].Key, g.Rows[1].Key)
	}
	check.Equal(t, strings.Join(keys, " "), "0+4 0+3 37+4 37+3 74+4 74+3 10+4 10+3")

	var text strings.Builder
	check.OK(t, l.Print(&text))
	check.Contains(t, text.String(), "505 timers on 101 entities, 255 stopped", "3 more", "and 97 more entities")
}
