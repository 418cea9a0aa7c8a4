package docs_test

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/yohamta/donburi"

	"github.com/ecstimer/ecstimer/components"
	"github.com/ecstimer/ecstimer/ecs"
	"github.com/ecstimer/ecstimer/internal/testing/check"
	"github.com/ecstimer/ecstimer/scheduler"
	"github.com/ecstimer/ecstimer/scheduler/action"
)

// This checks the table "Which clock does it run on?" of timing.md.

const longWait = time.Hour

var immune = donburi.NewTag("Immune")

// clockRows starts the code of each row on e, and returns a function that says how much time that has had.
var clockRows = map[string]func(e *donburi.Entry) (elapsed func() time.Duration){
	`After(e, d, f)`:           func(e *donburi.Entry) func() time.Duration { return scheduler.After(e, longWait, nil).Elapsed },
	`PauseFor(e, d, "freeze")`: func(e *donburi.Entry) func() time.Duration { return scheduler.PauseFor(e, longWait, "freeze").Elapsed },
	`Every(e, d, f, ParentTime())`: func(e *donburi.Entry) func() time.Duration {
		return scheduler.Every(e, longWait, nil, scheduler.ParentTime()).Elapsed
	},
	`AddFor(e, Immune, d, ParentTime())`: func(e *donburi.Entry) func() time.Duration {
		return scheduler.AddFor(e, immune, longWait, scheduler.ParentTime()).Elapsed
	},
	`immunity.Start(s.Root(), d)`: func(*donburi.Entry) func() time.Duration {
		var immunity components.Cooldown
		immunity.Start(s.Root(), longWait)
		return func() time.Duration { return longWait - immunity.Remaining() }
	},
	`action.Run(e, a)`: func(e *donburi.Entry) func() time.Duration {
		ecs.Add(e, components.Independent)
		return action.Run(e, action.Wait(longWait)).Elapsed
	},
	`After(s.Root(), d, f, ParentTime())`: func(*donburi.Entry) func() time.Duration {
		return scheduler.After(s.Root(), longWait, nil, scheduler.ParentTime()).Elapsed
	},
	`SetTimeScale(e, 1/Scale(s.Root()))`: func(e *donburi.Entry) func() time.Duration {
		scheduler.SetTimeScale(e, 1/scheduler.Scale(s.Root()))
		return scheduler.After(e, longWait, nil).Elapsed
	},
}

// clockColumns are the table's last four: a stun, slow motion, a hit-stop and the menu.
var clockColumns = []func(e *donburi.Entry){
	func(e *donburi.Entry) { scheduler.PauseFor(e, longWait, "stun") },
	func(*donburi.Entry) { scheduler.ScaleFor(s.Root(), 0.5, longWait, "slow motion") },
	func(*donburi.Entry) { scheduler.PauseFor(s.Root(), longWait, "hit") },
	func(*donburi.Entry) { scheduler.Pause(s.Root(), "menu") },
}

func TestTheTableOfClocks(t *testing.T) {
	_, section, _ := strings.Cut(check.ReadFile(t, "timing.md"), "| the menu |\n")
	rows := regexp.MustCompile("(?m)^\\| .*? \\| `(.*?)`.*? \\| (.*) \\|$").FindAllStringSubmatch(section, -1)
	check.Is(t, "the number of rows", len(rows), len(clockRows))
	words := map[time.Duration]string{0: "stops it", time.Second / 2: "slows it", time.Second: "no effect"}
	for _, row := range rows {
		var cells []string
		for _, apply := range clockColumns {
			newGame()
			e := spawn()
			apply(e)
			elapsed := clockRows[row[1]](e)
			play(60)
			cells = append(cells, words[elapsed().Round(time.Microsecond)])
		}
		check.Is(t, row[1], strings.Join(cells, " | "), row[2])
	}
}
