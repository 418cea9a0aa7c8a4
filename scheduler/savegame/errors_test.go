package savegame_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/savegame"
)

func classOf(err error) string {
	switch newer, damaged := errors.Is(err, savegame.ErrNewer), errors.Is(err, savegame.ErrDamaged); {
	case err == nil || newer && damaged:
		return fmt.Sprint("unexpected: ", err)
	case newer:
		return "newer"
	case damaged:
		return "damaged"
	}
	return "neither"
}

func TestAnErrorSaysWhetherTheSaveIsNewerOrDamaged(t *testing.T) {
	good, padding := check.ReadFile(t, "testdata/version4.json"), strings.Repeat(" ", 64<<20)
	for class, edits := range map[string][][2]string{
		"newer": {
			{`{"version":4,`, `{"version":5,`}, {`"time":{"version":3`, `"time":{"version":4,"novel":[]`},
			{good, `{"version":5,"root":7,"cut off`}, {good, `{"entities":{},"version":123456789012345678901234567890}{}`},
			{good, "\ufeff{\"version\":5,\"name\":\"\xff\"}"}, {good, `{"version":5}` + padding},
		},
		"damaged": {
			{good, ``}, {good, good[:len(good)/2]}, {good, good + good}, {good, `[]`}, {good, `{"version":3,"timers":[]}`},
			{`{"version":4,`, `{"version":0,`}, {`{"version":4,`, `{"version":"5",`}, {`{"version":4,`, `{`},
			{`"parent":`, `"parent":1`}, {`"layers":[2]`, `"layers":[-2]`}, {`"count":2`, `"count":0`},
			{`"kind":"addFor"`, `"kind":"wait"`}, {`"phase":"running"`, `"phase":"sleeping"`}, {`"time":{"version":3`, `"time":{"version":-1`},
		},
		"neither": {
			{`"Coin"`, `"Gem"`}, {`"Health":`, `"Life":`}, {`"Coin":0`, `"Coin":"gold"`}, {`"patrol"`, `"stroll"`}, {`{"value":`, `{"value":"text"},{"value":`},
			{`"layers":[2]`, `"layers":[65536]`}, {`"count":2`, `"count":9223372036854775807`}, {good, good + padding},
			{`"timers":[]`, `"timers":[],"paused":[""` + strings.Repeat(`,""`, 1000) + `]`},
		},
	} {
		for _, edit := range edits {
			check.Contains(t, good, edit[0])
			err := savegame.Load(newGame(t).world, []byte(strings.Replace(good, edit[0], edit[1], 1)), extras...)
			check.Is(t, fmt.Sprintf("%.60q gives %v", edit[1], err), classOf(err), class)
		}
	}
}

func TestAWrongCallIsNeitherNewerNorDamaged(t *testing.T) {
	g := playVersion1(t)
	check.Is(t, "without Only", classOf(savegame.Load(g.world, g.save())), "neither")
	g.s.Post(func() { check.Is(t, "inside Update", classOf(savegame.Load(g.world, nil)), "neither") })
	check.OK(t, g.s.Update(0))
}

func TestTheSaveOfOneEntityGivesTheSameErrors(t *testing.T) {
	root := newGame(t).s.Root()
	for text, class := range map[string]string{
		`{"version":4,`: "newer", `{"version":3,`: "damaged", `{"version":3,"timers":[{"handler":"gone","left":"1s","wait":"1s"}]}`: "neither",
	} {
		check.Is(t, text, classOf(scheduler.Load(root, []byte(text))), class)
	}
}

// fileWith returns a save whose root has these components.
func fileWith(components string) []byte {
	return []byte(`{"version":4,"root":{"id":4294967296,"components":{` + components + `}}}`)
}

func TestTheFirstEntryOfAMapCountsAsEightSlots(t *testing.T) {
	maps := savegame.Only(donburi.NewComponentType[[]map[string][15]int64]().SetName("Maps"))
	withMaps := func(n int) []byte { return fileWith(`"Maps":[{}` + strings.Repeat(`,{"a":[]}`, n) + `]`) }
	check.OK(t, savegame.Load(donburi.NewWorld(), withMaps(1000), maps))
	check.Fails(t, savegame.Load(donburi.NewWorld(), withMaps(1_000_000), maps), "1 GiB")
}

func TestTheListOfDroppedFieldsHasALimit(t *testing.T) {
	var fields strings.Builder
	for i := range 1_100_000 {
		fmt.Fprintf(&fields, `"%x":0,`, i)
	}
	dropped, err := savegame.LoadOld(donburi.NewWorld(), fileWith(`"Poison":{`+fields.String()+`"Damage":1}`), saved...)
	check.Fails(t, err, "1 GiB")
	check.Equal(t, []any{len(dropped), classOf(err)}, []any{0, "neither"})
}

func TestAFieldThatEveryElementDropsIsListedOnce(t *testing.T) {
	bag := savegame.Only(donburi.NewComponentType[[]struct{ Kept int }]().SetName("Bag"))
	dropped, err := savegame.LoadOld(donburi.NewWorld(), fileWith(`"Bag":[{}`+strings.Repeat(`,{"A":0,"B":0}`, 1000)+`]`), bag)
	check.OK(t, err)
	check.Equal(t, []any{len(dropped), dropped[1].Kind, dropped[1].Name}, []any{2, savegame.DroppedField, "Bag.B"})
}

func TestTheCountsOfAllFiringsTogetherHaveALimit(t *testing.T) {
	const half = `[{"key":"a","count":500000000}]`
	load := func(more string) error {
		return savegame.Load(donburi.NewWorld(), []byte(`{"version":4,"root":{"id":4294967296,"fired":`+half+`,"unread":`+half+`}`+more+`}`))
	}
	check.OK(t, load(""))
	check.Fails(t, load(`,"entities":[{"id":8589934592,"unread":[{"key":"a","count":1}]}]`), "firings", "the limit is 1000000000")
}
