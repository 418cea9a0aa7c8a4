package savegame_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/yohamta/donburi"
	"github.com/yohamta/donburi/features/transform"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/ecs"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/savegame"
)

func TestBeforeVersion3ALargePlainNumberIsACooldown(t *testing.T) {
	reload := donburi.NewComponentType[struct{ Wait components.Cooldown }]().SetName("Reloading")
	for _, test := range []struct {
		version       int
		number, loads time.Duration
	}{{1, ms, ms}, {2, ms, ms}, {2, ms - 1, 0}, {3, ms, 0}} {
		w := donburi.NewWorld()
		data := fmt.Sprintf(`{"version":%d,"root":{"id":4294967296,"components":{"Reloading":{"Wait":%d}}}}`, test.version, test.number)
		_, err := savegame.LoadOld(w, []byte(data), savegame.Only(reload))
		check.OK(t, err)
		check.Is(t, data, reload.Get(reload.MustFirst(w)).Wait.Remaining(), test.loads)
	}
}

func TestTheRootKeepsATransformThatAChildNeedsOrThatAnOldFileOmits(t *testing.T) {
	for _, test := range []struct {
		version         int
		hasChild, keeps bool
	}{{4, false, false}, {4, true, true}, {2, false, true}} {
		w := donburi.NewWorld()
		root := scheduler.New(w).Root()
		ecs.Add(root, transform.Transform)
		if test.hasChild {
			transform.AppendChild(root, w.Entry(w.Create(particle, transform.Transform)), false)
		}
		check.OK(t, savegame.Load(w, fmt.Appendf(nil, `{"version":%d,"root":{"id":4294967296}}`, test.version), savegame.Without(particle)))
		check.Is(t, fmt.Sprintf("%+v", test), root.HasComponent(transform.Transform), test.keeps)
	}
}
