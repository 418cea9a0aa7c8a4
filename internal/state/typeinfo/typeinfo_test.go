package typeinfo_test

import (
	"reflect"
	"testing"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/internal/state/typeinfo"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/action"
)

func TestWhichTypesKeepTimeAndWhichAreHandles(t *testing.T) {
	type (
		defined  components.Cooldown // it has none of the methods
		embedded struct{ components.Cooldown }
		private  struct{ _ int }
	)
	for role, values := range map[typeinfo.Role][]any{
		typeinfo.ClockField: {components.Cooldown{}, components.Charges{}, components.Stopwatch{}, components.Animator{}},
		typeinfo.Handle:     {new(components.Timer), new(components.TimersData), new(action.Handle), new(scheduler.Scheduler)},
		0:                   {defined{}, embedded{}, private{}, new(private), new(components.Cooldown), new(components.Clip)},
	} {
		for _, value := range values {
			described := typeinfo.Of(reflect.TypeOf(value))
			check.Is(t, "the role of "+described.Go.String(), described.Role&(typeinfo.ClockField|typeinfo.Handle), role)
		}
	}
}
